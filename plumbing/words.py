"""Splits code and prose into words, so that the two can be compared."""

import re
from functools import lru_cache

_TOKEN = re.compile(r"[^\W\d]\w*|\d+(?:\.\d+)?")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_COMPOUND = re.compile(r"[^\W_]_[^\W_]|[a-z][A-Z]")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
_COMMON = frozenset(
    """a an and are as assert async at await be but by can class const def describe else equal
    error expect expected export false for from function get has have if import in into is it its
    let new no none not now null of on one only or our out page received return self should test
    tests than that the their them then this to true up use var was we when where which will with
    """.split()  # noqa: SIM905
)


@lru_cache(maxsize=8192)
def tokens(text: str) -> frozenset[str]:
    """Identifiers, words and numbers, exactly as written."""
    return frozenset(_TOKEN.findall(text))


@lru_cache(maxsize=8192)
def words(text: str) -> frozenset[str]:
    """Stems: `maxRetries`, `MAX_RETRIES` and "max retries" give the same."""
    return frozenset(stem for token in tokens(text) for stem in _stems(token))


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """Words, and compound names whole, since those are rarer."""
    return words(text) | {token for token in tokens(text) if _COMPOUND.search(token)}


@lru_cache(maxsize=65_536)
def _stems(token: str) -> tuple[str, ...]:
    if token[0].isdigit():
        return (token,) if len(token) > 1 else ()
    parts = (part.lower() for part in _PART.findall(token[:100]))
    return tuple(_ENDING.sub("", part) for part in parts if len(part) > 2 and part not in _COMMON)
