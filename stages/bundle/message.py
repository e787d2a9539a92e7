"""What an error message says: which two values differed, or which name is missing."""

import re
from collections.abc import Callable

from ...schemas.bundle import Comparison, Missing, MissingKind
from ...schemas.run import Error

_LONGEST_SIDE = 600
_COMPARISONS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^Expected[\w ]{0,20}: +(?P<expected>.+)\n+Received[\w ]{0,20}: +(?P<actual>.+)",
        r"(?i:regex): (?P<expected>.+)\n +(?:Input|Actual message): (?P<actual>.+)",
        r"\bassert (?P<actual>.{1,600}?) (?:==|is|<=?|>=?) (?P<expected>.+)",
        r"\bassert (?P<expected>.{1,600}?) in (?P<actual>.+)",
        r"\bexpected .{1,80} to throw error \w+ (?P<expected>.{1,300}) but got (?P<actual>.+)",
        r"\bexpected (?P<actual>.{1,600}?) to (?:be close to|be \w+ than(?: or equal to)?|be"
        r"|(?:deeply |strictly )?equal|contain|include|match(?: object)?|have a length of)"
        r" (?P<expected>.+?)(?: // .*| but got .*)?$",
        r"\bexpected:? ?[<\[](?P<expected>.{0,600}?)[>\]]"
        r" but (?:was|found):? ?[<\[](?P<actual>.*)[>\]]",
        r"\bgot:? (?P<actual>.{1,300}?),? want(?:ed)?:? (?P<expected>.+)",
        r"^(?:AssertionError: )?(?:\w+ differ: )?(?P<actual>.{1,600}?) !==? (?P<expected>.+)",
    )
]
_DIFF_LINE = re.compile(
    r"^ *([-+]) (?! *(?:where|and|Expected|Received|expected) )(.+)", re.MULTILINE
)
_SOUGHT = re.compile(
    r"(?:Locator: +|waiting for )((?:getBy|locator).*)|Unable to find [^:\n]{0,80}: (.+)"
)
_LOCATOR_SYNTAX = re.compile(
    r"getByRole\('\w+'|getBy\w+|locator|\b(?:name|exact|hasText): (?:true)?"
    r"|\.(?:first|last|nth|filter)\("
)

_MISSING = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        (MissingKind.MODULE, r"No module named '(?P<name>[\w.]+)'"),
        (
            MissingKind.MODULE,
            r"(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url))"
            r" ['\"]?(?P<name>[^\s'\"]+)",
        ),
        (
            MissingKind.MODULE,
            r"(?:NoClassDefFoundError|ClassNotFoundException): (?P<name>[\w./$]+)",
        ),
        (MissingKind.NAME, r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'"),
        (
            MissingKind.NAME,
            r"module '(?P<module>[\w.]+)'.{0,300} (?:has no|have the) attribute '(?P<name>\w+)'",
        ),
        (
            MissingKind.NAME,
            r"module '(?P<module>\S+)' does not provide an export named '(?P<name>\w+)'",
        ),
        (MissingKind.NAME, r"(?<!'NoneType' object) has no attribute '(?P<name>\w+)'"),
        (MissingKind.NAME, r"\b(?P<name>\w+)'?\)? (?:is not (?:defined|a function|a constructor))"),
        (MissingKind.NAME, r"fixture '(?P<name>\w+)' not found"),
        (MissingKind.ARGUMENT, r"unexpected keyword argument '(?P<name>\w+)'"),
        (MissingKind.ARGUMENT, r"missing \d+ required [\w-]+ arguments?: '(?P<name>\w+)'"),
        (MissingKind.ARGUMENT, r"\b(?P<name>\w+)\(\) (?:takes (?:from )?\d|got multiple values)"),
        (MissingKind.KEY, r"KeyError: '(?P<name>[^']+)'"),
    )
]


def comparison(error: Error) -> Comparison:
    message = error.message
    found = next(filter(None, (pattern.search(message) for pattern in _COMPARISONS)), None)
    expected, actual = (found["expected"], found["actual"]) if found else ("", "")
    if not found or re.search(r"\.\.\.|…", expected + actual):  # Only the runner's diff is whole.
        lines = _DIFF_LINE.findall(message.partition("Call log:")[0])
        expected, actual = (
            " ".join([side, *(line.strip() for sign, line in lines if sign == wanted)]).strip()
            for side, wanted in ((expected, "-"), (actual, "+"))
        )
    text = f"{message}\n{error.stack}"
    searched = any(word in text for word in ("Locator", "waiting for", "Unable to find"))
    if not actual and searched and (sought := _SOUGHT.search(text)):
        expected = _LOCATOR_SYNTAX.sub("", sought[1] or sought[2]).strip("(), {}")
    return Comparison(expected[:_LONGEST_SIDE], actual[:_LONGEST_SIDE])


def missing(error: Error, is_ours: Callable[[str], bool]) -> Missing | None:
    for kind, pattern in _MISSING:
        if found := pattern.search(error.message):
            module = (
                found["name"] if kind is MissingKind.MODULE else found.groupdict().get("module")
            )
            return Missing(kind, found["name"], module is None or is_ours(module))
    return None
