"""Picks the failures out of a run. Report text is sanitised here, once, for all later stages."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...ecosystems import stacks
from ...ecosystems.reading.results import unexplained
from ...ecosystems.runners import UNKNOWN, runner_named
from ...plumbing.sanitise import (
    cap,
    clean,
    hide_known,
    identity,
    is_plain,
    sanitise,
    without_repeats,
)
from ...schemas.run import (
    RED,
    UNEXPLAINED_ID,
    Error,
    Failure,
    Report,
    Status,
    TestResult,
    TestRun,
    Totals,
)

_EARLIER_TESTS = 30
_MOST_ERRORS = 5
_LONGEST_PATH = 8000
_LONGEST_STACK = 12_000
_KILLED = (124, *range(129, 160))  # `timeout` and signals give these exit statuses.


def with_exit_code(run: TestRun, code: int) -> TestRun:
    """Add a failure for an exit status that the reports' own failures don't explain."""
    if not code:
        return run
    failed = [t for report in run.reports for t in report.tests if t.status is Status.FAILED]
    if any(test.id == UNEXPLAINED_ID or test.is_unfinished for test in failed):
        return run
    # Some runners exit with the number of their failures.
    is_crash = code != len(failed) and (code in _KILLED or not 0 < code < 256)
    if failed and not is_crash and not runner_named(failed[0].runner).ended_early(code):
        return run
    if failed:
        but = "which means that it was cut short"
    elif run.reports:
        but = "but its report shows no failure"
    else:
        but = f"but left no report ({'; '.join(run.missing + run.malformed)})"
    lost = unexplained(UNKNOWN.name, f"The test runner exited with status {code}, {but}.")
    reports = (*run.reports, Report("--exit-code", [lost]))
    return replace(run, reports=reports, missing=run.missing if run.reports else ())


def totals(run: TestRun) -> Totals:
    counts = Counter(test.status for report in run.of_tests.reports for test in report.tests)
    findings = sum(len(report.tests) for report in run.reports) - counts.total()
    return replace(Totals(counts.total(), *(counts[each] for each in Status)), findings=findings)


def failures(run: TestRun, reruns: Sequence[TestRun] = ()) -> list[Failure]:
    red = {test.id for report in run.reports for test in report.tests if test.status in RED}
    later: defaultdict[str, list[TestResult]] = defaultdict(list)
    again = [test for report in _new_reports(run, reruns) for test in report.tests]
    for test in again:
        if test.id in red:
            later[test.id].append(_sanitised(test))

    rerun_ids = {test.id for test in again}
    found: dict[str, Failure] = {}
    seen = Counter[str]()
    for report in run.reports:
        for raw, earlier in _red_tests(report):
            test = _sanitised(raw)
            seen[test.id] += 1
            name = test.id if seen[test.id] == 1 else f"{test.id} ({report.name})"
            if name in found:
                name += f" #{seen[test.id]}"
            before = {each.id for each in earlier if reruns and each.status is Status.PASSED}
            is_alone = raw.id in later and bool(before) and before.isdisjoint(rerun_ids)
            found[name] = Failure(name, test, earlier, tuple(later.get(raw.id, ())), is_alone)
    return [*found.values(), *_only_in_reruns(run, again)]


def _only_in_reruns(run: TestRun, again: Sequence[TestResult]) -> Iterator[Failure]:
    """Yield the tests that a later attempt failed, and the first did not."""
    if not any(test.status in RED for test in again):
        return
    results = defaultdict[str, list[TestResult]](list)
    for test in again:
        results[test.id].append(test)
    first = [test for report in run.reports for test in report.tests]
    passed = {test.id for test in first if test.status is Status.PASSED}
    for name in {test.id for test in first if test.status in RED}:
        results.pop(name, None)
    for name, attempts in results.items():
        if failed := next((each for each in attempts if each.status in RED), None):
            others = [_sanitised(each) for each in attempts if each is not failed]
            if name in passed:
                others.insert(0, replace(_names_only(failed), status=Status.PASSED))
            test = _sanitised(failed)
            yield Failure(test.id, test, reruns=tuple(others))


def _new_reports(run: TestRun, reruns: Sequence[TestRun]) -> Iterator[Report]:
    """Yield the reruns' reports, except the old files of shards that were not rerun."""
    seen = {report.digest for report in run.reports}
    for report in (report for rerun in reruns for report in rerun.reports):
        if not report.digest or report.digest not in seen:
            yield report
        seen.add(report.digest)


def _red_tests(report: Report) -> Iterator[tuple[TestResult, tuple[TestResult, ...]]]:
    """Yield each red test with the tests that ran before it in its worker."""
    if report.tests and report.tests[0].check:  # Findings have no order that matters.
        yield from ((test, ()) for test in report.tests)
        return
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
                    brief[other.id] = _names_only(other)
            yield test, tuple(brief[other.id] for other in before)
        before.appendleft(test)


def _names_only(test: TestResult) -> TestResult:
    """Return a sanitised result that has only the test's names and its status."""
    if is_plain(" ".join([test.id, *(p for p in (test.file, *test.names) if p not in test.id)])):
        return TestResult(test.id, test.file, test.names, test.status, test.runner)
    names = tuple(sanitise(name, 500) for name in test.names)
    return TestResult(
        identity(test.id), cap(clean(test.file), _LONGEST_PATH), names, test.status, test.runner
    )


def _sanitised(test: TestResult) -> TestResult:
    """Sanitise each text of a result, and keep all its other fields."""
    named = _names_only(test)
    return replace(
        test,
        id=named.id,
        file=named.file,
        names=named.names,
        worker="",
        errors=tuple(map(_sanitised_error, test.errors[:_MOST_ERRORS])),
        output=sanitise(test.output, 3000),
        scope=sanitise(test.scope),
        check=test.check
        and replace(test.check, tool=sanitise(test.check.tool), rule=sanitise(test.check.rule)),
    )


def _sanitised_error(error: Error) -> Error:
    is_long = len(error.stack) > _LONGEST_STACK
    frames = stacks.parse(sanitise(error.stack, 20 * _LONGEST_STACK)) if is_long else ()
    own = [frame for n, frame in enumerate(frames) if not (n and frame.library)]
    also = tuple(sanitise(message, 500) for message in error.also[:_MOST_ERRORS])
    message, stack = without_repeats(error.message, error.stack), hide_known(error.stack)
    return Error(sanitise(message, 4000), sanitise(stack, _LONGEST_STACK), also, tuple(own[:50]))
