"""One failed test under experiment, and how it has done with the change."""

from dataclasses import replace
from itertools import count

from ...schemas.run import Status, TestResult
from .bench import Bench, Version
from .outcomes import Outcome, Seen
from .permit import Stop
from .rig import Setup

REPEATS = 3
HEAD = Version()


class Flaky(Exception):
    """The test passed where it had failed, so no other run's pass proves anything."""


class Subject:
    def __init__(self, bench: Bench, test: TestResult) -> None:
        self.bench, self.test = bench, test
        self.setup = Setup()  # the smallest that is known to make it fail
        self.heads: list[tuple[int, Seen]] = []  # its runs with the change, by their hash seeds
        self.failure: Seen | None = None
        self.latest = Seen(None)
        self.is_seed_pinned = False
        self._seeds = count(2)

    def run(self, purpose: str, version: Version, setup: Setup | None = None) -> Seen:
        self.latest = self.bench.run(purpose, [self.test], version, setup or self.setup)[0]
        return self.latest

    def outcome(self, purpose: str, version: Version, setup: Setup | None = None) -> Outcome:
        """Where the failure's values are steady, other values make it another error."""
        assert self.failure
        seen = self.run(purpose, version, setup)
        outcome = seen.against(self.failure)
        is_steady = self.failure.repeats_exactly(self.test) and not self.failure.is_unfinished
        is_other = (
            outcome is Outcome.SAME_ERROR and is_steady and not seen.repeats_exactly(self.test)
        )
        return Outcome.OTHER_ERROR if is_other else outcome

    def with_new_seed(self, setup: Setup | None = None) -> Setup:
        return replace(setup or self.setup, hash_seed=next(self._seeds))

    def fresh_setup(self) -> Setup:
        return self.setup if self.is_seed_pinned else self.with_new_seed()

    def repeat(self, purpose: str) -> None:
        setup = self.fresh_setup()
        seen = self.run(purpose, HEAD, setup)
        if seen.status is None:
            raise Stop("the command did not run this test again in the copy")
        if not self.is_seed_pinned:  # Runs under a chosen seed say nothing of how often it fails.
            self.heads.append((setup.hash_seed, seen))
        if seen.status is Status.PASSED:
            raise Flaky

    def repeat_enough(self) -> None:
        for _ in range(REPEATS - len(self.heads)):
            self.repeat("does it repeat?")
