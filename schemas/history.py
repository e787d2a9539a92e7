"""Defines `history.json`. Users store it, so a new required field needs a new version."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from .disturbance import Disturbance, Surroundings

HISTORY_VERSION = 1


class Outcome(StrEnum):
    PASSED = "P"
    FAILED = "F"
    RETRIED = "R"
    SKIPPED = "S"
    ABSENT = "-"


class RunKey(Struct, frozen=True):
    id: str  # the CI's run id, else a hash of the reports
    attempt: int = 1
    commit: str = ""


class PastRun(Struct, frozen=True, omit_defaults=True):
    key: RunKey
    number: int  # counts up, and stays when older runs are dropped
    pace: float = 0.0  # the typical seconds of a passing test
    timed: int = 0  # how many tests the pace stands on
    versions: dict[str, str] = {}  # of the installed packages
    reports: tuple[str, ...] = ()  # the marks of those with failures
    url: str = ""  # of its page at the forge
    time: datetime | None = None  # when whyred read its results


class StoredTrigger(Struct, frozen=True, omit_defaults=True):
    """This made a flaky test fail on demand, with the error that holds it."""

    description: str = ""  # which completes "It fails with"
    disturbance: Disturbance | None = None
    surroundings: tuple[Surroundings, ...] = ()  # of each pause
    hash_seed: int | None = None
    time: datetime | None = None  # when it last worked


class PastError(Struct, frozen=True, omit_defaults=True):
    signature: str
    site: str
    sample: str
    runs: tuple[int, ...]  # by number
    file: str = ""  # the test's, which its id may not name
    is_rough: bool = False  # release 57c193a read it, so its sample may not be the error itself
    trigger: StoredTrigger | None = None


class History(Struct, frozen=True):
    version: int
    runs: list[PastRun]  # oldest first
    tests: dict[str, str]  # one Outcome a run, ending with the newest; leading absences left out
    errors: dict[str, list[PastError]]
