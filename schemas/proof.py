"""Defines what experiments showed about a failure."""

from enum import StrEnum

from msgspec import Struct

from .disturbance import Disturbance, Surroundings
from .run import Launch, TestResult


class Count(Struct, frozen=True):
    failed: int = 0
    of: int = 0


class Culprit(Struct, frozen=True):
    """A culprit is a range of lines on the new side. A removal has the line that follows it."""

    path: str
    line: int
    end: int


class RankedLine(Struct, frozen=True):
    """A ranked line is a changed one that may hold the slip. That is never proved."""

    path: str
    line: int
    reason: str


class Package(Struct, frozen=True):
    """A package whose version decides the outcome. A null version means that it is absent."""

    name: str
    passes: str | None
    fails: str | None  # as it is installed
    first_bad: str | None = None  # the release that follows the last one that passes
    pin: str | None = None  # the requirement that makes it pass, as its installer takes it
    manifest: str | None = None  # the file into which that goes
    line: int | None = None  # that names it there


class Race(StrEnum):
    """This is what experiments under a trigger showed about a race."""

    NO_WAIT_CURES = "no-wait-cures"
    RETURNS_EARLY = "returns-early"
    WAITS_TOO_BRIEFLY = "waits-too-briefly"
    DOES_NOT_WAIT = "does-not-wait"
    NO_LONGER_WAITS = "no-longer-waits"
    MUST_BE_QUICK = "must-be-quick"
    DEMANDS_AN_ORDER = "demands-an-order"
    SHARES = "shares"

    @property
    def is_in_the_product(self) -> bool:
        return self in (Race.NO_WAIT_CURES, Race.RETURNS_EARLY, Race.NO_LONGER_WAITS)

    @property
    def sentence(self) -> str:
        return _RACES[self]


_RACES = {
    Race.NO_WAIT_CURES: "Waiting longer in the test is no cure.",
    Race.RETURNS_EARLY: "The test asks the product to wait, and that call returns too early.",
    Race.WAITS_TOO_BRIEFLY: "It passes if its own sleeps and timeouts are ten times as long.",
    Race.DOES_NOT_WAIT: "It passes if it waits before it reads the result.",
    Race.NO_LONGER_WAITS: "The result now comes late, and it did not before this change.",
    Race.MUST_BE_QUICK: "It fails whenever the test itself is a little slow.",
    Race.DEMANDS_AN_ORDER: "It gets the right items, and demands an order that timing decides.",
    Race.SHARES: "Tests that may run at the same time need a file or a port each.",
}


class Side(Struct, frozen=True):
    """A side is one of the lines that race with each other."""

    path: str
    line: int
    text: str


class Trigger(Struct, frozen=True):
    """A trigger makes a flaky test fail on demand."""

    kind: str
    description: str  # which completes "It fails with"
    path: str | None = None  # of the first pause
    line: int | None = None
    failed: int = 0
    of: int = 0
    disturbance: Disturbance | None = None  # as `whyred provoke` applies it
    race: Race | None = None
    sides: tuple[Side, ...] = ()  # The paused line comes first.


class OnMain(Struct, frozen=True):
    """This is what experiments showed about the default branch, besides `proof.commit`."""

    subject: str = ""  # of that commit
    hunks: tuple[Culprit, ...] = ()  # of that commit, at their places in the checkout
    excerpt: tuple[str, ...] = ()  # of those hunks
    adds_the_test: bool = False  # No commit before it has the test, so none has a pass.
    is_skew: bool = False  # The branch alone is not red, and its merge with the base is.
    is_mended: bool = False  # It passes at the default branch's tip.
    note: str = ""  # why no commit is named
    is_broken_twice: bool = False  # It still fails with the change once those hunks are undone.


class Proof(Struct, frozen=True):
    """This is `proof` in `triage.json`."""

    head: Count = Count()
    base: Count | None = None
    culprits: tuple[Culprit, ...] = ()
    after: tuple[str, ...] = ()
    runs: int = 0
    stopped: str | None = None
    leads: tuple[Culprit, ...] = ()  # It passed with these undone, but that is not proved.
    trigger: Trigger | None = None
    needs: tuple[str, ...] = ()  # what the sandbox refused it, as values for `--probe-allow`
    base_rate: Count | None = None  # of a flake that has no trigger, with the change undone
    commit: str | None = None  # of the default branch, that brought the failure
    main: OnMain | None = None
    ranked: tuple[RankedLine, ...] = ()  # the likeliest first
    packages: tuple[Package, ...] = ()  # It passes with only these put back.
    unfetched: str | None = None  # why earlier versions of packages could not all be tried


class Experiment(Struct, frozen=True):
    """An experiment is one test process, as the trace shows it."""

    purpose: str
    version: str
    tests: int  # 0 for the whole command
    outcome: str
    seconds: float


class Setup(Struct, frozen=True, omit_defaults=True):
    """This is what else it takes to repeat a failure later, in an edited checkout."""

    build: str = ""  # a command
    loads_all: bool = False  # Every file of tests is loaded, though only some tests run.
    absent_files: tuple[str, ...] = ()
    absent_from_home: tuple[str, ...] = ()
    surroundings: tuple[Surroundings, ...] = ()  # of each line at which the trigger holds it
    usual_seconds: float = 0  # that the test takes when it passes


class Findings(Struct, frozen=True):
    proof: Proof
    mine: bool | None = None
    repeats: bool | None = None  # whether it fails in every run that is like the first
    fails_without_change: bool = False  # in the copy, whether or not that acquits
    is_absent_at_base: bool = False  # With the change undone, there is no such test.
    commit: str = ""  # of the branch, back to which the culprits were undone, if not to the base
    after: tuple[TestResult, ...] = ()
    beside: tuple[TestResult, ...] = ()  # that its trigger runs in another process
    variables: dict[str, str] = {}  # under which it fails
    whole_command: str = ""  # the user's own, where it takes more than some tests to fail
    whole_folder: str = ""  # in which that ran, from the root
    is_lead: bool = False  # `mine` rests on a pass that there was no time to confirm.
    comes_and_goes: bool = False  # It both passed and failed under the same conditions.
    is_renamed: bool = False  # The test has another id in each run.
    launch: Launch | None = None
    race_report: str = ""  # that a race detector printed in an experiment
    setup: Setup = Setup()
    harmless_bumps: int = 0  # the packages that the change moves, beside those of the proof
    experiments: tuple[Experiment, ...] = ()
