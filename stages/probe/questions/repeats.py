"""Does it fail again, and how often?"""

from dataclasses import replace

from ....plumbing.sanitise import sanitise
from ....plumbing.text import shorten
from ..case import REPEATS, Case, Finding
from ..experiments import Run
from ..outcomes import Outcome, is_whole_run

_RUNS_OF_A_FLAKE = 6


def fails_alone(case: Case) -> Finding | None:
    run = case.run("does it fail alone?", watches=bool(case.test.names))
    if run.was_cut:
        return None
    if run.seen.result and run.seen.result.is_unbuilt and case.settings.setup:
        said = shorten(sanitise(run.seen.result.error.message).strip().partition("\n")[0], 150)
        return replace(case.found, obstacle=f"`--probe-setup` failed in the copy: `{said}`")
    if not run.observation.was_steered and not is_whole_run(case.test):
        said = f" (`{shorten(run.seen.sample, 120)}`)" if run.seen.sample else ""
        obstacle = f"the command started no runner that whyred can steer{said}"
        return replace(case.found, obstacle=obstacle)
    if case.judge(run) is Outcome.PASSED:
        return replace(case.found, doubt=_doubt_about_pass(case, run))
    return reproduced(case, run)


def how_often(case: Case) -> None:
    """Runs a test that has passed a few more times, so that the proof has a rate to show."""
    if case.found.provocation or case.found.mine is not None:
        return
    if is_whole_run(case.test) and not case.found.failure:  # Each pass runs the later steps.
        return
    wanted = _RUNS_OF_A_FLAKE if case.comes_and_goes() else REPEATS + (not case.found.failure)
    while len(case.runs()) < wanted and case.experiments.budget.affords(2):
        case.run("how often does it fail?")


def reproduced(case: Case, run: Run) -> Finding | None:
    """Reads a run in which the test did not pass: as its failure, or as an obstacle."""
    match case.judge(run):
        case Outcome.SAME_ERROR:
            return replace(case.found, failure=run.seen, setup=run.request.interventions)
        case Outcome.DID_NOT_RUN:
            return replace(case.found, obstacle="the command did not run this test in the sandbox")
        case Outcome.OTHER_ERROR:
            left_out = case.experiments.sandbox.left_out
            copy = f"the sandbox, which lacks `{left_out[0]}`" if left_out else "the sandbox"
            obstacle = f"it fails with another error in {copy}: `{shorten(run.seen.sample, 150)}`"
            return replace(case.found, obstacle=obstacle)
        case _:
            return None


def _doubt_about_pass(case: Case, run: Run) -> str:
    """Says how this run differed from the first, if that may be why it passed."""
    outside = run.observation.outside
    if is_whole_run(case.test):
        return "the copy installs nothing, and skips the checks that come with installing"
    if outside and (refused := [each for each in outside.needs if _is_input(each, run)]):
        return f"the sandbox kept it from `{refused[0]}`"
    return ""


def _is_input(need: str, run: Run) -> bool:
    outside = run.observation.outside
    return bool(outside) and any(each.startswith(need) for each in outside.inputs)
