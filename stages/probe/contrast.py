"""Decides whether an outcome follows an intervention. Nothing else says that something is proved.

A search picks out the runs that went its way, so those prove nothing. `contrast` therefore makes
ten new runs, in an order drawn at random, each of which must fail or pass as predicted. There are
1,002 such orders with at least two runs of each side. If the interventions make no difference, the
outcomes can match only one of those orders. So the chance of a false proof is at most 1 in 1,002,
whatever the test's rate of failure, and even if it fails in a pattern.

A test that is known to come and go may meet several contrasts, and their chances add up. Each of
those takes thirteen runs, which makes its chance 1 in 8,164.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ...sandbox.conditions import Interventions
from ...schemas.run import Status
from .experiments import Experiments, Request, Subject

RUNS, RUNS_FOR_A_FLAKE = 10, 13

# Forks share whatever their process drew as it started, and skip the command's earlier steps. So
# one passing run, and this many failing ones, start the whole command anew.
_WHOLE_FAILURES = 2


@dataclass(frozen=True)
class Contrast:
    failing: Interventions
    passing: Interventions
    proved: tuple[Subject, ...] = ()  # those whose outcome followed in every run
    was_cut: bool = False  # The time ran out while every outcome was still as predicted.


def contrast(
    experiments: Experiments,
    subjects: Sequence[Subject],
    *,
    failing: Interventions,
    passing: Interventions,
    runs: int = RUNS,
) -> Contrast:
    """Tests whether each subject has its reported error on one side, and passes on the other."""
    order = _random_order(runs, experiments.random)
    reds = [number for number, must_fail in enumerate(order) if must_fail]
    whole = {order.index(False), *reds[:_WHOLE_FAILURES]}
    requests = [
        Request(
            f"confirming, {number + 1} of {runs}",
            tuple(subjects),
            failing if must_fail else passing,
            may_fork=number not in whole,
        )
        for number, must_fail in enumerate(order)
    ]
    blame: list[Subject] = list(subjects)
    for must_fail, run in zip(order, experiments.run_each(requests), strict=True):
        if run.was_cut:
            return Contrast(failing, passing, was_cut=True)
        if must_fail:
            blame = [each for each in blame if run.results[each].is_failure_of(each.test)]
        else:
            blame = [each for each in blame if run.results[each].status is Status.PASSED]
        if not blame:
            break
    return Contrast(failing, passing, tuple(blame))


def _random_order(runs: int, random: Random) -> list[bool]:
    """Draws which runs must fail. All orders with at least two of each side are equally likely."""
    while True:
        order = [random.random() < 0.5 for _ in range(runs)]
        if 2 <= sum(order) <= runs - 2:
            return order
