"""Does a test that passes alone fail after other tests? After which?"""

from collections.abc import Sequence
from dataclasses import replace

from ....sandbox.conditions import Intervention, Interventions
from ....schemas.run import Status, TestResult
from ..case import REPEATS, Case, Finding
from ..interventions import CollectAll, RunAfter, RunAll
from ..minimise import minimise
from ..outcomes import Outcome, is_whole_run
from .repeats import reproduced


def fails_after_others(case: Case) -> Finding | None:
    if not _passes_alone(case) or is_whole_run(case.test):
        return None
    widest = (RunAfter.of(case.earlier), CollectAll()) if case.earlier else (CollectAll(),)
    run = case.run("does it fail after others?", *widest, watches=bool(case.test.names))
    found = reproduced(case, run)
    if not (found and found.failure and _still_passes_alone(case)):
        return found if found and found.obstacle else None
    setup = _narrowed(replace(case, found=replace(found, setup=())), widest)
    proof = case.contrast(failing=setup)
    if not proof.proved:
        return None
    return replace(found, setup=setup, proofs=(*found.proofs, proof))


def fails_among_all(case: Case) -> Finding | None:
    if not _passes_alone(case) or is_whole_run(case.test) or case.comes_and_goes():
        return None
    if (case.settings.first_run_seconds or 0) > case.experiments.budget.seconds_left:
        return replace(case.found, obstacle="there is no time to run it among all the other tests")
    found = reproduced(case, case.run("does it fail in the whole run?", RunAll()))
    return found if not (found and found.failure) or _still_passes_alone(case) else None


def _passes_alone(case: Case) -> bool:
    if case.test.status is Status.FLAKY:  # It passed on a retry, after the very same tests.
        return False
    outcomes = {case.judge(each) for each in case.runs()}
    return not case.found.failure and outcomes == {Outcome.PASSED}


def _still_passes_alone(case: Case) -> bool:
    """One pass alone and one failure among others may be mere chance."""
    case.repeat("does it still pass alone?", REPEATS)
    return _passes_alone(case)


def _narrowed(case: Case, widest: Interventions) -> Interventions:
    """Returns the least of the suite that it takes to make the test fail."""

    def fails(*setup: Intervention) -> bool | None:
        outcome = case.quick_outcome("after which tests?", *setup)
        return None if outcome is Outcome.OUT_OF_TIME else outcome is Outcome.SAME_ERROR

    if not case.earlier:
        return widest
    loads: Interventions = () if fails(RunAfter.of(case.earlier)) else (CollectAll(),)
    if loads and fails(*loads):
        return loads

    def fails_after(tests: Sequence[TestResult]) -> bool | None:
        return fails(RunAfter.of(tests), *loads)

    return (RunAfter.of(minimise(case.earlier, fails_after)), *loads)
