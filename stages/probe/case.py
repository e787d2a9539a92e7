"""One failure under investigation, and what has been found out about it so far."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...sandbox.conditions import Intervention, Interventions
from ...sandbox.settings import ProbeSettings
from ...schemas.bundle import Bundle
from ...schemas.history import StoredTrigger
from ...schemas.proof import Count, Package, RankedLine, Trigger
from ...schemas.run import Status, TestResult
from .contrast import RUNS, RUNS_FOR_A_FLAKE, Contrast, contrast
from .experiments import Experiments, Request, Run, Subject
from .hunks import CutChange, File, Hunk, NoChange
from .interventions import UndoHunks
from .outcomes import Outcome, Seen
from .packages import Packages

REPEATS = 3  # failures in a row, from which a test is said to fail every time


class Control(NamedTuple):
    """A run in which a test that the base acquits must have a certain outcome."""

    interventions: Interventions
    outcome: Outcome


class Provocation(NamedTuple):
    """What makes a flaky test fail every time."""

    interventions: Interventions
    trigger: Trigger  # as the report names it, without the counts


@dataclass(frozen=True)
class Finding:
    """All that the questions have found out. Each question adds to it."""

    failure: Seen | None = None  # as the sandbox reproduced it
    setup: Interventions = ()  # under which the test fails as it did in the first run
    provocation: Provocation | None = None
    proofs: tuple[Contrast, ...] = ()
    mine: bool | None = None
    culprits: Sequence[Hunk] = ()  # It passes with these undone. The likeliest is first.
    leads: Sequence[Hunk] = ()  # likewise, where there was no time to prove it
    ranked: Sequence[RankedLine] = ()  # the changed lines that are likeliest to hold the slip
    commit: str = ""  # of the branch, back to which those were undone, if not to the base
    packages: tuple[Package, ...] = ()  # with which put back it is proved to pass
    harmless_bumps: int = 0  # the other packages that the change moves
    base_packages: Interventions = ()  # that put the base's in place, once they were asked for
    unfetched: str = ""  # why earlier versions of packages could not all be tried
    race_report: str = ""  # that a race detector printed in an experiment
    fails_at_base: bool = False  # with the same error, whether or not that acquits the change
    base_rate: Count | None = None  # of a flake that has no trigger
    controls: tuple[Control, ...] = ()  # on which an acquittal rests
    unloaded: Sequence[File] = ()  # changed files that no control showed the test to load
    doubt: str = ""  # why its passing in the copy would not mean that a rerun passes
    obstacle: str = ""  # why no more can be found out


@dataclass(frozen=True)
class Case:
    subject: Subject
    bundle: Bundle
    earlier: Sequence[TestResult]  # the tests that ran before it in its process, in their order
    change: Callable[[], CutChange | NoChange]  # Cutting takes time, and not every case needs it.
    settings: ProbeSettings
    experiments: Experiments
    found: Finding = field(default_factory=Finding)
    beside: Sequence[TestResult] = ()  # the tests that other workers may have run meanwhile
    of_the_run: Sequence[TestResult] = ()  # all the tests in its report
    waiting: int = 0  # the causes that have yet to be studied
    stored_trigger: StoredTrigger | None = None  # from the history
    packages: Callable[[], Packages] = Packages

    @property
    def free_seconds(self) -> float:
        """The time for a flake, which leaves enough to prove the causes that are waiting."""
        return self.experiments.budget.seconds_beyond(self.waiting)

    @property
    def test(self) -> TestResult:
        return self.subject.test

    @property
    def failing(self) -> Interventions:
        """The interventions under which it is known to fail. Every further run has them."""
        provocation = self.found.provocation
        return (*self.found.setup, *(provocation.interventions if provocation else ()))

    @property
    def is_steady(self) -> bool:
        """Whether it was reproduced, and no conditions that include those gave both outcomes."""
        return self.found.failure is not None and not self.comes_and_goes(self.failing)

    @property
    def ran(self) -> Mapping[str, Sequence[str]]:
        """The files, and where known the functions, that it ran when it was last watched."""
        watched = (each for each in reversed(self.own_runs()) if each.request.watches)
        return next((each.observation.ran for each in watched), dict[str, Sequence[str]]())

    def base_of(self, change: CutChange) -> UndoHunks:
        """Undoes the whole change, and puts the base's packages back if they were asked for."""
        return UndoHunks.all_of(change.hunks, self.found.base_packages)

    def run(self, purpose: str, *more: Intervention, watches: bool = False) -> Run:
        return self.experiments.run(self.request(purpose, *more, watches=watches))

    def quick_run(self, purpose: str, *more: Intervention) -> Run:
        return self.experiments.run(replace(self.request(purpose, *more), may_fork=True))

    def request(self, purpose: str, *more: Intervention, watches: bool = False) -> Request:
        return Request(purpose, (self.subject,), (*self.failing, *more), watches)

    def outcome(self, purpose: str, *more: Intervention) -> Outcome:
        """Returns its outcome under these further interventions. It runs only if it has not yet."""
        return self._outcome(self.request(purpose, *more))

    def quick_outcome(self, purpose: str, *more: Intervention) -> Outcome:
        """Likewise, from a forked run where there can be one. That will do for a search."""
        return self._outcome(replace(self.request(purpose, *more), may_fork=True))

    def runs(self, *more: Intervention) -> list[Run]:
        return self.experiments.runs_of(self.subject, (*self.failing, *more))

    def own_runs(self) -> list[Run]:
        return [
            each for each in self.experiments.evidence if each.request.subjects == (self.subject,)
        ]

    def judge(self, run: Run) -> Outcome:
        """Where the failure's values are the same each time, other values make it another error."""
        seen, failure = run.results[self.subject], self.found.failure
        if run.was_cut:
            return Outcome.OUT_OF_TIME
        if seen.status is not Status.FAILED:
            return Outcome.PASSED if seen.status else Outcome.DID_NOT_RUN
        if failure is None:
            return Outcome.SAME_ERROR if seen.is_failure_of(self.test) else Outcome.OTHER_ERROR
        outcome = seen.against(failure)
        has_steady_values = failure.repeats_exactly(self.test) and not failure.is_unfinished
        if outcome is Outcome.SAME_ERROR and has_steady_values:
            return outcome if seen.repeats_exactly(self.test) else Outcome.OTHER_ERROR
        return outcome

    def repeat(self, purpose: str, times: int) -> None:
        """Runs it with nothing changed until it has run so often, or has shown both outcomes."""
        missing = times - len(self.runs())
        for _ in self.experiments.run_each([self.request(purpose)] * missing):
            if self.comes_and_goes(self.failing):
                return

    def comes_and_goes(self, under: Interventions = ()) -> bool:
        """Whether it both passed and failed in like runs, among those with these interventions."""
        statuses: dict[Interventions, set[Status | None]] = {}
        for run in self.own_runs():
            if run.request.interventions[: len(under)] == under:
                statuses.setdefault(run.request.interventions, set()).add(run.seen.status)
        return any({Status.PASSED, Status.FAILED} <= each for each in statuses.values())

    def is_misled_by_forks(self) -> bool:
        """Whether forked runs and whole runs of the same conditions had no outcome in common."""
        outcomes: dict[tuple[Interventions, bool], set[Outcome]] = {}
        for run in (each for each in self.own_runs() if not each.was_cut):
            kind = run.request.interventions, run.observation.was_forked
            outcomes.setdefault(kind, set()).add(self.judge(run))
        return any(
            was_forked and seen.isdisjoint(outcomes.get((interventions, False), seen))
            for (interventions, was_forked), seen in outcomes.items()
        )

    def contrast(self, *, failing: Interventions = (), passing: Interventions = ()) -> Contrast:
        """Contrasts two sets of further interventions."""
        return contrast(
            self.experiments,
            [self.subject],
            failing=(*self.failing, *failing),
            passing=(*self.failing, *passing),
            runs=RUNS_FOR_A_FLAKE if self.comes_and_goes(self.failing) else RUNS,
        )

    def _outcome(self, request: Request) -> Outcome:
        earlier = (
            each
            for each in self.own_runs()
            if each.request.interventions == request.interventions
            and (request.may_fork or not each.observation.was_forked)
            and not each.was_cut
        )
        return self.judge(next(earlier, None) or self.experiments.run(request))


Question = Callable[[Case], Finding | None]
