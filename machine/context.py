"""Holds what all the walks of one run share. No step changes it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..stages.analyse.past import Past
from ..stages.analyse.store import NoHistory
from ..stages.bundle.bundler import Bundler
from ..stages.known.register import Register
from ..stages.shared.checkout.files import Checkout
from .consultant import Consultant, NoModel

if TYPE_CHECKING:
    from ..stages.probe.session import ProbeSession


@dataclass(frozen=True)
class Context:
    past: Past
    bundler: Bundler
    checkout: Checkout
    no_history: NoHistory | None
    model: Consultant | NoModel
    session: "ProbeSession | None" = None
    known: Register = field(default_factory=Register)

    @property
    def consultant(self) -> Consultant:
        if isinstance(self.model, NoModel):
            raise LookupError(self.model.reason)
        return self.model
