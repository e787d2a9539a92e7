"""Measures how well the fit does on projects that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...schemas.bundle import Bundle
from ...stages.triage.signals import find
from ...stages.triage.weights import PRIOR, Weights, meanings
from ..case import Case
from ..trial import Judged
from .regression import Fitted, Sample, fit, loss

_MOST_WEIGHT = 2
_FOLDS = 6


@dataclass(frozen=True)
class Labelled:
    case: Case
    bundle: Bundle
    probed: Bundle | None


def samples(real: Sequence[Labelled], planted: Sequence[Labelled]) -> list[Sample]:
    """Weighs the cases so that each bucket of real ones counts alike, as its size allows.

    Otherwise undone fixes, which are the easiest to make and to tell, would decide the weights.
    """
    sizes = Counter(each.case.label.bucket for each in real)
    weighed = [
        *(
            (e, min(len(real) / len(sizes) / sizes[e.case.label.bucket], _MOST_WEIGHT))
            for e in real
        ),
        *((each, 1) for each in planted),
    ]
    return [
        Sample(
            each.case.project,
            frozenset(signal.name for signal in find(bundle)),
            each.case.label.quadrant,
            weight / (2 if each.probed else 1),
        )
        for each, weight in weighed
        for bundle in filter(None, (each.bundle, each.probed))
    ]


def left_out(
    real: Sequence[Labelled], every: Sequence[Sample], start: Fitted
) -> tuple[list[Judged], list[Judged]]:
    """Judges each case, with and without experiments, by weights fitted on other projects."""
    weights = {
        project: Weights(fit([each for each in every if each.project != project], start))
        for project in {each.case.project for each in real}
    }
    return (
        [Judged.by_rules(e.case, e.bundle, weights[e.case.project]) for e in real],
        [Judged.by_rules(e.case, e.probed, weights[e.case.project]) for e in real if e.probed],
    )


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
