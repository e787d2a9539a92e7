"""Quotes the runner's own diff, where an error's first line does not show how two values differ."""

import re

from ...ecosystems import stacks
from ...ecosystems.runners import RUNNERS
from ...plumbing.text import excerpt, single_spaced
from ...schemas.run import Error

_MOST_LINES, _LONGEST_LINE = 8, 200
_LONGEST_TEXT = 20_000
_HIDES_VALUES = re.compile(r"\.\.\.|…|\[\d+ chars\]|Object \(|Array\(\d|(?i:snapshot)|:$")
_SIGNED = re.compile(r"^ *((?:[-+]|Expected:|Received:) (?! *(?:where|and) ).*\S)", re.MULTILINE)
_LEGEND = re.compile(r"[-+] (?i:expected|received|snapshot)\b")
_LISTED = [re.compile(pattern) for runner in RUNNERS for pattern in runner.differences]


def lines_of(error: Error, shown: str) -> tuple[str, ...]:
    """`shown` is the line that the report already has for this error."""
    headline, _, details = error.message[:_LONGEST_TEXT].strip().partition("\n")
    if not _HIDES_VALUES.search(headline):
        return ()
    listed = [single_spaced(found[0]) for each in _LISTED for found in each.finditer(details)]
    lines = listed or _SIGNED.findall(details) or _SIGNED.findall(stacks.diff_in(error.stack))
    if all(each in shown or _LEGEND.match(each) for each in lines):
        return ()
    more = [f"… and {len(lines) - _MOST_LINES:,} more"] if len(lines) > _MOST_LINES else []
    return *(excerpt(each, _LONGEST_LINE) for each in lines[:_MOST_LINES]), *more
