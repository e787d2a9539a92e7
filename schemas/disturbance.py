"""Defines how a run is disturbed so that a flaky test fails, and what such a run records."""

from enum import StrEnum

from msgspec import Struct

MAIN = "main"  # the label of the thread or the task that runs the test


class Kind(StrEnum):
    """These are the kinds of disturbance that a runner's hook may support."""

    PAUSE = "pause"
    SEED = "seed"
    CLOCK = "clock"
    ZONE = "zone"
    OVERLAP = "overlap"
    PATIENCE = "patience"
    WAIT = "wait"


class Pause(Struct, frozen=True, omit_defaults=True):
    """A pause holds whoever reaches a line, before that line runs. All else goes on."""

    path: str  # from the checkout's root
    line: int
    seconds: float
    thread: str = ""  # as a site names it; empty for any
    hit: int = 0  # Only this arrival is held. With 0 all are, up to a limit on the total delay.


class Overlap(Struct, frozen=True, omit_defaults=True):
    """The first of two tests runs in another process. One waits at a line for the other."""

    path: str
    line: int
    holds_other: bool = False  # The first test is the one that is held.


class Disturbance(Struct, frozen=True, omit_defaults=True):
    pauses: tuple[Pause, ...] = ()
    seed: int | None = None  # for the language's random generator, before each test
    clock: str = ""  # a local time just before a boundary, which falls between two readings
    zone: str = ""
    overlap: Overlap | None = None
    patience: int = 1  # It multiplies the sleeps and timeouts that the test's own files ask for.
    wait: Pause | None = None  # It holds the test before a line of its own.
    records: bool = False
    seeks_seed: float = 0  # the seconds for which a hook may go on from `seed` until one fails
    repeats: int = 1  # Go runs the test so often, or until it fails.
    detects_races: bool = False  # Go runs it under its race detector.

    @property
    def flags(self) -> list[str]:
        """These are the options with which `whyred provoke` applies it."""
        overlap = self.overlap
        options = (
            *(("--pause", _as_option(each)) for each in self.pauses),
            ("--seed", "" if self.seed is None else str(self.seed)),
            ("--clock", self.clock),
            ("--zone", self.zone),
            (
                "--overlap",
                f"{overlap.path}:{overlap.line}{',first' * overlap.holds_other}" if overlap else "",
            ),
        )
        return [word for option in options if option[1] for word in option]


def is_request(thread: str) -> bool:
    """Says whether a site's label names a browser's request, as `GET /api/cart` does."""
    return " /" in thread


def length_of(seconds: float, gap: str = "") -> str:
    return f"{seconds * 1000:g}{gap}ms" if seconds < 1 else f"{seconds:g}{gap}s"


def _as_option(pause: Pause) -> str:
    hit = f",hit={pause.hit}" if pause.hit else ""
    thread = pause.thread and f",thread={pause.thread}"
    return f"{pause.path}:{pause.line}={length_of(pause.seconds)}{hit}{thread}"


class Surroundings(Struct, frozen=True):
    """These are short hashes of the lines around a pause, by which it is found after an edit."""

    before: str
    rest: str  # from its own line on


class Site(Struct, frozen=True):
    """A site is a line of the project at which a pause would have an effect."""

    path: str
    line: int
    thread: str = MAIN  # a label that is the same in each run
    hits: int = 1


class Record(Struct, frozen=True):
    """This is what a hook writes about a run whose disturbance `records`."""

    sites: tuple[Site, ...] = ()  # in the order of their first arrivals
    uses: tuple[str, ...] = ()  # of "random", "clock", "threads" and "tasks", and others
    seed: int | None = None  # that it settled on, if it was to seek one
    resources: dict[
        str, dict[str, bool]
    ] = {}  # each test's files and ports; True if it changes one
