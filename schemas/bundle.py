"""Defines the evidence about one failure, which the rules and a model both read."""

from enum import IntEnum, StrEnum

from msgspec import Struct

from .analysis import Analysis, Course, Frame, Upgrade
from .change import Hunk
from .proof import Culprit, Findings, RankedLine
from .run import Failure

SMALL_CHANGE = 40  # hunks


class Quote(Struct, frozen=True):
    """A quote is text from the report or the repository, with its place if it has one."""

    text: str
    path: str = ""
    line: int = 0


class Trait(StrEnum):
    """A trait is something that the parser saw a line of code do."""

    SLEEP = "sleep"
    DELAY = "delay"  # a sleep in a function that the test hands to others
    POLL = "poll"
    WAIT = "wait"
    TIME_LIMIT = "time_limit"
    CLOCK = "clock"
    STOPWATCH = "stopwatch"
    RANDOM = "random"
    PINNED = "pinned"  # seeds the random source, or fakes the clock
    UNORDERED = "unordered"  # takes things from a set or a folder in whatever order they come
    RETURNS_SET = "returns_set"
    CONCURRENT = "concurrent"
    ARRIVAL_ORDER = "arrival_order"
    UNAWAITED = "unawaited"
    LOCK = "lock"
    SHARED_WRITE = "shared_write"  # writes what outlives the test
    SHARED_FIXTURE = "shared_fixture"


class Mark(Struct, frozen=True):
    trait: Trait
    at: Quote
    subject: str = ""  # of a shared write: the name that is written


class Snippet(Struct, frozen=True):
    """A snippet is one definition: a test, a fixture, a function or a constant."""

    path: str
    name: str
    start: int
    end: int
    text: str
    marks: tuple[Mark, ...] = ()
    distance: int = 0  # in calls, from the test or the stack


class Listing(Struct, frozen=True):
    """A listing is a function that may need mending. Lines that were cut from it are empty."""

    path: str
    name: str
    start: int
    end: int
    text: str
    around: tuple[int, ...] = ()  # the lines that a further cut must keep


class Sibling(Struct, frozen=True):
    """A sibling is another test that failed in the same run."""

    file: str
    title: str
    error: str


class IgnoredFile(Struct, frozen=True):
    """The test lacks this file, and the rule at this place makes git ignore it."""

    path: str
    source: str
    line: int
    pattern: str


class Link(IntEnum):
    """A link says how closely a hunk is tied to a failure."""

    NONE = 0
    IMPORTED = 1  # its file is among the test's imports
    REACHED = 2  # it changes a definition that the test leads to
    ON_STACK = 3  # it changes a definition that is on the stack
    AT_FRAME = 4  # it wrote a line that is on the stack


class Reached(StrEnum):
    """This says whether the failing test runs what a hunk changes."""

    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"


class RankedHunk(Struct, frozen=True):
    hunk: Hunk
    link: Link
    score: float
    at: Quote  # its most telling line
    definition: str = ""
    is_logic: bool = False  # as opposed to signatures, imports and logging
    is_tweak: bool = False  # `at` changes only an operator or a letter, or omits a little
    retires: str = ""  # a name that the test uses, and the hunk's file no longer has

    @property
    def bears_on_failure(self) -> bool:
        """Says whether the code's structure or rare shared words tie it to the failure."""
        return self.link >= Link.REACHED or self.score >= 2.5


class Diff(Struct, frozen=True):
    hunks: tuple[RankedHunk, ...]  # the most relevant, best first
    total: int
    messages: tuple[str, ...]
    reached: Reached  # YES if any hunk is, and NO only if no hunk can be
    touches_setup: bool  # or dependencies, or may do so in a file that has no hunks
    files: tuple[str, ...] = ()  # the first few that are changed, the product's first


class TiedUpgrade(Struct, frozen=True):
    upgrade: Upgrade
    link: Link  # ON_STACK also where the error names it; IMPORTED by a file that the test loads


class Comparison(Struct, frozen=True):
    """These are the two sides of a failed assertion."""

    expected: str = ""
    actual: str = ""


class MissingKind(StrEnum):
    MODULE = "module"
    NAME = "name"
    ARGUMENT = "argument"
    KEY = "key"


class Missing(Struct, frozen=True):
    """The error says that this name does not exist."""

    kind: MissingKind
    name: str
    ours: bool  # whether its module belongs to the project


class Signal(Struct, frozen=True):
    name: str
    evidence: Quote


class Bundle(Struct, frozen=True):
    failure: Failure
    analysis: Analysis
    frames: tuple[Frame, ...]  # those in the project, innermost first
    raised_in_library: bool
    comparison: Comparison
    missing: Missing | None
    statement: Quote | None  # where the test stopped
    crash: Quote | None  # the innermost line of product code on the stack
    test: Snippet | None
    helpers: tuple[Snippet, ...]
    product: tuple[Snippet, ...]  # nearest first
    neighbours: tuple[Snippet, ...]  # earlier tests, marked where they write what this one reads
    diff: Diff | None
    unfollowed: tuple[str, ...] = ()  # files and imports that leave the reach unknown
    misfits_library: bool = False  # the error is about the interface of code that is not ours
    upgrades: tuple[TiedUpgrade, ...] = ()
    findings: Findings | None = None
    ignored_file: IgnoredFile | None = None
    # The rest is for whoever mends it, and the rules do not read it.
    focus: tuple[Listing, ...] = ()  # the likeliest to need mending first
    siblings: tuple[Sibling, ...] = ()
    test_hunks: tuple[Hunk, ...] = ()  # of the change, those of the test's own file first
    versions: tuple[str, ...] = ()  # of the language

    @property
    def culprits(self) -> tuple[Culprit, ...]:
        return self.findings.proof.culprits if self.findings else ()

    @property
    def leads(self) -> tuple[Culprit, ...]:
        return self.findings.proof.leads if self.findings else ()

    @property
    def ranked(self) -> tuple[RankedLine, ...]:
        return self.findings.proof.ranked if self.findings else ()

    @property
    def hunks(self) -> tuple[RankedHunk, ...]:
        """Returns the hunks that could be to blame. A failure older than the change has none."""
        precedent = self.analysis.precedent
        older = precedent.course in (Course.RED, Course.RED_AT_BASE) and precedent.same_values
        if self.findings and self.findings.mine is not None:
            older = not self.findings.mine
        return self.diff.hunks if self.diff and not older else ()
