"""Turns signals into a probability for each quadrant.

Determinism is decided first, and the owner within each of its two columns. So evidence about whose
nondeterminism it would be does not, by itself, make a failure look intermittent.
"""

import math
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from ...schemas.verdict import Determinism, Owner, Quadrant

RULES_FILE = Path(__file__).with_name("rules.toml")
PRIOR = "prior"
OBSERVED = "runs"
_BACKING = 0.5
COLUMNS = {
    each: tuple(q.name.lower() for q in Quadrant if q.determinism is each) for each in Determinism
}


class Meaning(Struct, frozen=True, forbid_unknown_fields=True):
    judged: dict[str, float] = {}
    fitted: dict[str, float] = {}
    says: str = ""
    topic: str = ""
    settles: bool = False
    is_weak: bool = False


@cache
def meanings() -> dict[str, Meaning]:
    return convert(tomllib.loads(RULES_FILE.read_text(encoding="utf-8")), dict[str, Meaning])


class Weights:
    def __init__(self, fitted: Mapping[str, Mapping[str, float]]) -> None:
        self.of = {
            name: {**each.judged, **fitted.get(name, {})} for name, each in meanings().items()
        }
        self.likeliest = cache(self._likeliest)

    def _likeliest(self, signals: frozenset[str]) -> tuple[Quadrant, float, float]:
        """Returns the likeliest quadrant, its chance, and the chance of its determinism."""
        fired = [self.of[name] for name in (PRIOR, *sorted(signals))]

        def among(keys: Sequence[str]) -> dict[str, float]:
            return softmax({key: sum(each.get(key, 0) for each in fired) for key in keys})

        columns = among([*Determinism])
        chances = {
            Quadrant[key.upper()]: columns[determinism] * share
            for determinism, keys in COLUMNS.items()
            for key, share in among(keys).items()
        }
        backed = (each for each in chances if _is_backed(each, fired[1:]))
        best = max(backed, key=chances.__getitem__)
        return best, chances[best], columns[best.determinism]


def _is_backed(quadrant: Quadrant, fired: Sequence[Mapping[str, float]]) -> bool:
    """A regression is the default. To depart from it on either axis takes a signal for that."""
    needed: list[str] = []
    if quadrant.determinism is Determinism.INTERMITTENT:
        needed.append(Determinism.INTERMITTENT)
    if quadrant.owner is not Owner.APP_CODE:
        needed.append(quadrant.name.lower())
    return all(any(each.get(key, 0) >= _BACKING for each in fired) for key in needed)


@cache
def shipped() -> Weights:
    return Weights({name: each.fitted for name, each in meanings().items()})


def softmax(scores: Mapping[str, float]) -> dict[str, float]:
    odds = {key: math.exp(score) for key, score in scores.items()}
    total = sum(odds.values())
    return {key: each / total for key, each in odds.items()}


@cache
def support(signal: str, quadrant: Quadrant) -> float:
    """Scores how much a signal speaks for a quadrant. Its word on the owner counts most."""
    weights, own = shipped().of[signal], quadrant.name.lower()
    rivals = (key for key in COLUMNS[quadrant.determinism] if key != own)
    for_owner = weights.get(own, 0) - sum(weights.get(key, 0) for key in rivals) / 2
    towards = 1 if quadrant.determinism is Determinism.INTERMITTENT else -1
    return for_owner + towards * weights.get(Determinism.INTERMITTENT, 0) / 2
