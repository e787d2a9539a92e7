"""Reads `.whyred.toml`. One mistake in it voids the whole, since it may widen an excuse."""

import re

import msgspec

from ...plumbing.text import decode
from ...schemas.known import KnownFile, KnownIssue
from ...schemas.verdict import QUADRANTS

_LARGEST = 200_000
_LOST_LETTER = "\N{REPLACEMENT CHARACTER}"
_HEADER = re.compile(r"\s*\[\[\s*known\s*\]\]")
_PLACE = re.compile(r" - at `\$(?:\.known\[(?P<entry>\d+)\])?(?:\.(?P<key>\w+))?`")
_REMEDIES = {
    "test": "`test` must be a part of a test's id or title, in quotes",
    "error": "`error` must be a part of the message, in quotes",
    "until": "`until` must be a date without quotes, such as 2027-03-01",
    "known": "each entry must begin with `[[known]]`",
    "version": "this whyred reads only version 1. Upgrade it",
}


class Broken(Exception):
    """Its text says where, and what is wrong there."""


def parse(data: bytes) -> tuple[KnownIssue, ...]:
    if len(data) > _LARGEST:
        raise Broken("it is over the limit of 200 KB")
    text = decode(data)
    if "\0" in text:
        raise Broken("it is not text. Save it as UTF-8")
    lines = text.split("\n")
    try:
        issues = msgspec.toml.decode(text, type=KnownFile).known
    except msgspec.ValidationError as error:
        raise _misfit(str(error), lines) from error
    except msgspec.DecodeError as error:
        what, _, where = str(error).rpartition(" (at ")
        line = found[0] if (found := re.search(r"\d+", where)) else text.rstrip().count("\n") + 1
        raise Broken(f"line {line}: {what[:1].lower()}{what[1:]}") from error
    except RecursionError as error:
        raise Broken("its values are nested too deeply") from error
    for index, issue in enumerate(issues):
        for key, value in (("test", issue.test), ("error", issue.error or "")):
            if _LOST_LETTER in value and _LOST_LETTER.encode() not in data:
                raise Broken(f"line {_line_of(lines, index, key)}: save the file as UTF-8")
        if issue.verdict is not None and issue.verdict not in QUADRANTS:
            line = _line_of(lines, index, "verdict")
            raise Broken(f"line {line}: `verdict` must be one of {', '.join(QUADRANTS)}")
    return issues


def _misfit(complaint: str, lines: list[str]) -> Broken:
    """The validator's complaint, reworded with the file's own keys and line."""
    place = _PLACE.search(complaint)
    entry = int(place["entry"]) if place and place["entry"] else None
    key = (place and place["key"]) or ""
    if unknown := re.search(r"unknown field `(.*?)`", complaint):
        key, what = unknown[1], f"`{unknown[1]}` is no key that whyred knows here"
        if entry is None and key in KnownIssue.__struct_fields__:
            what = _REMEDIES["known"]
    elif missing := re.search(r"missing required field `(\w+)`", complaint):
        what = f"this entry lacks `{missing[1]}`"
    else:
        what = _REMEDIES.get(key or "known", f"`{key}` must be text, in quotes")
    return Broken(f"line {_line_of(lines, entry, key)}: {what}")


def _line_of(lines: list[str], entry: int | None, key: str) -> int:
    """The line that sets a key, in one entry or anywhere, or else the entry's first line."""
    headers = [n for n, line in enumerate(lines) if _HEADER.match(line)]
    start = headers[entry] if entry is not None and entry < len(headers) else 0
    sets_key = re.compile(rf"[\s\[\"']*{re.escape(key)}\b")
    found = (n for n in range(start, len(lines)) if key and sets_key.match(lines[n]))
    return next(found, start) + 1
