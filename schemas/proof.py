"""Defines what experiments showed about a failure."""

from msgspec import Struct

from .disturbance import Disturbance
from .run import Launch, TestResult


class Count(Struct, frozen=True):
    failed: int = 0
    of: int = 0


class Culprit(Struct, frozen=True):
    """A culprit is a range of lines on the new side. A removal has the line that follows it."""

    path: str
    line: int
    end: int


class Trigger(Struct, frozen=True):
    """A trigger makes a flaky test fail on demand."""

    kind: str
    description: str  # which completes "It fails with"
    path: str | None = None  # of the first pause
    line: int | None = None
    failed: int = 0
    of: int = 0
    disturbance: Disturbance | None = None  # as `whyred provoke` applies it


class Proof(Struct, frozen=True):
    """This is `proof` in `triage.json`."""

    head: Count = Count()
    base: Count | None = None
    culprits: tuple[Culprit, ...] = ()
    after: tuple[str, ...] = ()
    runs: int = 0
    stopped: str | None = None
    leads: tuple[Culprit, ...] = ()  # with which undone it passed, where that is not proved
    trigger: Trigger | None = None
    needs: tuple[str, ...] = ()  # what the sandbox refused it, as values for `--probe-allow`


class Experiment(Struct, frozen=True):
    """An experiment is one test process, as the trace shows it."""

    purpose: str
    version: str
    tests: int  # 0 for the whole command
    outcome: str
    seconds: float


class Findings(Struct, frozen=True):
    proof: Proof
    mine: bool | None = None
    repeats: bool | None = None  # whether it fails in every run that is like the first
    fails_without_change: bool = False  # in the copy, whether or not that acquits
    commit: str = ""  # of the branch, back to which the culprits were undone, if not to the base
    after: tuple[TestResult, ...] = ()
    variables: dict[str, str] = {}  # under which it fails
    whole_command: str = ""  # the user's own, where it takes more than some tests to fail
    whole_folder: str = ""  # in which that ran, from the root
    is_lead: bool = False  # `mine` rests on a pass that there was no time to confirm.
    comes_and_goes: bool = False  # It both passed and failed under the same conditions.
    is_renamed: bool = False  # The test has another id in each run.
    launch: Launch | None = None
    experiments: tuple[Experiment, ...] = ()
