"""Fits weights by logistic regression, while the judged weights stay as they are."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...schemas.verdict import Determinism, Quadrant
from ...stages.triage.weights import COLUMNS, PRIOR, meanings, softmax

Fitted = dict[str, dict[str, float]]  # by signal, then as in `rules.toml`

_SPREAD = 1.5  # of the normal prior on a weight, about 0
_MOST_SWEEPS = 200
_SETTLED = 0.002
_LEAST_CHANCE = 0.01  # so that no single case decides whether a signal stays


@dataclass(frozen=True)
class Sample:
    project: str
    signals: frozenset[str]
    truth: Quadrant
    weight: float


@dataclass(slots=True)
class _Choice:
    """Each sample poses two choices: its determinism, and its owner given the determinism."""

    scores: dict[str, float]
    truth: str
    weight: float


def fit(samples: Sequence[Sample], start: Fitted | None = None) -> Fitted:
    """Fits one weight at a time by Newton's method. Each keeps its sign from `rules.toml`."""
    found = {
        name: {key: start[name][key] if start else 0.0 for key in each.fitted}
        for name, each in meanings().items()
    }
    touched: defaultdict[tuple[str, str], list[_Choice]] = defaultdict(list)
    for sample in _merged(samples):
        for choice in _choices(sample, found):
            for name in (PRIOR, *sample.signals):
                for key in found[name].keys() & choice.scores.keys():
                    touched[name, key].append(choice)
    for _ in range(_MOST_SWEEPS):
        steps = [
            _step(found, name, key, touched[name, key]) for name in found for key in found[name]
        ]
        if max(steps) < _SETTLED:
            break
    return found


def loss(samples: Sequence[Sample], fitted: Fitted) -> float:
    choices = (choice for sample in samples for choice in _choices(sample, fitted))
    return -sum(
        each.weight * math.log(max(softmax(each.scores)[each.truth], _LEAST_CHANCE))
        for each in choices
    )


def _merged(samples: Sequence[Sample]) -> list[Sample]:
    """Joins the samples that show the same signals and truth, to save work."""
    weights: defaultdict[tuple[frozenset[str], Quadrant], float] = defaultdict(float)
    for each in samples:
        weights[each.signals, each.truth] += each.weight
    return [Sample("", signals, truth, weight) for (signals, truth), weight in weights.items()]


def _choices(sample: Sample, fitted: Fitted) -> Iterator[_Choice]:
    fired = [meanings()[name].judged | fitted[name] for name in (PRIOR, *sorted(sample.signals))]
    truth = sample.truth
    for keys, right in (
        (Determinism, truth.determinism),
        (COLUMNS[truth.determinism], truth.name.lower()),
    ):
        scores = {str(key): sum(each.get(key, 0.0) for each in fired) for key in keys}
        yield _Choice(scores, right, sample.weight)


def _step(found: Fitted, name: str, key: str, choices: Sequence[_Choice]) -> float:
    """Moves one weight, and returns how far."""
    old = found[name][key]
    slope, bend = old / _SPREAD**2, 1 / _SPREAD**2
    for each in choices:
        chance = math.exp(each.scores[key]) / sum(map(math.exp, each.scores.values()))
        slope += each.weight * (chance - (key == each.truth))
        bend += each.weight * chance * (1 - chance)
    new = old - max(-1, min(1, slope / bend))
    if name != PRIOR and new * math.copysign(1, meanings()[name].fitted[key]) < 0:
        new = 0.0
    for each in choices:
        each.scores[key] += new - old
    found[name][key] = new
    return abs(new - old)
