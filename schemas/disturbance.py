"""Defines how a run is disturbed so that a flaky test fails, and what such a run records."""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    """These are the kinds of disturbance that a runner's hook may support."""

    PAUSE = "pause"
    SEED = "seed"
    CLOCK = "clock"
    ZONE = "zone"
    PATIENCE = "patience"
    WAIT = "wait"


class Pause(Struct, frozen=True, omit_defaults=True):
    """A pause holds whoever reaches a line, before that line runs. All else goes on."""

    path: str  # from the checkout's root
    line: int
    seconds: float
    thread: str = ""  # as a site names it; empty for any
    hit: int = 0  # Only this arrival is held. With 0 all are, up to a limit on the total delay.


class Disturbance(Struct, frozen=True, omit_defaults=True):
    pauses: tuple[Pause, ...] = ()
    seed: int | None = None  # for the language's random generator, before each test
    clock: str = ""  # a local time just before a boundary, which falls between two readings
    zone: str = ""
    patience: int = 1  # It multiplies the sleeps and timeouts that the test's own files ask for.
    wait: Pause | None = None  # It holds the test before a line of its own.
    records: bool = False
    seeks_seed: float = 0  # the seconds for which a hook may go on from `seed` until one fails


class Site(Struct, frozen=True):
    """A site is a line of the project at which a pause would have an effect."""

    path: str
    line: int
    thread: str = "main"  # a label that is the same in each run
    hits: int = 1


class Record(Struct, frozen=True):
    """This is what a hook writes about a run whose disturbance `records`."""

    sites: tuple[Site, ...] = ()  # in the order of their first arrivals
    uses: tuple[str, ...] = ()  # of "random", "clock", "threads" and "tasks", and others
    seed: int | None = None  # that it settled on, if it was to seek one
