"""Defines the health of a suite on the default branch, as its history tells it.

All text is cleaned and redacted. Each URL is a web address, or empty where none is known.
"""

from datetime import datetime
from enum import Enum, auto

from msgspec import Struct

from .history import Outcome


class Run(Struct, frozen=True, kw_only=True):
    number: int
    commit: str
    attempt: int  # its place among the runs of its build, from 1
    time: datetime | None
    url: str
    commit_url: str
    outcome: Outcome  # the worst of its tests; ABSENT where none ran
    failed: int
    flakes: int  # those of its failures that were flakes

    @property
    def is_green(self) -> bool:
        return self.outcome in (Outcome.PASSED, Outcome.RETRIED)


class FlakeEvidence(Enum):
    """This shows that a test is flaky. The first two are observed, and the last is inferred."""

    PASSED_AT_SAME_COMMIT = auto()
    PASSED_ON_RETRY = auto()
    CAME_AND_WENT = auto()


class Flakes(Struct, frozen=True):
    evidence: tuple[FlakeEvidence, ...]
    builds: int  # that they turned red. A build is a run with its reruns.
    retries: int  # runs in which a retry hid one


class Break(Struct, frozen=True):
    """A break is a series of failures in a row that were not flakes."""

    since: Run
    runs: int
    passed: Run | None  # the last run before it in which the test passed
    changes_url: str  # of the commits between the two


class DistinctError(Struct, frozen=True):
    sample: str
    runs: tuple[Run, ...]  # newest first


class ListedTest(Struct, frozen=True, kw_only=True):
    """This test has failed at some time in the history."""

    id: str
    file: str  # empty where it is not known
    file_url: str
    owners: tuple[str, ...]
    outcomes: str  # one Outcome for each of the runs
    errors: tuple[DistinctError, ...]  # the latest first
    flakes: Flakes | None
    trigger: str  # which completes "It fails with"; empty where none is known
    last_break: Break | None  # unless a flake came after it
    last_ran: Run
    passing_since: Run | None


class Listing(Struct, frozen=True):
    total: int
    tests: tuple[ListedTest, ...]  # the first of them

    @property
    def left_out(self) -> int:
        return self.total - len(self.tests)


class BrokenTogether(Listing, frozen=True):
    """These tests last passed in the same run, and began to fail in the same run."""

    start: Break


class Health(Struct, frozen=True, kw_only=True):
    branch: str
    tests: int
    runs: tuple[Run, ...]  # in the order of their commits
    breaks: tuple[BrokenTogether, ...]  # the oldest first
    flaky: Listing  # by the builds that they turned red
    recovered: Listing  # the latest first
    stopped: Listing  # skipped or gone, before they were seen to recover

    @property
    def broken(self) -> Listing:
        listed = tuple(test for each in self.breaks for test in each.tests)
        return Listing(sum(each.total for each in self.breaks), listed)

    @property
    def green_runs(self) -> int:
        return sum(run.is_green for run in self.runs)
