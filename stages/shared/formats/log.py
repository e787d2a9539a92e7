"""Finds the error in the output of a run that no report describes."""

import re

from msgspec.structs import replace

from ....schemas.run import Error, Report, Status, TestResult
from ..checkout.paths import PathMap
from ..languages import LANGUAGES
from ..runners import UNKNOWN
from ..text.sanitise import redact
from . import registry
from .refusal import Malformed
from .results import broken, error_from, unexplained

_LINES_BEFORE, _LINES_AFTER = 40, 60
# The more telling first. A wrapper's own complaint comes last in a log, and says the least.
_ERRORS = [
    re.compile(pattern)
    for pattern in (
        r"Fatal \w+ error: |^panic: |FATAL ERROR: |^E +[\w.]+: ",
        r"(?:^|[\s\[])[\w.]*(?:Error|Exception)(?: \[\w+\])?: (?!.*ELIFECYCLE)",
        r"(?i)^(?!npm |make\b)(?:.*\berror(?: ?\[?[A-Z]+\d+\]?)?:|\S+:\d+:(?:\d+:)? )",
        r"Segmentation fault|: (?:command )?not found|\bFAIL|does not meet|not met",
    )
]


def completed(reports: list[Report], status: int, log: str, paths: PathMap) -> list[Report]:
    """The reports of a command that has ended, with what only its log and its status tell."""
    try:
        reports = reports or [Report("the output", registry.read(log, paths))]
    except Malformed:
        reports = []
    failed = [test for each in reports for test in each.tests if test.status is Status.FAILED]
    if status and not failed:
        return [*reports, Report("the log", [_failure(log, status)])]
    if (found := _error_in(log) if any(test.is_unfinished for test in failed) else None) is None:
        return reports

    def with_last_words(test: TestResult) -> TestResult:
        return (
            replace(test, errors=(found,))
            if test.is_unfinished and _ERRORS[0].match(found.message)
            else test
        )

    return [replace(each, tests=[*map(with_last_words, each.tests)]) for each in reports]


def _failure(log: str, status: int) -> TestResult:
    if error := _error_in(log):
        return broken("", UNKNOWN.name, error)
    lost = unexplained(UNKNOWN.name, f"The command exited with status {status}.")
    return replace(lost, output="\n".join(log.split("\n")[-_LINES_AFTER:]))


def _error_in(log: str) -> Error | None:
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
