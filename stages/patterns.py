"""Searches error messages, of which thousands may differ only in their ids, ports and times."""

import re
from functools import lru_cache

_INCIDENTAL = re.compile(r"\b(?:\d++(?=ms\b)|(?=[a-f]{0,64}+\d)[0-9a-f]{4,}+\b)")


def search(pattern: re.Pattern[str], message: str) -> re.Match[str] | None:
    """As `pattern.search`, for a pattern that names no number of four digits or more."""
    missed = _missed_in(message)
    found = None if pattern.pattern in missed else pattern.search(message)
    if found is None:
        missed.add(pattern.pattern)
    return found


@lru_cache(maxsize=1)
def _missed_in(message: str) -> set[str]:
    return _missed_in_shape(_INCIDENTAL.sub(lambda found: "0" * len(found[0]), message))


@lru_cache(maxsize=1024)
def _missed_in_shape(_shape: str) -> set[str]:
    return set()
