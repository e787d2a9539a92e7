"""Defines what a failure's own text and its history say about it."""

from enum import StrEnum

from msgspec import Struct

from .history import StoredTrigger


class Frame(Struct, frozen=True, gc=False):
    path: str
    line: int
    function: str = ""
    library: bool = False


class Origin(StrEnum):
    NEW = "new"
    ALREADY_FAILING = "already_failing"
    SEEN_INTERMITTENTLY = "seen_intermittently"
    UNKNOWN = "unknown"


class Rerun(StrEnum):
    """This is what other attempts at the same commit did."""

    NONE = "none"
    PASSED = "passed"
    PASSED_ALONE = "passed_alone"  # without the tests before it, which may be what breaks it
    FAILED = "failed"


class ErrorKeys(Struct, frozen=True):
    """An error is compared with other errors by these keys."""

    type: str
    headline: str  # the message's first line
    sample: str  # the lines that tell this error from others, values included
    signature: str  # equal where one test failed the same way
    site: str  # equal where it failed at the same statement, whatever the values
    cluster: str  # equal where tests of one run share a cause
    spaced_sample: str = ""  # the sample with its own spacing, to be shown and stored


class EarlierError(Struct, frozen=True):
    sample: str
    times: int
    same_site: bool


class Course(StrEnum):
    """This is the pattern that today's error has shown on the default branch."""

    NONE = "none"  # it never occurred there, or so long ago that it excuses nothing
    RED = "red"  # it is there now
    RED_AT_BASE = "red_at_base"  # it was there when the change branched off, and is mended since
    ONCE = "once"  # one recent run had it: a flake, or a break that was mended at once
    ON_AND_OFF = "on_and_off"


class Precedent(Struct, frozen=True):
    course: Course = Course.NONE
    times: int = 0  # the runs that had today's error
    episodes: int = 0  # the unbroken rows of such runs
    commit: str = ""  # since which it is red or, for RED_AT_BASE, that mended it
    same_values: bool = False  # whether such an error had today's numbers too


class Upgrade(Struct, frozen=True):
    """A package changed its version, up or down. It has a place if the change pins it."""

    package: str
    old: str
    new: str
    path: str = ""
    line: int = 0

    def __str__(self) -> str:
        when = "in this change" if self.path else "since this test last passed"
        return f"{self.package} went from {self.old} to {self.new} {when}"


class Analysis(Struct, frozen=True):
    keys: ErrorKeys
    cluster_size: int  # the failures of this run in its cluster
    has_history: bool
    origin: Origin
    precedent: Precedent
    outcomes: str  # on the default branch, oldest first, without skips
    flakiness: float
    streak: int  # the newest runs there that failed in a row
    earlier_errors: tuple[EarlierError, ...]
    rerun: Rerun
    failed_reruns: int
    slowdown: float | None  # this run's pace against that of earlier runs
    upgrades: tuple[Upgrade, ...] = ()  # since the test last passed
    passed_at: tuple[str, ...] = ()  # the commits of the latest runs in which it passed
    trigger: StoredTrigger | None = None  # that provoked the test on the default branch


class FailureAnalysis(Struct, frozen=True):
    id: str
    signature: str
    cluster: str
    origin: Origin
    outcomes: str
    flakiness: float
    streak: int


class AnalysisFile(Struct, frozen=True, kw_only=True):
    """This is the content of `analysis.json`."""

    version: int = 1
    failures: list[FailureAnalysis]
