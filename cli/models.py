"""Chooses the model and its endpoint, and opens the door to it."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..budget.ledger import Ledger, Limits
from ..budget.prices import Price, list_price
from ..budget.wire import DEFAULT_MODEL, Endpoint
from ..machine.model_client import ModelClient, NoModel
from ..plumbing.sanitise import hide_known, redact
from ..schemas.calibration import UNCALIBRATED_THRESHOLD, Calibration
from ..stages.triage import calibration
from . import options
from .base_versions import TrustedRecordings, at_base
from .environment import endpoints
from .terminal import warn

if TYPE_CHECKING:
    from ..budget.dispatcher import Dispatcher
    from ..budget.wire import Carrier


@dataclass(frozen=True)
class ModelSettings:
    terms: options.Terms
    model: str | None = None
    all_owners: bool = False
    calibration: Path | None = None
    batch_state: Path | None = None  # with it, calls go through Message Batches
    # The stored files that the change adds or edits, each with its version at the base.
    edited: Mapping[Path, bytes | None] = field(default_factory=dict[Path, bytes | None])

    @property
    def limits(self) -> Limits:
        return Limits(self.terms.max_tokens, self.terms.max_usd, self.terms.deadline)

    @property
    def price(self) -> Price | None:
        return options.parse_price(self.terms.price)

    @property
    def name(self) -> str:
        return self.model or DEFAULT_MODEL

    @property
    def no_model(self) -> NoModel | None:
        if self.terms.offline:
            return NoModel("Offline")
        has_key = endpoint_for(self.model) if self.model else "anthropic" in endpoints()
        if self.terms.replay_only or has_key:
            return None
        if not endpoints():
            return NoModel("No API key")
        return NoModel(
            f"No API key for `{self.model}`" if self.model else "This key needs `--model`"
        )

    @cached_property
    def measured(self) -> Calibration | None:
        try:
            if self.calibration and self.calibration in self.edited:
                with at_base(self.calibration, self.edited) as file:
                    own = calibration.read(file)
            else:
                own = calibration.read(self.calibration) if self.calibration else []
        except calibration.Unreadable as error:
            warn(f"{error}, and is ignored.")
            own = []
        return calibration.find("rules" if self.no_model else self.name, own)


def answers_folder(terms: options.Terms) -> Path:
    return terms.answers or terms.out / "answers"


def endpoint_for(model: str) -> Endpoint | None:
    """A server that the user named beats OpenRouter: it may be there to keep code at home."""
    if model.startswith("claude-"):
        order = ("anthropic", "openai")
    else:
        order = ("openai", "openrouter") if "/" in model else ("openai",)
    return next((endpoints()[api] for api in order if api in endpoints()), None)


@contextmanager
def consulting(settings: ModelSettings) -> Generator[ModelClient | NoModel]:
    if reason := settings.no_model:
        yield reason
        return
    measured = settings.measured
    threshold = measured.threshold if measured else UNCALIBRATED_THRESHOLD
    with dispatching(settings, [settings.name]) as dispatcher:
        yield ModelClient(settings.name, dispatcher, threshold, settings.all_owners)


@contextmanager
def dispatching(
    settings: ModelSettings, models: Sequence[str], *, width: int = 4, retries: bool = True
) -> Generator["Dispatcher"]:
    from ..budget.dispatcher import Dispatcher, Terms

    carrier = None if settings.terms.replay_only else _carrier(settings, models, width)
    terms = Terms(settings.price, retries, redact, warn, hide_known)
    answers = TrustedRecordings(answers_folder(settings.terms), settings.edited)
    dispatcher = Dispatcher(carrier, Ledger(settings.limits), answers, terms)
    try:
        yield dispatcher
    finally:
        dispatcher.close()


def _carrier(settings: ModelSettings, models: Sequence[str], width: int) -> "Carrier":
    routes = {model: endpoint for model in models if (endpoint := endpoint_for(model))}
    if not settings.price and (unpriced := [model for model in routes if not list_price(model)]):
        warn(
            f"no price is known for {', '.join(unpriced)}, so a first call goes alone. The limit "
            f"of ${settings.limits.usd:g} can't be kept unless its bill names a cost, or you pass "
            f"--price. The limit of {settings.limits.tokens:,} tokens holds."
        )
    if settings.batch_state:
        from ..budget.message_batches import MessageBatches

        return MessageBatches(routes[models[0]], settings.batch_state)
    from ..budget.direct import Direct

    return Direct(routes, settings.terms.timeout, width)
