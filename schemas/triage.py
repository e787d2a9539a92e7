"""Defines `triage.json`. Other programs read it, so fields may only be added."""

from msgspec import Struct

from .advice import Advice
from .analysis import Origin
from .bundle import Bundle
from .known import Quarantine
from .model import Usage
from .narrative import Narrative
from .proof import Proof
from .remedy import Fix, RootCause
from .run import Failure, Status, Totals
from .state import Bundled, Progress, State, Transition
from .verdict import Suspect, Verdict

# Reasons of degradations, after which a run may hold failures that nobody saw.
UNREADABLE = "unreadable_report"
MISSING_TESTS = "missing_tests"
UNRUN_STEPS = "unrun_steps"
UNEXPLAINED_STATUS = "unexplained_status"
GAPS = (UNREADABLE, MISSING_TESTS, UNRUN_STEPS, UNEXPLAINED_STATUS)


class CheckEntry(Struct, frozen=True):
    """This is what a failure has besides, if it is a check's finding and no test."""

    tool: str
    rule: str | None
    line: int | None
    fix_command: str | None


class Entry(Struct, frozen=True):
    id: str
    file: str
    title: str
    status: Status
    message: str
    stack: str
    cluster: str
    origin: Origin = Origin.UNKNOWN
    suspects: tuple[Suspect, ...] = ()
    states: tuple[State, ...] = ()
    verdict: Verdict | None = None
    hint: Verdict | None = None
    root_cause: RootCause | None = None
    fix: Fix | None = None
    mine: bool | None = None
    rerun_helps: bool | None = None
    command: str | None = None
    proof: Proof | None = None
    known: Quarantine | None = None
    check: CheckEntry | None = None

    @property
    def opinion(self) -> Verdict | None:
        """Returns the verdict or, where a model gave none, the rules' hint."""
        return self.verdict or self.hint


class Degradation(Struct, frozen=True):
    reason: str
    failures: int
    detail: str


class Triage(Struct, frozen=True, kw_only=True):
    version: int = 1
    totals: Totals
    degraded: tuple[Degradation, ...]
    usage: Usage
    failures: tuple[Entry, ...]
    notices: tuple[str, ...] = ()  # on the upkeep of `.whyred.toml`
    report: Narrative = Narrative()
    tree: str | None = None  # a hash of the working tree, if anything failed in it

    @property
    def needs_attention(self) -> bool:
        """Says whether anything failed that is not in quarantine."""
        return any(each.status is Status.FAILED and not each.known for each in self.failures)


class Reported(Struct, frozen=True):
    """This is a failure's final entry, and the progress that its walk made on the way."""

    entry: Entry
    progress: Progress
    advice: Advice = Advice()

    @property
    def failure(self) -> Failure:
        return self.progress.failure

    @property
    def bundle(self) -> Bundle | None:
        return self.progress.bundle if isinstance(self.progress, Bundled) else None


class TriagedRun(Struct, frozen=True):
    """This is all that the machine made of a run."""

    triage: Triage
    reported: tuple[Reported, ...]
    trace: tuple[Transition, ...]
    patch: bytes = b""  # the verified fixes, for `git apply`
