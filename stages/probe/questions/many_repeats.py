"""What makes a compiled test flake? It runs many times in a row, and under a race detector.

No hook can pause a compiled program at a line, but one process can run a test a thousand times.
"""

from dataclasses import dataclass, replace

from msgspec import structs

from ....ecosystems.runners import runner_named
from ....sandbox.conditions import Conditions
from ....schemas.proof import Trigger
from ..case import Case, Finding, Provocation
from ..contrast import contrast
from ..experiments import Subject

_SECONDS = 2  # that the repeats of one run should take
_FEWEST_REPEATS, _MOST_REPEATS = 5, 1000
_MARGIN = 10  # times the repeats that one failure took, so that another is all but certain


@dataclass(frozen=True)
class Repeat:
    times: int
    detects_races: bool = False

    @property
    def label(self) -> str:
        return f"-race -count={self.times}" if self.detects_races else f"-count={self.times}"

    def apply(self, conditions: Conditions) -> Conditions:
        disturbance = structs.replace(
            conditions.disturbance, repeats=self.times, detects_races=self.detects_races
        )
        return replace(conditions, disturbance=disturbance)

    def provocation(self, kind: str, description: str) -> Provocation:
        disturbance = self.apply(Conditions()).disturbance
        return Provocation((self,), Trigger(kind, description, disturbance=disturbance))


def fails_when_repeated(case: Case) -> Finding | None:
    """Looks for a number of repeats among which the test's error always comes back."""
    if not _can_repeat(case) or case.is_steady:
        return None
    repeat = Repeat(_affordable_repeats(case))
    run = case.run("does it fail among many repeats?", repeat)
    if not run.seen.result or not run.seen.has_error_of(case.test):
        return None
    repeat = Repeat(max(repeat.times, _MARGIN * run.seen.result.attempts))
    proof = case.contrast(failing=(repeat,))
    if not proof.proved:
        return None
    return replace(
        case.found,
        failure=run.seen,
        provocation=repeat.provocation("count", f"up to {repeat.times:,} runs in a row"),
        proofs=(*case.found.proofs, proof),
    )


def has_data_race(case: Case) -> Finding | None:
    """Asks the race detector, which names both sides of a race even in a run that ends well."""
    is_flaky = case.found.provocation or not case.is_steady
    runner = runner_named(case.test.runner)
    if not _can_repeat(case) or not is_flaky or not runner.may_hide_a_race(case.test.error):
        return None
    detect = Repeat(max(_FEWEST_REPEATS, _affordable_repeats(case) // 10), detects_races=True)
    run = case.run("does the race detector see a race?", detect)
    if run.observation.status and not any(each.names for each in run.observation.results):
        return replace(case.found, obstacle=runner.no_race_detector)
    raced = run.seen.result
    if not raced or not runner.reports_a_race(raced.error):
        return None
    found = replace(case.found, race_report=raced.error.stack)
    if found.provocation:
        return found
    subjects = [case.subject, Subject(case.subject.id, raced)]  # Its error is now the race.
    proof = contrast(
        case.experiments, subjects, failing=(*case.failing, detect), passing=case.failing
    )
    if not proof.proved:
        return found
    provocation = detect.provocation("race", "the race detector")
    return replace(found, provocation=provocation, proofs=(*found.proofs, proof))


def _can_repeat(case: Case) -> bool:
    test = case.test
    return runner_named(test.runner).can_repeat and bool(test.names) and not test.is_unfinished


def _affordable_repeats(case: Case) -> int:
    results = (result for run in case.own_runs() for result in run.observation.results)
    seconds = min((e.seconds for e in results if e.id == case.test.id), default=case.test.seconds)
    return max(_FEWEST_REPEATS, int(_SECONDS / max(seconds, _SECONDS / _MOST_REPEATS)))
