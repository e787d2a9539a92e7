"""Defines the machine's states, the value that a failure has in each, and the trace."""

from enum import StrEnum

from msgspec import Struct

from .analysis import Analysis
from .answers import Edit
from .bundle import Bundle, Signal
from .proof import Experiment, Package
from .remedy import Fix, RootCause
from .run import Failure
from .verdict import Verdict


class State(StrEnum):
    NORMALISED = "normalised"
    ANALYSED = "analysed"
    BUNDLED = "bundled"
    PROBED = "probed"
    TRIAGED = "triaged"
    ROOT_CAUSED = "root_caused"
    FIXED = "fixed"
    TRIED = "tried"
    REPORTED = "reported"

    MISSING_HISTORY = "missing_history"
    PROBE_FAILED = "probe_failed"
    NO_KEY = "no_key"
    API_ERROR = "api_error"
    BUDGET_EXHAUSTED = "budget_exhausted"
    INTERNAL_ERROR = "internal_error"


DEGRADED = frozenset(
    {
        State.MISSING_HISTORY,
        State.PROBE_FAILED,
        State.NO_KEY,
        State.API_ERROR,
        State.BUDGET_EXHAUSTED,
        State.INTERNAL_ERROR,
    }
)


class Normalised(Struct, frozen=True):
    failure: Failure


class Analysed(Normalised, frozen=True):
    analysis: Analysis


class Bundled(Struct, frozen=True):
    bundle: Bundle
    signals: tuple[Signal, ...]
    hint: Verdict  # the rules'

    @property
    def failure(self) -> Failure:
        return self.bundle.failure

    @property
    def analysis(self) -> Analysis:
        return self.bundle.analysis


class Triaged(Bundled, frozen=True):
    verdict: Verdict


class RootCaused(Triaged, frozen=True):
    root_cause: RootCause


class Fixed(Triaged, frozen=True):
    root_cause: RootCause | None  # None where the fix needs no model
    fix: Fix
    edits: tuple[Edit, ...] = ()  # The patch is made from these, the command or the pins.
    command: str = ""
    pins: tuple[Package, ...] = ()
    is_worth_another: bool = False  # The patch was tried, and another one may do better.
    trials: tuple[tuple[Experiment, ...], ...] = ()  # the runs of each try


Progress = Normalised | Bundled  # a failure's value in any state but the last


class Transition(Struct, frozen=True, omit_defaults=True, gc=False):
    """A transition is one line of `trace.jsonl`."""

    failure: str
    source: State
    dest: State
    reason: str
    ms: float
    tokens: int | None = None
    shared_with: str | None = None
    experiments: tuple[Experiment, ...] = ()
