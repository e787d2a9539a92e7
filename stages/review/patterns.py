"""Whether a user's glob names a file."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from wcmatch import glob

_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX


def matches(path: str, patterns: Iterable[str]) -> bool:
    """A pattern may name a folder above the path and, if it has no slash, any one of its parts."""
    parts = path.split("/")
    upward = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
    return any(
        fnmatchcase(name, form)  # Its `*` also crosses folders.
        or glob.globmatch(name, form, flags=_FLAGS, limit=0)
        for pattern in patterns
        for form in _forms(pattern)
        for name in (upward if "/" in pattern.rstrip("/") else parts)
    )


def blocks(path: str, pattern: str) -> bool:
    """By any reading of the pattern, and in any case, since a mistake here can't be taken back."""
    pattern = pattern.lower()
    readings = {pattern, pattern.replace("\\", "/"), *re.split(r"\s*,\s*|\s+", pattern)}
    return matches(path.lower(), filter(None, readings))


def _forms(pattern: str) -> Iterator[str]:
    """With brackets as a class of characters and as themselves, as in `app/[id]`."""
    for each in dict.fromkeys((pattern, pattern.replace("**/", ""))):
        each = each.removeprefix("./").strip("/")
        yield from dict.fromkeys((each, re.sub(r"\[", "[[]", each)))
