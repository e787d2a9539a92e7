"""Picks the failures out of a run. Report text is sanitised here, once, for all later stages."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...schemas.run import (
    EXIT_STATUS_ID,
    RED,
    Error,
    Failure,
    Report,
    Status,
    TestResult,
    TestRun,
    Totals,
)
from ..shared.formats.results import broken
from ..shared.runners import UNKNOWN
from ..shared.text.sanitise import is_plain, sanitise

_EARLIER_TESTS = 30
_MOST_ERRORS = 5


def with_exit_code(run: TestRun, code: int) -> TestRun:
    """A runner that failed beside a clean or absent report has lost an error of its own."""
    if not code or totals(run).failed:
        return run
    shows = (
        "its report shows no failure"
        if run.reports
        else f"left no report ({'; '.join(run.missing + run.malformed)})"
    )
    error = Error(f"The test runner exited with status {code}, but {shows}.")
    lost = Report("--exit-code", [replace(broken("", UNKNOWN.name, error), id=EXIT_STATUS_ID)])
    return replace(run, reports=(*run.reports, lost), missing=run.missing if run.reports else ())


def totals(run: TestRun) -> Totals:
    counts = Counter(test.status for report in run.reports for test in report.tests)
    return Totals(counts.total(), *(counts[status] for status in Status))


def failures(run: TestRun, reruns: Sequence[TestRun] = ()) -> list[Failure]:
    red = {test.id for report in run.reports for test in report.tests if test.status in RED}
    later: defaultdict[str, list[TestResult]] = defaultdict(list)
    for rerun in reruns:
        for test in (test for report in rerun.reports for test in report.tests if test.id in red):
            later[test.id].append(_sanitised(test))

    found: dict[str, Failure] = {}
    for report in run.reports:
        for raw, earlier in _red_tests(report):
            test = _sanitised(raw)
            name = test.id
            while name in found:
                name = f"{name} ({report.name})"
            found[name] = Failure(name, test, earlier, tuple(later.get(raw.id, ())))
    return list(found.values())


def _red_tests(report: Report) -> Iterator[tuple[TestResult, tuple[TestResult, ...]]]:
    """Each with the tests that ran before it in its worker."""
    workers = {test.worker for test in report.tests if test.status in RED}
    ran = {worker: deque[TestResult](maxlen=_EARLIER_TESTS) for worker in workers}
    brief: dict[str, TestResult] = {}
    for test in report.tests:
        if test.worker not in ran or test.status is Status.SKIPPED:
            continue
        before = ran[test.worker]
        if test.status in RED:
            for other in before:
                if other.id not in brief:
                    brief[other.id] = _named(other)
            yield test, tuple(brief[other.id] for other in before)
        before.appendleft(test)


def _named(test: TestResult) -> TestResult:
    """Only what names the test and its outcome."""
    if is_plain(" ".join([test.id, *(p for p in (test.file, *test.names) if p not in test.id)])):
        return TestResult(test.id, test.file, test.names, test.status, test.runner)
    names = tuple(sanitise(name, 500) for name in test.names)
    return TestResult(sanitise(test.id), sanitise(test.file), names, test.status, test.runner)


def _sanitised(test: TestResult) -> TestResult:
    errors = tuple(
        Error(sanitise(error.message, 4000), sanitise(error.stack, 12_000))
        for error in test.errors[:_MOST_ERRORS]
    )
    return replace(
        _named(test),
        seconds=test.seconds,
        errors=errors,
        attempts=test.attempts,
        output=sanitise(test.output, 3000),
        scope=sanitise(test.scope),
        line=test.line,
    )
