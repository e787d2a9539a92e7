"""The log of whyred's own pytest plugin. Its ids and errors are those of pytest's JUnit XML."""

import re
from collections.abc import Iterator

from ...checkout.paths import PathMap
from ...schemas.run import RUN_ID, Error, Report, Status, TestResult
from ..reading.results import error_from, interrupted, joined
from .events import INTERRUPTED, UNFINISHED, Event, events_in
from .pytest import Pytest, without_group

_DEAD_WORKER = re.compile(r"worker '\w+' crashed")


def read(name: str, text: str, paths: PathMap) -> Report:
    events = events_in(text)
    root = next((each.file for each in events if each.when == "session"), "")
    by_test: dict[tuple[str, tuple[str, ...]], list[Event]] = {}
    for event in events:
        if event.when not in ("session", "finish"):
            by_test.setdefault((event.file, event.names), []).append(event)
    places = {file: paths.place(f"{root}/{file}") for file in {file for file, _ in by_test}}
    tests = [_result(each, places[file]) for (file, _), each in by_test.items()]
    last = events[-1] if events else Event("")
    has_cause = any(test.is_unfinished or (test.errors and not test.names) for test in tests)
    if last.status == INTERRUPTED and not (has_cause or last.collected):
        tests.append(interrupted(Pytest.name))
    return Report(name, tests, unrun=max(last.collected - len(tests), 0))


def _result(events: list[Event], file: str) -> TestResult:
    first, last = events[0], events[-1]
    module = first.file.removesuffix(".py").replace("/", ".")
    *classes, name = first.names or ("",)
    errors = list(_errors(events))
    outcomes = {each.outcome for each in events}
    calls = {each.outcome for each in events if each.when == "call"}  # one for each subtest too
    is_skipped = "skipped" in outcomes and "passed" not in calls
    is_unfinished = last.when not in ("teardown", "collect") and last.outcome != "failed"
    if is_unfinished and "failed" not in outcomes:
        errors.append(UNFINISHED)
    if is_unfinished or "failed" in outcomes:
        status = Status.FAILED
    else:
        status = Status.SKIPPED if is_skipped else Status.FLAKY if errors else Status.PASSED
    return TestResult(
        f"{'.'.join([module, *classes])}::{name}" if name else module or RUN_ID,
        file,
        without_group(first.names, file),
        status,
        Pytest.name,
        sum(each.seconds for each in events),
        last.worker,
        tuple(errors),
        max(len(errors) + (status is Status.FLAKY), 1),
        next((each.output for each in reversed(events) if each.output), ""),
        is_unfinished=any(e is UNFINISHED or _DEAD_WORKER.match(e.message) for e in errors),
        position=next((each.position for each in events if each.position), None),
        is_renamed=any(each.renamed for each in events),
    )


def _errors(events: list[Event]) -> Iterator[Error]:
    """One for each attempt that was rerun, and one for all that failed in the last."""
    final: Error | None = None
    for event in (each for each in events if each.outcome not in ("", "passed", "skipped")):
        error = Error(
            event.message.strip() or error_from(event.stack).message, event.stack.strip("\n")
        )
        if event.outcome == "failed":
            final = joined(final, error) if final else error
        else:
            yield error
    if final:
        yield final
