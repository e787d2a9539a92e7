"""Says what today's error has done on the default branch."""

from collections.abc import Sequence
from typing import NamedTuple

from ..schemas.analysis import Course, Precedent
from ..schemas.history import Outcome
from .flakes import LONG_STRETCH, FlakesAndBreaks, Result, chance_explains_quiet, stretches_of

_ONCE_WITHIN = 5
_ON_AND_OFF_WITHIN = 20


class PastResult(NamedTuple):
    """This is what a test did in one run of the default branch."""

    outcome: str
    commit: str
    has_error: bool  # It failed with today's error, if only before a retry.

    @property
    def is_red(self) -> bool:
        return self.has_error and self.outcome == Outcome.FAILED


def precedent(runs: Sequence[PastResult], *, is_current: bool, at_base: Sequence[int]) -> Precedent:
    """Classify the past of today's error, given the test's results from oldest to newest.

    `at_base` indexes the results that tell the state of the change's base. Unless the test
    `is_current`, the default branch no longer runs it, and only the base can excuse it.
    """
    episodes = stretches_of([n for n, run in enumerate(runs) if run.has_error])
    if not episodes:
        return Precedent()
    latest, times = episodes[-1], sum(map(len, episodes))
    is_long = len(latest) >= LONG_STRETCH
    is_broken = is_long and runs[-1].is_red and all(runs[n].is_red for n in latest)
    if is_current and not is_broken and _comes_and_goes(runs, episodes):
        return Precedent(Course.ON_AND_OFF, times, len(episodes))
    if is_current and runs[-1].is_red:
        return Precedent(Course.RED, len(latest), len(episodes), runs[latest[0]].commit)
    if at_base and all(runs[n].is_red for n in at_base):
        mended = next((run for run in runs[at_base[-1] :] if run.outcome != Outcome.FAILED), None)
        if mended:
            return Precedent(Course.RED_AT_BASE, times, len(episodes), mended.commit)
    if is_current and not is_long and len(runs) - 1 - latest[-1] <= _ONCE_WITHIN:
        return Precedent(Course.ONCE, times, len(episodes))
    return Precedent()


def _comes_and_goes(runs: Sequence[PastResult], episodes: list[list[int]]) -> bool:
    """Say whether today's error has flaked lately, and has not been away for too long since."""
    earliest = len(runs) - _ON_AND_OFF_WITHIN
    recent = {n for episode in episodes if episode[-1] >= earliest for n in episode}
    if not recent:
        return False
    results: list[Result] = []
    for n, run in enumerate(runs):
        if n in recent:
            results.append(Result(n, run.outcome, run.commit or f"run {n}", error=0))
        elif run.outcome == Outcome.FAILED:  # Today's error was away, yet this commit did not pass.
            results.append(Result(n, Outcome.PASSED, f"run {n}", error=None))
        else:
            results.append(Result(n, Outcome.PASSED, run.commit or f"run {n}", error=None))
    # A pass is added, so that a short episode counts even if it lasts until now.
    results.append(Result(len(runs), Outcome.PASSED, "next run", error=None))
    flakes = [n for n in FlakesAndBreaks(results).flakes if n >= earliest]
    if not flakes:
        return False
    # The rate is that of the runs in which it flaked. It is high, so an excuse soon lapses.
    rate = len(flakes) / (flakes[-1] - flakes[0] + 1 + len(flakes))
    return chance_explains_quiet(rate, quiet_runs=len(runs) - 1 - flakes[-1])
