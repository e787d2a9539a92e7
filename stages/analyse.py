"""Analyses one run's failures: it signs them, clusters them and reads their history."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from statistics import median

from msgspec.structs import replace

from ..history import triggers
from ..history.likeness import same_errors, same_values
from ..history.lineage import Lineage, Namesakes
from ..history.migration import with_todays_ids
from ..history.older_errors import same_in_earlier_releases
from ..history.outcomes import WORST_LAST, decided, flakiness, streak
from ..history.precedent import PastResult, precedent
from ..history.recording import LETTERS, is_same_run, pace, report_marks
from ..history.signature import keys_of
from ..history.timeline import Timeline, serial
from ..plumbing.sanitise import identity
from ..schemas.analysis import (
    Analysis,
    Course,
    EarlierError,
    ErrorKeys,
    Origin,
    Precedent,
    Rerun,
    Upgrade,
)
from ..schemas.history import Outcome, PastError, RunKey
from ..schemas.run import UNEXPLAINED_ID, Failure, TestRun

_FEWEST_TIMED_TESTS = 3
_MOST_PARTIAL_RUNS = 3
_MOST_BOUNDS = 50  # green commits, at which a search for the breaking one may stop
_RUNS_FOR_A_FULL_ONE = 10
_ORIGINS = {
    Course.RED: Origin.ALREADY_FAILING,
    Course.ONCE: Origin.SEEN_INTERMITTENTLY,
    Course.ON_AND_OFF: Origin.SEEN_INTERMITTENTLY,
}


class Past:
    """Shows the history as one run sees it. Other runs of the same commit count as its reruns."""

    def __init__(
        self,
        namesakes: Namesakes,
        timeline: Timeline,
        key: RunKey,
        run: TestRun,
        failures: Sequence[Failure],
        *,
        on_default_branch: bool,
    ) -> None:
        history = with_todays_ids(namesakes.history, _ids(run))
        if history is not namesakes.history:
            namesakes = Namesakes(history)
        self._history, self._run, self._failures = history, run, failures
        self._key = key
        self._lineage = Lineage(namesakes, map(identity, _ids(run)))
        self._earlier: list[int] = []
        self._attempts: list[int] = []
        for index in timeline.order:
            past = history.runs[index].key
            if past.id == key.id or (key.commit and past.commit == key.commit):
                if not is_same_run(past, key):
                    self._attempts.append(index)
            elif not (on_default_branch and serial(past) > serial(key) > ()):
                self._earlier.append(index)
        self._at_base = timeline.around_base(self._earlier)
        self._read = lru_cache(maxsize=256)(self._read_row)  # Most tests have the same past.
        self._upgrades = lru_cache(maxsize=64)(self._find_upgrades)

    def analyse(self, failure: Failure) -> Analysis:
        keys, ids = self._keys[failure.id], self._lineage.ids(failure.test.id)
        row = self._row(ids)
        if not failure.test.names:  # A file or the run is in a report only while it fails.
            row = row.replace(Outcome.ABSENT, Outcome.PASSED) if row.strip(Outcome.ABSENT) else row
        ran, outcomes, numbers = self._read(row)
        all_stored = [error for each in ids for error in self._history.errors.get(each, ())]
        stored = [error for error in all_stored if not numbers.isdisjoint(error.runs)]
        may_hide_anything = failure.test.id == UNEXPLAINED_ID or failure.test.is_unfinished
        same: list[PastError] = []
        if stored and not may_hide_anything:
            same += same_errors(keys, stored, moved=len(ids) > 1)
            same += same_in_earlier_releases(failure.test, keys, stored)
        found = self._precedent(row, ran, keys, same)
        attempts = (
            row[n]
            for n in self._attempts
            if row[n] == Outcome.PASSED or self._failed_again(failure, n)
        )
        reruns = decided("".join([*attempts, *(LETTERS[t.status] for t in failure.reruns)]))
        has_history = bool(self._earlier) and not failure.test.check
        return Analysis(
            keys=keys,
            cluster_size=self._cluster_sizes[keys.cluster],
            has_history=has_history,
            origin=_origin(found, keys, stored, same) if has_history else Origin.UNKNOWN,
            precedent=found,
            outcomes=outcomes,
            flakiness=flakiness(outcomes or LETTERS[failure.test.status]),
            streak=streak(outcomes),
            earlier_errors=tuple(
                EarlierError(e.sample, len(numbers.intersection(e.runs)), e.site == keys.site)
                for e in stored
            ),
            rerun=_rerun(reruns, failure),
            failed_reruns=reruns.count(Outcome.FAILED),
            slowdown=self._slowdown,
            upgrades=self._upgrades(next((n for n in ran[::-1] if row[n] == Outcome.PASSED), None)),
            passed_at=self._commits([n for n in ran if row[n] == Outcome.PASSED]),
            trigger=triggers.to_try(same) or triggers.to_try(all_stored),
        )

    def absent(self, *, is_red: bool) -> tuple[list[str], int]:
        """Return the tests that this run lacks, and the size of the default branch's latest run."""
        if not self._earlier:
            return [], 0
        runs, latest = self._history.runs, self._earlier[-1]
        fullest = max(reversed(self._earlier[-_RUNS_FOR_A_FULL_ONE:]), key=lambda n: runs[n].timed)
        if is_red and runs[latest].timed * 2 < runs[fullest].timed:  # It may stop early there too.
            latest = fullest
        back = len(runs) - latest
        ran = decided("".join(Outcome))
        had = [
            t for t, row in self._history.tests.items() if len(row) >= back and row[-back] in ran
        ]
        lacking = len(had) - sum(len(report.tests) for report in self._run.reports)
        if lacking <= 0:
            return [], len(had)
        present = {*map(identity, _ids(self._run))}
        # Release 57c193a also stored a parent that failed only through its subtests.
        present |= {test[:n] for test in present for n in _slashes_in_name(test)}
        return [test for test in had if test not in present][:lacking], len(had)

    def rows_of(self, part: str) -> list[str]:
        """Return the earlier outcomes, oldest first, of each test whose id contains `part`."""
        rows = (self._row([test]) for test in self._history.tests if part in test)
        return ["".join(row[n] for n in self._earlier) for row in rows]

    def _failed_again(self, failure: Failure, attempt: int) -> bool:
        """Say whether the test really failed again in that attempt.

        A shard that was not rerun only hands in the report of an earlier attempt.
        """
        runs, past = self._history.runs, self._history.runs[attempt]
        if past.key.id != self._key.id or not past.reports:
            return True
        before = {mark for n in self._attempts if n < attempt for mark in runs[n].reports}
        is_todays = self._marks.get(failure.test.id) in past.reports
        return not (is_todays or before.issuperset(past.reports))

    @cached_property
    def _marks(self) -> dict[str, str]:
        return report_marks(self._run)

    @cached_property
    def _keys(self) -> dict[str, ErrorKeys]:
        return {failure.id: keys_of(failure.test) for failure in self._failures}

    @cached_property
    def _cluster_sizes(self) -> Counter[str]:
        return Counter(keys.cluster for keys in self._keys.values())

    def _find_upgrades(self, since: int | None) -> tuple[Upgrade, ...]:
        then, now = {} if since is None else self._history.runs[since].versions, self._run.versions
        return tuple(
            Upgrade(name, old, now[name]) for name, old in then.items() if now.get(name, old) != old
        )

    def _commits(self, runs: list[int]) -> tuple[str, ...]:
        return tuple(filter(None, (self._history.runs[n].key.commit for n in runs[-_MOST_BOUNDS:])))

    def _row(self, ids: list[str]) -> str:
        size = len(self._history.runs)
        rows = [self._history.tests.get(each, "").rjust(size, Outcome.ABSENT) for each in ids]
        if len(rows) == 1:
            return rows[0]
        return "".join(max(letters, key=WORST_LAST.index) for letters in zip(*rows, strict=True))

    def _read_row(self, row: str) -> tuple[list[int], str, set[int]]:
        """Return the earlier runs in which a test ran, its outcomes there, and their numbers."""
        ran = [n for n in self._earlier if decided(row[n])]
        return ran, "".join(row[n] for n in ran), {self._history.runs[n].number for n in ran}

    def _precedent(
        self, row: str, ran: list[int], keys: ErrorKeys, same: list[PastError]
    ) -> Precedent:
        if not same:
            return Precedent()
        runs, numbers = self._history.runs, {number for error in same for number in error.runs}
        found = precedent(
            [PastResult(row[n], runs[n].key.commit, runs[n].number in numbers) for n in ran],
            is_current=self._is_current(row, ran[-1]),
            at_base=[*map(ran.index, self._at_base)] if set(self._at_base) <= set(ran) else (),
        )
        return replace(found, same_values=any(same_values(keys, error) for error in same))

    def _is_current(self, row: str, last: int) -> bool:
        """Say whether the test still runs. A few runs of a part of the suite may lack it."""
        runs, since = self._history.runs, self._earlier[self._earlier.index(last) + 1 :]
        return len(since) <= _MOST_PARTIAL_RUNS and all(
            row[n] == Outcome.ABSENT and runs[n].timed * 1.5 + 5 < runs[last].timed for n in since
        )

    @cached_property
    def _slowdown(self) -> float | None:
        runs = [self._history.runs[index] for index in self._earlier]
        if not runs:
            return None
        seconds, timed = pace(test for report in self._run.reports for test in report.tests)
        # A run of another size is another set of tests, whose pace says nothing about ours.
        paces = [p.pace for p in runs if p.pace > 0 and timed / 2 <= p.timed <= timed * 2]
        return round(seconds / median(paces), 2) if paces and timed >= _FEWEST_TIMED_TESTS else None


def _ids(run: TestRun) -> Iterator[str]:
    return (test.id for report in run.reports for test in report.tests)


def _slashes_in_name(test_id: str) -> Iterator[int]:
    name = test_id.rfind("::")
    return (n for n, letter in enumerate(test_id) if letter == "/" and n > name >= 0)


def _origin(
    found: Precedent, keys: ErrorKeys, stored: list[PastError], same: list[PastError]
) -> Origin:
    if found.course in _ORIGINS:
        return _ORIGINS[found.course]
    # Some runners drop the text of a failure that passed on a retry: nothing to compare.
    if stored and not same and not keys.headline:
        return Origin.SEEN_INTERMITTENTLY
    return Origin.UNKNOWN if stored and not any(error.sample for error in stored) else Origin.NEW


def _rerun(outcomes: str, failure: Failure) -> Rerun:
    if outcomes.strip(Outcome.FAILED):
        return Rerun.PASSED_ALONE if failure.was_rerun_alone else Rerun.PASSED
    return Rerun.FAILED if outcomes else Rerun.NONE
