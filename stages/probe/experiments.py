"""Runs tests under interventions, within one budget of time, and logs every run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from ...sandbox.conditions import Conditions, Interventions, conditions_of
from ...sandbox.content import text_of
from ...sandbox.protocol import Observation, Sandbox, Trial
from ...schemas.disturbance import Disturbance
from ...schemas.run import Status, TestResult
from .outcomes import HUNG, NOT_RUN, Seen, is_whole_run, results_of, seen_in
from .time_budget import TimeBudget

_SLACK = 5  # seconds, beyond three times the longest run, after which a run is taken to hang


@dataclass(frozen=True, eq=False)
class Subject:
    """A failure under experiment. Its test has the names that the runner gave it, unredacted."""

    id: str
    test: TestResult


@dataclass(frozen=True)
class Request:
    """A run that a question asks for. The last three fields are those of a `Trial`."""

    purpose: str
    subjects: tuple[Subject, ...]
    interventions: Interventions = ()
    watches: bool = False
    is_audited: bool = False
    may_fork: bool = False


@dataclass(frozen=True)
class Run:
    request: Request
    observation: Observation
    results: Mapping[Subject, Seen]
    was_cut: bool = False  # The time ran out before or during it.

    @property
    def seen(self) -> Seen:
        """What its first subject did."""
        return self.results[self.request.subjects[0]]

    def seconds_of(self, subject: Subject) -> float:
        """Returns how long the test itself took, as its runner measured it."""
        own = results_of(subject.test, self.observation.results)
        return max((each.seconds for each in own), default=0)

    @property
    def label(self) -> str:
        return ", ".join(each.label for each in self.request.interventions) or "with the change"


class Experiments:
    def __init__(
        self,
        sandbox: Sandbox,
        budget: TimeBudget,
        progress: Callable[[str], None] = lambda _: None,
        random: Random | None = None,
    ) -> None:
        self.sandbox, self.budget, self._progress = sandbox, budget, progress
        self.random = random or Random()
        self.log: list[Run] = []
        self.trusts_forks = True

    @property
    def evidence(self) -> list[Run]:
        """The runs that count. Forked runs cease to, once one of them has misled."""
        return [each for each in self.log if self.trusts_forks or not each.observation.was_forked]

    def run(self, request: Request) -> Run:
        return next(self.run_each([request]))

    def run_each(self, requests: Sequence[Request]) -> Iterator[Run]:
        """Runs them in order, several at once where the sandbox can. The caller may stop early."""
        while requests:
            width = self.sandbox.width
            yield from self._run_together(requests[:width])
            requests = requests[width:]

    def runs_of(self, subject: Subject, interventions: Interventions) -> list[Run]:
        """Returns its runs under just these interventions. Runs in a group are a last resort."""
        alike = [
            run
            for run in self.evidence
            if run.request.interventions == interventions and subject in run.results
        ]
        alone = [run for run in alike if len(run.results) == 1]
        return [run for run in alone or alike if not run.was_cut]

    def _run_together(self, requests: Sequence[Request]) -> list[Run]:
        if self.budget.is_spent:
            return [_not_run(each, was_cut=True) for each in requests]
        trials = {n: trial for n, each in enumerate(requests) if (trial := self._trial(each))}
        for request in (requests[n] for n in trials):
            title, label = request.subjects[0].test.title, _not_run(request).label
            self._progress(f"{title}: {request.purpose} ({label})")
        try:
            observations = self.sandbox.run([*trials.values()], self.budget.seconds_left)
        except KeyboardInterrupt:  # What was shown so far is still reported.
            self.budget.interrupt()
            return [_not_run(each, was_cut=True) for each in requests]
        took = max((each.waited + each.seconds for each in observations), default=0)
        self.budget.spend(took, runs=len(observations))
        observed = dict(zip(trials, observations, strict=True))
        runs = {n: self._read(requests[n], trials[n].conditions, observed[n]) for n in trials}
        self.log += runs.values()
        return [runs.get(n) or _not_run(each) for n, each in enumerate(requests)]

    def _trial(self, request: Request) -> Trial | None:
        """Returns None where the tests' files are removed, so that a run would be pointless."""
        tests = [each.test for each in request.subjects]
        conditions = conditions_of(request.interventions)
        if all(conditions.edits.get(test.file, ()) is None for test in tests):
            return None
        if is_whole_run(tests[0]):
            conditions = replace(conditions, runs_all=True)
        seconds, may_fork = self._patience(request), request.may_fork and self.trusts_forks
        return Trial(tests, conditions, seconds, request.watches, request.is_audited, may_fork)

    def _patience(self, request: Request) -> float:
        """Failing takes longer than passing, so only a red run tells how long is too long."""
        hangs, extent = request.subjects[0].test.is_unfinished, _extent(request.interventions)
        disturbance = conditions_of(request.interventions).disturbance
        is_disturbed = disturbance != Disturbance()  # A pause may well bring about a deadlock.
        took = [
            run.observation.seconds
            for run in self.log
            if run.request.subjects == request.subjects
            and run.observation.status is not None
            and not run.observation.was_forked
            and (hangs or is_disturbed or run.seen.status is Status.FAILED)
            and _extent(run.request.interventions) >= extent
        ]
        if took:
            delay = _delay(disturbance, request.subjects[0].test) if is_disturbed else 0
            return 3 * max(took) + _SLACK + delay
        return self.budget.seconds_left / (4 if hangs else 1)

    def _read(self, request: Request, conditions: Conditions, observation: Observation) -> Run:
        def line(path: str, number: int) -> str:
            is_edited = path in conditions.edits
            content = conditions.edits[path] if is_edited else self.sandbox.read(path)
            return "".join(text_of(content).split("\n")[number - 1 : number]).strip()

        if observation.status is None:
            was_cut = self.budget.is_spent
            results = dict.fromkeys(request.subjects, NOT_RUN if was_cut else HUNG)
            return Run(request, observation, results, was_cut)
        if conditions.packages and not (observation.status or observation.was_steered):
            # A runner that is too old to be steered has run the whole command, and that passed.
            return Run(request, observation, dict.fromkeys(request.subjects, Seen(Status.PASSED)))
        status, all_results = observation.status, observation.results
        results = {each: seen_in(all_results, each.test, status, line) for each in request.subjects}
        if conditions.disturbance.seed is not None:
            results = {each: seen._replace(is_seeded=True) for each, seen in results.items()}
        return Run(request, observation, results)


def _delay(disturbance: Disturbance, test: TestResult) -> float:
    """Returns the seconds that a disturbance may add to a run which does not hang."""
    pauses = (*disturbance.pauses, *filter(None, [disturbance.wait]))
    failing = 0 if test.is_unfinished else test.seconds * max(disturbance.patience, 2)
    return sum(4 * each.seconds for each in pauses) + disturbance.seeks_seed + failing


def _not_run(request: Request, *, was_cut: bool = False) -> Run:
    return Run(request, Observation(), dict.fromkeys(request.subjects, NOT_RUN), was_cut)


@lru_cache(64)
def _extent(interventions: Interventions) -> tuple[bool, bool, int, bool]:
    """Orders runs by how much of the suite they take in. A race detector must first be built."""
    conditions = conditions_of(interventions)
    detects_races = conditions.disturbance.detects_races
    return detects_races, conditions.runs_all, len(conditions.earlier), conditions.collects_all
