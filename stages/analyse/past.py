"""Reads one failure against the history."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from statistics import median

from ...schemas.analysis import Analysis, EarlierError, ErrorKeys, Origin, Rerun
from ...schemas.history import History, Outcome, RunKey
from ...schemas.run import Failure, Status, TestRun
from .history import LETTERS, empty, is_same_run, pace
from .outcomes import decided, flakiness, streak
from .signature import keys_of

_STREAK_BEYOND_CHANCE = 3
_FEWEST_TIMED_TESTS = 3


class Past:
    """The history as one run sees it: without itself, and with its own commit's runs apart."""

    def __init__(
        self, history: History | None, key: RunKey, run: TestRun, failures: Sequence[Failure]
    ) -> None:
        self._failures = failures
        self._history = history or empty()
        self._earlier: list[int] = []
        self._attempts: list[int] = []
        for index, past in enumerate(self._history.runs):
            same_commit = past.key.id == key.id or (key.commit and past.key.commit == key.commit)
            if not is_same_run(past.key, key):
                (self._attempts if same_commit else self._earlier).append(index)
        self._read = lru_cache(maxsize=256)(self._read_row)  # Most tests have the same past.
        self._slowdown = self._slowdown_of(run)

    @cached_property
    def _keys(self) -> dict[str, ErrorKeys]:
        return {failure.id: keys_of(failure.test) for failure in self._failures}

    @cached_property
    def _cluster_sizes(self) -> Counter[str]:
        return Counter(keys.cluster for keys in self._keys.values())

    def analyse(self, failure: Failure) -> Analysis:
        found = self._keys[failure.id]
        row = self._history.tests.get(failure.test.id, "")
        if not failure.test.names:  # A file or the run is in a report only while it fails.
            row = row.replace(Outcome.ABSENT, Outcome.PASSED)
        by_number, attempts = self._read(row)
        outcomes = "".join(by_number.values())

        errors: list[EarlierError] = []
        matching: set[int] = set()
        for error in self._history.errors.get(failure.test.id, ()):
            if numbers := by_number.keys() & error.runs:
                same = error.signature == found.signature
                errors.append(EarlierError(error.sample, len(numbers), error.site == found.site))
                matching |= numbers if same else set()
        matches = [number in matching for number in by_number] if matching else []
        return Analysis(
            keys=found,
            cluster_size=self._cluster_sizes[found.cluster],
            has_history=bool(self._earlier),
            origin=_origin(found, outcomes, matches, errors) if self._earlier else Origin.UNKNOWN,
            outcomes=outcomes,
            flakiness=flakiness(outcomes or LETTERS[failure.test.status]),
            streak=streak(outcomes),
            earlier_errors=tuple(errors),
            rerun=_rerun(failure, attempts),
            slowdown=self._slowdown,
        )

    def _read_row(self, row: str) -> tuple[dict[int, str], str]:
        """The outcomes of earlier runs by their numbers, and those of other attempts."""
        runs = self._history.runs
        row = row.rjust(len(runs), Outcome.ABSENT)
        by_number = {runs[n].number: row[n] for n in self._earlier if decided(row[n])}
        return by_number, "".join(row[n] for n in self._attempts)

    def _slowdown_of(self, run: TestRun) -> float | None:
        runs = [self._history.runs[index] for index in self._earlier]
        if not runs:
            return None
        seconds, timed = pace(test for report in run.reports for test in report.tests)
        # A run of another size is another set of tests, whose pace says nothing about ours.
        paces = [
            past.pace for past in runs if past.pace > 0 and timed / 2 <= past.timed <= timed * 2
        ]
        return round(seconds / median(paces), 2) if paces and timed >= _FEWEST_TIMED_TESTS else None


def _origin(
    found: ErrorKeys, outcomes: str, matches: list[bool], errors: list[EarlierError]
) -> Origin:
    """`matches` says, for each outcome, whether that run failed with today's signature."""
    if not any(matches):
        # Some runners drop the text of a failure that passed on retry: nothing to compare.
        if errors and not found.headline:
            return Origin.SEEN_INTERMITTENTLY
        return Origin.UNKNOWN if errors and not any(e.sample for e in errors) else Origin.NEW
    failing = streak(outcomes)
    if (
        failing
        and matches[-1]
        and (failing >= _STREAK_BEYOND_CHANCE or not any(matches[:-failing]))
    ):
        return Origin.ALREADY_FAILING
    # One long break that was mended is no flakiness: the same error now is the bug coming back.
    marked = "".join(
        o if match else " " for o, match in zip(outcomes, matches, strict=True)
    ).split()
    mended = len(marked) == 1 and marked[0].startswith(Outcome.FAILED * _STREAK_BEYOND_CHANCE)
    return Origin.NEW if mended else Origin.SEEN_INTERMITTENTLY


def _rerun(failure: Failure, recorded: str) -> Rerun:
    outcomes = decided(recorded + "".join(LETTERS[test.status] for test in failure.reruns))
    if outcomes.strip(LETTERS[Status.FAILED]):
        return Rerun.PASSED
    return Rerun.FAILED if outcomes else Rerun.NONE
