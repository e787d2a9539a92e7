"""Turns signals into a probability for each quadrant.

Determinism is decided first, and the owner within each of its two columns. So evidence about whose
nondeterminism it would be does not, by itself, make a failure look intermittent.
"""

import math
import tomllib
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from ...schemas.verdict import Determinism, Quadrant

RULES_FILE = Path(__file__).with_name("rules.toml")
PRIOR = "prior"
OBSERVED = "runs"


class Meaning(Struct, frozen=True):
    weights: dict[str, float]
    says: str = ""
    topic: str = ""
    settles: bool = False


@cache
def meanings() -> dict[str, Meaning]:
    return convert(tomllib.loads(RULES_FILE.read_text(encoding="utf-8")), dict[str, Meaning])


@cache
def likeliest(signals: frozenset[str]) -> tuple[Quadrant, float, float]:
    """A quadrant, its chance, and the chance of its determinism alone."""
    fired = [meanings()[name].weights for name in (PRIOR, *sorted(signals))]

    def odds(key: str) -> float:
        return math.exp(sum(each.get(key, 0) for each in fired))

    steady = 1 / (1 + odds(Determinism.INTERMITTENT))
    chances: dict[Quadrant, float] = {}
    for determinism, chance in zip(Determinism, (steady, 1 - steady), strict=True):
        column = {q: odds(q.name.lower()) for q in Quadrant if q.determinism is determinism}
        chances |= {q: chance * share / sum(column.values()) for q, share in column.items()}
    best = max(chances, key=chances.__getitem__)
    return (
        best,
        chances[best],
        steady if best.determinism is Determinism.DETERMINISTIC else 1 - steady,
    )


@cache
def support(signal: str, quadrant: Quadrant) -> float:
    """How much a signal speaks for a quadrant. Its word on the owner counts most."""
    weights = meanings()[signal].weights
    rivals = (q for q in Quadrant if q.determinism is quadrant.determinism and q is not quadrant)
    for_owner = (
        weights.get(quadrant.name.lower(), 0)
        - sum(weights.get(q.name.lower(), 0) for q in rivals) / 2
    )
    towards = 1 if quadrant.determinism is Determinism.INTERMITTENT else -1
    return for_owner + towards * weights.get(Determinism.INTERMITTENT, 0) / 2
