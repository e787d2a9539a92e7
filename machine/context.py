"""What all the walks of one run share."""

from collections import Counter
from dataclasses import dataclass, field

from ..stages.analyse.past import Past
from ..stages.bundle.bundler import Bundler
from ..stages.shared.checkout.files import Checkout
from .consultant import Consultant


@dataclass(frozen=True)
class Context:
    past: Past
    bundler: Bundler
    checkout: Checkout
    no_history: str | None  # why there is none
    model: Consultant | str  # or why there is none
    clusters: Counter[str] = field(default_factory=Counter[str])

    @property
    def consultant(self) -> Consultant:
        if isinstance(self.model, str):
            raise LookupError(self.model)
        return self.model
