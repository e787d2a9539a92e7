"""Turns signals into a probability for each quadrant."""

import math
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from ...schemas.verdict import Quadrant

RULES_FILE = Path(__file__).with_name("rules.toml")
PRIOR = "prior"


class Meaning(Struct, frozen=True):
    weights: dict[str, float]
    says: str = ""


@cache
def meanings() -> dict[str, Meaning]:
    return convert(tomllib.loads(RULES_FILE.read_text(encoding="utf-8")), dict[str, Meaning])


@cache
def support(signal: str, quadrant: Quadrant) -> float:
    weights = meanings()[signal].weights
    keys = (quadrant.owner, quadrant.determinism, quadrant.name.lower())
    return sum(weights.get(key, 0) for key in keys)


def probabilities(signals: Iterable[str]) -> dict[Quadrant, float]:
    names = (PRIOR, *signals)
    odds = {q: math.exp(sum(support(name, q) for name in names)) for q in Quadrant}
    total = sum(odds.values())
    return {quadrant: share / total for quadrant, share in odds.items()}
