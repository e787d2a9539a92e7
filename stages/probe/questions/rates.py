"""Does a flake that has no trigger fail more often with the change than without?"""

from dataclasses import replace
from math import comb

from ....schemas.proof import Count
from ..case import Case, Finding
from ..hunks import CutChange
from ..interventions import UndoHunks
from ..outcomes import Outcome

_MOST_RUNS = 60
_FEWEST_RUNS = 12  # with which the rates could differ beyond chance
_CHANCE = 0.0005  # at most, that equal rates would give such counts


def ask(case: Case) -> Finding | None:
    """Each run's side is drawn at random. It stops at the first failure of the base."""
    experiments, found = case.experiments, case.found
    if found.provocation or found.mine is not None or not case.comes_and_goes(case.failing):
        return None
    ends_at = experiments.budget.seconds_left - case.free_seconds / 2
    if not (experiments.budget.affords(_FEWEST_RUNS) and case.test.names):
        return None
    if not isinstance(change := case.change(), CutChange) or not change.hunks:
        return None
    base, failed, with_change, without = UndoHunks.all_of(change.hunks), 0, 0, 0
    while with_change + without < _MOST_RUNS and experiments.budget.seconds_left > ends_at:
        is_base = experiments.random.random() < 0.5
        run = case.quick_run("how often, on each side?", *[base] * is_base)
        has_failed = run.seen.has_error_of(case.test)
        if is_base and has_failed:
            return replace(found, fails_at_base=True, base_rate=Count(1, without + 1))
        if not has_failed and case.judge(run) is not Outcome.PASSED:
            return None
        failed, with_change = failed + has_failed, with_change + (not is_base)
        without += is_base
    is_more_often = comb(with_change, failed) / comb(with_change + without, failed) < _CHANCE
    return replace(found, mine=is_more_often or None, base_rate=Count(0, without))
