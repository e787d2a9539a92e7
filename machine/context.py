"""Holds what all the walks of one run share. No step changes it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..checkout.files import Checkout
from ..history.known_issues.register import Register
from ..history.store import NoHistory
from ..stages.analyse import Past
from ..stages.bundle.bundler import Bundler
from ..stages.patching.places import Places
from .model_client import ModelClient, NoModel

if TYPE_CHECKING:
    from ..stages.probe.session import ProbeSession


@dataclass(frozen=True)
class Context:
    past: Past
    bundler: Bundler
    checkout: Checkout
    no_history: NoHistory | None
    model: ModelClient | NoModel
    places: Places
    session: "ProbeSession | None" = None
    known: Register = field(default_factory=Register)

    @property
    def client(self) -> ModelClient:
        if isinstance(self.model, NoModel):
            raise LookupError(self.model.reason)
        return self.model
