"""Measures how well the fit does on projects that it has not seen."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...schemas.bundle import Bundle
from ...stages.triage.signals import find
from ...stages.triage.weights import PRIOR, Weights, meanings
from ..case import Case
from ..trial import Judged
from .regression import Fitted, Sample, fit, loss

_MOST_WEIGHT = 2
_PER_CASE = 1.4  # Its bundles differ, so together they tell more than one would.
_FOLDS = 6


@dataclass(frozen=True)
class Labelled:
    case: Case
    bundles: Mapping[str, Bundle]  # by the name under which they are scored


def samples(cases: Sequence[Labelled]) -> list[Sample]:
    """Weighs the cases so that each of the six causes counts alike, as far as its size allows.

    Otherwise undone fixes, which are the easiest to make and to tell, would decide the weights. A
    case's weight is shared among its bundles: with its source, without it, and with experiments.
    """
    sizes = Counter(each.case.label.quadrant for each in cases)
    weights = {each: min(len(cases) / len(sizes) / n, _MOST_WEIGHT) for each, n in sizes.items()}
    return [
        Sample(
            each.case.project,
            frozenset(signal.name for signal in find(bundle)),
            each.case.label.quadrant,
            weights[each.case.label.quadrant] * _PER_CASE / len(each.bundles),
        )
        for each in cases
        for bundle in each.bundles.values()
    ]


def left_out(
    real: Sequence[Labelled], every: Sequence[Sample], start: Fitted
) -> dict[str, list[Judged]]:
    """Judges each bundle by weights that were fitted on other projects, and groups them by name."""
    weights = {
        project: Weights(fit([each for each in every if each.project != project], start))
        for project in {each.case.project for each in real}
    }
    judged: defaultdict[str, list[Judged]] = defaultdict(list)
    for each in real:
        for name, bundle in each.bundles.items():
            judged[name].append(Judged.by_rules(each.case, bundle, weights[each.case.project]))
    return dict(judged)


def gains(every: Sequence[Sample], start: Fitted) -> dict[str, float]:
    """Measures how much the loss on unseen projects grows without each fitted signal."""
    by_size = Counter(each.project for each in every).most_common()
    fold = {project: place % _FOLDS for place, (project, _) in enumerate(by_size)}
    starts = {n: fit([e for e in every if fold[e.project] != n], start) for n in {*fold.values()}}

    def loss_without(name: str) -> float:
        cut = [replace(each, signals=each.signals - {name}) for each in every]
        return sum(
            loss(
                [each for each in cut if fold[each.project] == n],
                fit([each for each in cut if fold[each.project] != n], start),
            )
            for n, start in starts.items()
        )

    whole = loss_without("")
    names = (name for name, each in meanings().items() if each.fitted and name != PRIOR)
    return {name: loss_without(name) - whole for name in names}
