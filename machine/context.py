"""What all the walks of one run share."""

from collections import Counter
from dataclasses import dataclass, field

from ..stages.analyse.past import Past
from ..stages.bundle.bundler import Bundler


@dataclass(frozen=True)
class Context:
    past: Past
    bundler: Bundler
    no_history: str | None  # why there is none
    no_model: str | None  # likewise
    clusters: Counter[str] = field(default_factory=Counter[str])
