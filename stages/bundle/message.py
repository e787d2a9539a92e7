"""What an error message says: which two values differed, or which name is missing."""

import re
from collections.abc import Callable, Iterator

from ...schemas.bundle import Comparison, Missing, MissingKind
from ...schemas.run import Error
from ..shared.languages import LANGUAGES, in_any_language
from ..shared.runners import RUNNERS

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
_MISFIT = in_any_language(lambda each: each.misfit)
_DIFF_LINE = re.compile(
    r"^ *([-+]) (?! *(?:where|and|Expected|Received|expected) )(.+)", re.MULTILINE
)


def comparison(error: Error) -> Comparison:
    message = error.message
    found = next(filter(None, (pattern.search(message) for pattern in _COMPARISONS)), None)
    expected, actual = (found["expected"], found["actual"]) if found else ("", "")
    if not found or re.search(
        r"\.\.\.|…|\[\d+ chars\]", expected + actual
    ):  # Only the runner's diff is whole.
        lines = _DIFF_LINE.findall(message.partition("Call log:")[0])
        lines += (
            ("+", e["actual"]) if e["actual"] else ("-", e["expected"]) for e in _extras(message)
        )
        expected, actual = (
            " ".join([side, *(line.strip() for sign, line in lines if sign == wanted)]).strip()
            for side, wanted in ((expected, "-"), (actual, "+"))
        )
    if not actual:
        text = f"{message}\n{error.stack}"
        expected = next(filter(None, (each.sought(text) for each in RUNNERS)), expected)
    return Comparison(*(each[:_LONGEST_SIDE].replace("\\n", " ") for each in (expected, actual)))


def _extras(message: str) -> Iterator[re.Match[str]]:
    """The items that only one side has, where a runner lists them apart."""
    patterns = (each.extra_items for each in RUNNERS if each.extra_items)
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
    """The class or function whose interface a call, or an attribute, did not fit."""
    found = _MISFIT.search(error.message[:1000])
    return found[found.lastindex or 0] if found else ""
