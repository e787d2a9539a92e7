"""Reads from an error's message which two values differed, or which name is missing."""

import re
from collections.abc import Callable, Iterator

from ...ecosystems.languages import LANGUAGES, in_any_language
from ...ecosystems.runners import RUNNERS
from ...schemas.bundle import Comparison, Missing, MissingKind
from ...schemas.run import Error

_LONGEST_SIDE = 600
_UNEQUAL = r"^(?:AssertionError: )?(?:\w+ differ: )?(?P<actual>.{1,600}?) !==? (?P<expected>.+)"
_COMPARISONS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (*(each for language in LANGUAGES for each in language.comparisons), _UNEQUAL)
]
_MISSING = [
    (kind, re.compile(pattern))
    for kind in MissingKind
    for language in LANGUAGES
    for pattern in language.missing.get(kind, ())
]
_ELIDED = re.compile(r"\.\.\.|…|\[\d+ chars\]")
_MISFIT = in_any_language(lambda each: each.misfit)
_DIFF_LINE = re.compile(
    r"^ *([-+]) (?! *(?:where|and|Expected|Received|expected) )(.+)", re.MULTILINE
)


def comparison(error: Error) -> Comparison:
    message = error.message
    found = next(filter(None, (pattern.search(message) for pattern in _COMPARISONS)), None)
    expected, actual = (found["expected"], found["actual"]) if found else ("", "")
    if not found or _ELIDED.search(expected + actual):  # Only the runner's diff is whole.
        lines = _DIFF_LINE.findall(message.partition("Call log:")[0])
        signs = "+-" if found and " != " in found[0] else "-+"  # Such a diff leads from the left.
        for extra in _extras(message):
            sides = zip(signs, map(extra.groupdict().get, ("expected", "actual")), strict=True)
            lines += ((sign, side) for sign, side in sides if side)
        if lines:
            expected, actual = (
                " ".join(line.strip() for sign, line in lines if sign == each) for each in signs
            )
    if not actual:
        text = f"{message}\n{error.stack}"
        expected = next(filter(None, (each.sought(text) for each in RUNNERS)), expected)
    return Comparison(*(each[:_LONGEST_SIDE].replace("\\n", " ") for each in (expected, actual)))


def _extras(message: str) -> Iterator[re.Match[str]]:
    """Finds the items in which the two sides differ, where a runner lists them apart."""
    patterns = (pattern for each in RUNNERS for pattern in each.differences)
    return (found for each in patterns for found in re.finditer(each, message))


def missing(error: Error, is_ours: Callable[[str], bool]) -> Missing | None:
    for kind, pattern in _MISSING:
        if found := pattern.search(error.message):
            module = (
                found["name"] if kind is MissingKind.MODULE else found.groupdict().get("module")
            )
            return Missing(kind, found["name"], module is None or is_ours(module))
    return None


def misfit_owner(error: Error) -> str:
    """Names the class or function whose interface a call or an attribute did not fit."""
    found = _MISFIT.search(error.message[:1000])
    return found[found.lastindex or 0] if found else ""
