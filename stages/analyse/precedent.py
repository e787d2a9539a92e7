"""Tells a break from a flake, by the runs of the default branch that had today's error."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ...schemas.analysis import Course, Precedent
from ...schemas.history import Outcome

_LONG = 3  # runs in a row, which chance seldom gives
_ONCE_WITHIN = 5
_ON_AND_OFF_WITHIN = 20
_UNLIKELY = 0.02


class Sighting(NamedTuple):
    """What a test did in one run."""

    outcome: str
    commit: str
    matches: bool  # it failed with today's error


def precedent(runs: Sequence[Sighting], *, is_current: bool, at_base: Sequence[int]) -> Precedent:
    """`runs` are oldest first, and `at_base` indexes those that tell the state of the base.

    Unless the test `is_current`, the default branch no longer runs it, and excuses nothing.
    """
    marked = groupby(range(len(runs)), lambda n: runs[n].matches)
    episodes = [list(indices) for matches, indices in marked if matches]
    if not episodes:
        return Precedent()
    latest, times = episodes[-1], sum(map(len, episodes))
    is_red = runs[-1].matches and runs[-1].outcome == Outcome.FAILED
    failing = (
        len(latest) if is_red and all(runs[n].outcome == Outcome.FAILED for n in latest) else 0
    )
    if is_current and failing < _LONG and _comes_and_goes(runs, episodes):
        return Precedent(Course.ON_AND_OFF, times, len(episodes))
    if is_current and is_red:
        return Precedent(Course.RED, len(latest), len(episodes), runs[latest[0]].commit)
    if at_base and all(runs[n].matches and runs[n].outcome == Outcome.FAILED for n in at_base):
        mended = next((run for run in runs[at_base[-1] :] if run.outcome != Outcome.FAILED), None)
        if mended:
            return Precedent(Course.RED_AT_BASE, times, len(episodes), mended.commit)
    is_once = is_current and len(latest) < _LONG and len(runs) - 1 - latest[-1] <= _ONCE_WITHIN
    return Precedent(Course.ONCE, times, len(episodes)) if is_once else Precedent()


def _comes_and_goes(runs: Sequence[Sighting], episodes: list[list[int]]) -> bool:
    """Whether the error is a flake's, and has not been away for longer than its rate explains."""
    passed_at = {run.commit for run in runs if run.commit and run.outcome != Outcome.FAILED}

    def recovered(n: int) -> bool:
        return runs[n].outcome == Outcome.RETRIED or runs[n].commit in passed_at

    brief = [each for each in episodes if len(each) < _LONG or any(map(recovered, each))]
    recent = [n for each in brief for n in each if len(runs) - n <= _ON_AND_OFF_WITHIN]
    if not recent:
        return False
    repeats = len({n - rank for rank, n in enumerate(recent)}) > 1  # in more than one episode
    rate = len(recent) / (recent[-1] - recent[0] + 1 + len(recent))
    is_alive = (1 - rate) ** (len(runs) - 1 - recent[-1]) > _UNLIKELY
    return is_alive and (repeats or any(map(recovered, recent)))
