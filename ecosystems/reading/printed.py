"""Finds the error in what a process printed."""

import re

from ...plumbing.sanitise import redact
from ...schemas.run import Error
from ..languages import LANGUAGES
from .results import error_from

_LINES_BEFORE, _LINES_AFTER = 40, 60
CRASH = re.compile(r"Fatal \w+ error: |^panic: |FATAL ERROR: |^E +[\w.]+: ")
# These make sense only with the rest of their line.
TELLING_WORDS = re.compile(r"Segmentation fault|: (?:command )?not found|does not meet|not met")
# The more telling first. A wrapper's own complaint comes last in a log, and says the least.
_ERRORS = [
    re.compile(pattern)
    for pattern in (
        CRASH.pattern,
        r"(?:^|[\s\[])[\w.]*(?:Error|Exception)(?: \[\w+\])?: (?!.*ELIFECYCLE)",
        r"(?i)^(?!npm |make\b)(?:.*\berror(?: ?\[?[A-Z]+\d+\]?)?:|\S+:\d+:(?:\d+:)? )",
        rf"^(?=.*(?:{TELLING_WORDS.pattern}))|\bFAIL",
    )
]


def error_in(log: str) -> Error | None:
    lines = [line.rstrip("\r").rpartition("\r")[2][:2000] for line in log.split("\n")]
    lines = redact("\n".join(lines[-20_000:])).split("\n")
    found = (
        (n, at.start())
        for pattern in _ERRORS
        for n, line in enumerate(lines)
        if (at := pattern.search(line))
    )
    if (place := next(found, None)) is None:
        return None
    number, column = place
    stack = "\n".join(lines[max(number - _LINES_BEFORE, 0) : number + _LINES_AFTER])
    for language in LANGUAGES:
        stack = language.as_stack(stack)
    return Error(error_from(lines[number][column:].strip()).message, stack.strip())


def tail(log: str) -> str:
    return "\n".join(log.split("\n")[-_LINES_AFTER:])


def last_words(log: str, ending: str) -> Error:
    """How a process ended, with its last line, where no line of its output looks like an error."""
    text = redact(tail(log.strip()))
    return Error(": ".join(filter(None, (ending, text.rpartition("\n")[2].strip()))), text)
