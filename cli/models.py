"""Chooses the model and its endpoint, and opens the door to it."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..budget.ledger import Ledger, Limits
from ..budget.prices import Price
from ..budget.wire import DEFAULT_MODEL, Endpoint
from ..machine.consultant import Consultant
from ..schemas.calibration import UNCALIBRATED_THRESHOLD, Calibration
from ..stages.shared.text.sanitise import redact
from ..stages.triage import calibration
from .environment import endpoints
from .options import parse_price
from .terminal import warn

if TYPE_CHECKING:
    from ..budget.dispatcher import Dispatcher
    from ..budget.wire import Carrier


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    model: str | None = None
    offline: bool = False
    replay_only: bool = False
    limits: Limits = field(default_factory=Limits)
    timeout: float = 120
    price: Price | None = None
    answers: Path | None = None
    calibrations: Sequence[Calibration] = ()
    all_owners: bool = False
    batch_state: Path | None = None  # with it, calls go through Message Batches

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "ModelSettings":
        """From a command's options, of which each command has those that make sense for it."""
        out = Path(options["out"])
        return cls(
            model=options.get("model"),
            offline=options.get("offline", False),
            replay_only=options["replay_only"],
            limits=Limits(options["max_tokens"], options["max_usd"], options["deadline"]),
            timeout=options["timeout"],
            price=parse_price(options["price"]),
            answers=Path(options["answers"] or out / "answers"),
            calibrations=_calibrations(options.get("calibration")),
            all_owners=options.get("all_owners", False),
            batch_state=out / "message-batches.json" if options.get("message_batches") else None,
        )

    @property
    def name(self) -> str:
        return self.model or DEFAULT_MODEL

    @property
    def no_model(self) -> str | None:
        """Why no model can be asked."""
        if self.offline:
            return "Offline"
        if self.replay_only or (
            endpoint_for(self.model) if self.model else "anthropic" in endpoints()
        ):
            return None
        if not endpoints():
            return "No API key"
        return f"No API key for `{self.model}`" if self.model else "This key needs `--model`"

    def measured(self) -> Calibration | None:
        return calibration.find("rules" if self.no_model else self.name, self.calibrations)


def _calibrations(file: str | None) -> list[Calibration]:
    try:
        return calibration.read(Path(file)) if file else []
    except calibration.Unreadable as error:
        warn(f"{error}, and is ignored.")
        return []


def endpoint_for(model: str) -> Endpoint | None:
    """A server that the user named beats OpenRouter: it may be there to keep code at home."""
    if model.startswith("claude-"):
        order = ("anthropic", "openai")
    else:
        order = ("openai", "openrouter") if "/" in model else ("openai",)
    return next((endpoints()[api] for api in order if api in endpoints()), None)


@contextmanager
def consulting(settings: ModelSettings) -> Generator[Consultant | str]:
    """A consultant, or why there is none."""
    if reason := settings.no_model:
        yield reason
        return
    measured = settings.measured()
    threshold = measured.threshold if measured else UNCALIBRATED_THRESHOLD
    with dispatching(settings, [settings.name]) as dispatcher:
        yield Consultant(settings.name, dispatcher, threshold, settings.all_owners)


@contextmanager
def dispatching(
    settings: ModelSettings, models: Sequence[str], *, width: int = 4, retries: bool = True
) -> Generator["Dispatcher"]:
    from ..budget.dispatcher import Dispatcher, Terms
    from ..budget.recordings import Recordings

    carrier = None if settings.replay_only else _carrier(settings, models, width)
    terms = Terms(settings.price, retries, redact)
    dispatcher = Dispatcher(carrier, Ledger(settings.limits), Recordings(settings.answers), terms)
    try:
        yield dispatcher
    finally:
        dispatcher.close()


def _carrier(settings: ModelSettings, models: Sequence[str], width: int) -> "Carrier":
    routes = {model: endpoint for model in models if (endpoint := endpoint_for(model))}
    if settings.batch_state:
        from ..budget.message_batches import MessageBatches

        return MessageBatches(routes[models[0]], settings.batch_state)
    from ..budget.direct import Direct

    return Direct(routes, settings.timeout, width)
