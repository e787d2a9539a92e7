"""Finds the error in the output of a run that no report describes."""

from msgspec.structs import replace

from ..checkout.paths import PathMap
from ..schemas.run import UNEXPLAINED_ID, Report, Status, TestResult
from . import report_formats
from .formats import console
from .reading.printed import CRASH, error_in, tail
from .reading.refusal import Malformed
from .reading.results import broken, unexplained
from .runners import RUNNERS, UNKNOWN


def completed(reports: list[Report], status: int, log: str, paths: PathMap) -> list[Report]:
    """The reports of a command that has ended, with what only its log and its status tell."""
    try:
        reports = reports or [Report("the output", report_formats.read(log, paths))]
    except Malformed:
        reports = []
    failed = [test for each in reports for test in each.tests if test.status is Status.FAILED]
    runners = (each for each in RUNNERS if status and all(t.runner == each.name for t in failed))
    if unbuilt := [test for each in runners for test in each.build_failures(log, paths)]:
        return [*reports, Report("the build", unbuilt)]
    known = [test for each in reports for test in each.tests]
    if status and (printed := console.failures_beside(known, log, paths)):
        explained = [each for each in reports if [t.id for t in each.tests] != [UNEXPLAINED_ID]]
        reports, failed = [*explained, Report("the log", printed)], failed + printed
    if status and not failed:
        return [*reports, Report("the log", [_failure(log, status)])]
    if (found := error_in(log) if any(test.is_unfinished for test in failed) else None) is None:
        return reports

    def with_last_words(test: TestResult) -> TestResult:
        return (
            replace(test, errors=(found,))
            if test.is_unfinished
            and CRASH.match(found.message)
            and not CRASH.match(test.error.message)
            else test
        )

    return [replace(each, tests=[*map(with_last_words, each.tests)]) for each in reports]


def _failure(log: str, status: int) -> TestResult:
    if error := error_in(log):
        return broken("", UNKNOWN.name, error)
    lost = unexplained(UNKNOWN.name, f"The command exited with status {status}.")
    return replace(lost, output=tail(log))
