"""Adds a run to the history."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from ..plumbing.sanitise import identity
from ..schemas.history import (
    HISTORY_VERSION,
    History,
    Outcome,
    PastError,
    PastRun,
    RunKey,
    StoredTrigger,
)
from ..schemas.proof import Findings
from ..schemas.run import RED, Failure, Status, TestResult, TestRun
from . import triggers
from .migration import with_todays_ids
from .outcomes import WORST_LAST
from .signature import keys_of

KEPT_RUNS = 50

LETTERS = {
    Status.PASSED: Outcome.PASSED.value,
    Status.FAILED: Outcome.FAILED.value,
    Status.FLAKY: Outcome.RETRIED.value,
    Status.SKIPPED: Outcome.SKIPPED.value,
}
_CLOCK_GRAIN = 0.001


def empty() -> History:
    return History(HISTORY_VERSION, [], {}, {})


def is_same_run(one: RunKey, other: RunKey) -> bool:
    return (one.id, one.attempt) == (other.id, other.attempt)


def pace(tests: Iterable[TestResult]) -> tuple[float, int]:
    """Return the typical seconds of a passing test, and how many tests passed.

    The mean is geometric, so that one slow test hardly moves it.
    """
    passed = Status.PASSED
    times = Counter([test.seconds for test in tests if test.status is passed])
    logs = sum(math.log(max(seconds, 0) + _CLOCK_GRAIN) * n for seconds, n in times.items())
    return (math.exp(logs / times.total()), times.total()) if times else (0.0, 0)


def report_marks(run: TestRun) -> dict[str, str]:
    """Map each red test to a short hash of its report, so that a copy of it can be recognised."""
    read = (report for report in run.reports if report.digest)
    return {identity(t.id): r.digest[:4].hex() for r in read for t in r.tests if t.status in RED}


def record(
    history: History,
    key: RunKey,
    run: TestRun,
    failures: Sequence[Failure],
    findings: Mapping[str, Findings] | None = None,
) -> History:
    """Add a run. One that is there already is merged test by test, so that shards add up.

    `findings` are those of experiments, by the failure's id. Only their triggers are kept.
    """
    tests = [test for report in run.reports for test in report.tests]
    history = with_todays_ids(history, (test.id for test in tests))
    runs, rows = list(history.runs), history.tests
    index = next((n for n, past in enumerate(runs) if is_same_run(past.key, key)), len(runs))
    if index == len(runs):
        number = runs[-1].number + 1 if runs else 1
        runs.append(PastRun(key, number, url=run.url, time=run.time))
        rows = {test: row + Outcome.ABSENT for test, row in rows.items()}
    else:
        rows = dict(rows)

    unseen = _write_outcomes(rows, tests, back=len(runs) - index)
    runs[index] = replace(
        _with_pace(runs[index], unseen),
        versions=runs[index].versions | run.versions,
        reports=tuple(sorted({*runs[index].reports, *report_marks(run).values()})),
    )

    errors = dict(history.errors)
    for failure in failures:
        found = (findings or {}).get(failure.id)
        trigger = triggers.to_store(found, run.time) if found else None
        errors[failure.test.id] = _with_error(
            errors.get(failure.test.id, []), failure.test, runs[index].number, trigger
        )
    return _without_oldest_runs(History(HISTORY_VERSION, runs, rows, errors))


def _write_outcomes(rows: dict[str, str], tests: list[TestResult], back: int) -> list[TestResult]:
    """Write each outcome `back` places from its row's end. Return the tests new to that run."""
    unseen: list[TestResult] = []
    for test in tests:
        name = test.id if test.id in rows else identity(test.id)
        row = rows.get(name, "").rjust(back, Outcome.ABSENT)
        place = len(row) - back
        letter = LETTERS[test.status]
        if row[place] == Outcome.ABSENT:
            unseen.append(test)
        else:  # One test in two reports, Linux and Windows say, counts by its worse outcome.
            letter = max(letter, row[place], key=WORST_LAST.index)
        rows[name] = row[:place] + letter + row[place + 1 :]
    return unseen


def _with_pace(run: PastRun, tests: list[TestResult]) -> PastRun:
    seconds, timed = pace(tests)
    if not timed:
        return run
    total = run.timed + timed
    merged = (run.pace or 1) ** (run.timed / total) * seconds ** (timed / total)
    return replace(run, pace=round(merged, 6), timed=total)


def _with_error(
    errors: list[PastError], test: TestResult, number: int, trigger: StoredTrigger | None
) -> list[PastError]:
    found = keys_of(test)
    same = [error for error in errors if error.signature == found.signature]
    runs = tuple(sorted({number, *(run for error in same for run in error.runs)}))
    error = PastError(found.signature, found.site, found.spaced_sample, runs, test.file)
    others = [each for each in errors if each.signature != found.signature]
    return [*others, replace(error, trigger=trigger or triggers.latest(same))]


def _without_oldest_runs(history: History) -> History:
    runs = history.runs[-KEPT_RUNS:]
    if len(runs) == len(history.runs):
        return history
    rows = ((test, row[-KEPT_RUNS:].lstrip(Outcome.ABSENT)) for test, row in history.tests.items())
    errors: dict[str, list[PastError]] = {}
    for test, past in history.errors.items():
        for error in past:
            if kept := tuple(number for number in error.runs if number >= runs[0].number):
                errors.setdefault(test, []).append(replace(error, runs=kept))
    return History(history.version, runs, {test: row for test, row in rows if row}, errors)
