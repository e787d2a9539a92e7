"""Gathers from the history all that is known of each test that has failed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from ..schemas.analysis import ErrorKeys
from ..schemas.history import History, Outcome, PastError, PastRun
from ..schemas.run import RUN_ID, UNEXPLAINED_ID
from . import triggers
from .flakes import FlakesAndBreaks, Result
from .likeness import same_errors
from .lineage import Lineage, Namesakes
from .outcomes import WORST_LAST

_RED = re.compile(f"[{Outcome.FAILED}{Outcome.RETRIED}]")
_NOT_RUN = Outcome.ABSENT + Outcome.SKIPPED
_MOST_ERRORS_COMPARED = 5


@dataclass(frozen=True, eq=False)
class Pattern:
    """This is how a test has fared. Tests that one cause fails together share one pattern."""

    outcomes: str  # one for each run, in the order of the commits
    failures: FlakesAndBreaks
    still_runs: bool


class TroubledTest(NamedTuple):
    """This test has failed, if only before a retry."""

    id: str
    errors: list[PastError]  # the distinct ones
    pattern: Pattern


def troubled_tests(history: History, order: Sequence[int]) -> Iterator[TroubledTest]:
    runs = [history.runs[n] for n in order]

    @cache
    def pattern(
        rows: tuple[str, ...], errors: tuple[tuple[int, ...], ...], *, is_file: bool
    ) -> Pattern:
        columns = zip(*(row.rjust(len(runs), Outcome.ABSENT) for row in rows), strict=True)
        stored = [max(each, key=WORST_LAST.index) for each in columns]
        outcomes = "".join(stored[n] for n in order)
        if is_file and not outcomes.strip(Outcome.ABSENT + Outcome.FAILED):
            outcomes = _with_passes(outcomes, runs)
        had = {number: n for n, numbers in enumerate(errors) for number in numbers}
        results = [
            Result(n, outcome, run.key.commit or run.key.id, had.get(run.number))
            for n, (outcome, run) in enumerate(zip(outcomes, runs, strict=True))
            if outcome not in _NOT_RUN
        ]
        still_runs = _still_runs(outcomes, runs, results[-1].run)
        return Pattern(outcomes, FlakesAndBreaks(results), still_runs)

    for ids in _ids(history):
        rows = tuple(history.tests[each] for each in ids)
        errors = _distinct([error for each in ids for error in history.errors.get(each, ())])
        found = pattern(
            rows, tuple(each.runs for each in errors), is_file=_is_file_or_run(ids[0], errors)
        )
        yield TroubledTest(ids[0], errors, found)


def _is_file_or_run(test: str, errors: Sequence[PastError]) -> bool:
    """Say whether an id names a whole file or run. A test without a file has only its title."""
    is_file = any(each.file for each in errors) or bool(re.fullmatch(r"\S+\.\w+", test))
    return "::" not in test and (is_file or test in (RUN_ID, UNEXPLAINED_ID))


def _ids(history: History) -> list[list[str]]:
    """Return the ids of each test that has failed: today's, and those from before it moved."""
    rows = history.tests
    red = {test: [test] for test, row in rows.items() if _RED.search(row)}
    if any(rows[test].endswith(Outcome.ABSENT) for test in red):
        present = [test for test, row in rows.items() if not row.endswith(Outcome.ABSENT)]
        lineage = Lineage(Namesakes(history), present)
        for ids in (lineage.ids(test) for test in present if len(rows[test]) < len(history.runs)):
            inherited = [red.pop(each) for each in ids if each in red]
            if inherited:
                red[ids[0]] = ids
    return list(red.values())


def _with_passes(outcomes: str, runs: Sequence[PastRun]) -> str:
    """Count a file or the run as passed where it is absent, as reports list only its failures."""
    return "".join(
        Outcome.PASSED if outcome == Outcome.ABSENT and run.timed else outcome
        for outcome, run in zip(outcomes, runs, strict=True)
    )


def _distinct(stored: list[PastError]) -> list[PastError]:
    """Merge the stored errors that are the same error under different signatures."""
    found: list[PastError] = []
    while len(stored) > 1 and len(found) < _MOST_ERRORS_COMPARED:
        last = stored[-1]
        keys = ErrorKeys(
            type="",
            headline="",
            sample=last.sample,
            signature=last.signature,
            site=last.site,
            cluster="",
        )
        same = same_errors(keys, stored, moved=False)
        runs = tuple(n for each in same for n in each.runs)
        found.append(replace(last, runs=runs, trigger=triggers.latest(same)))
        stored = [each for each in stored if each not in same]
    return found + stored[::-1]


def _still_runs(outcomes: str, runs: Sequence[PastRun], last: int) -> bool:
    """Say whether a test that the latest runs lack is neither switched off nor deleted.

    A run shows that the test is gone only if it had other code, and most of the suite. A test that
    runs now and then, such as each night, must be away for longer than it has been before.
    """
    then = runs[last]
    telling = [
        run
        for outcome, run in zip(outcomes[last + 1 :], runs[last + 1 :], strict=True)
        if run.key.id != then.key.id
        and not (then.key.commit and run.key.commit == then.key.commit)
        and (outcome == Outcome.SKIPPED or run.timed * 1.5 >= then.timed)
    ]
    pauses = re.findall(f"[{_NOT_RUN}]+", outcomes.strip(_NOT_RUN))
    return len(telling) <= max(map(len, pauses), default=0)
