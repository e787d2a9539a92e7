"""Does the outcome depend on what an earlier run left on this machine?

A rerun in CI starts on a fresh one. A leftover can make a broken test pass, and a cache that the
change filled can make the base fail.
"""

from dataclasses import replace

from ....sandbox.conditions import Intervention
from ..case import Case, Finding
from ..interventions import ClearHome, ReplaceFiles
from ..outcomes import Outcome


def fails_without_home_files(case: Case) -> Finding | None:
    """If it fails alike without the data that it read from the home folder, runs go without."""
    outside = next((each.observation.outside for each in case.runs()), None)
    if not (case.found.failure and outside and outside.home_entries):
        return None
    cleared = ClearHome(outside.home_entries)
    run = case.run("do files in the home folder matter?", cleared)
    if case.judge(run) is not Outcome.SAME_ERROR:
        return None
    return replace(case.found, setup=run.request.interventions)


def fails_without_leftovers(case: Case) -> Finding | None:
    """A test that passed in the copy is tried without whatever the first run may have left."""
    passed = next(iter(case.runs()), None)
    if case.found.failure or not passed:
        return None
    leftovers, outside = case.experiments.sandbox.leftovers(), passed.observation.outside
    read = outside.home_entries if outside and outside.recent_inputs else ()
    removals: list[Intervention] = []
    if leftovers.files:
        removals.append(ReplaceFiles("without what the first run left", leftovers.files))
    if entries := tuple(dict.fromkeys((*leftovers.home_entries, *read))):
        removals.append(ClearHome(entries))
    run = (
        case.run("does it pass only on leftovers?", *removals, watches=True) if removals else passed
    )
    outcome, outside = case.judge(run), run.observation.outside
    if outcome is Outcome.SAME_ERROR and case.contrast(failing=(*removals,)).proved:
        rewritten = next((path for path, earlier in leftovers.files.items() if earlier), "")
        obstacle = rewritten and f"it fails only with `{rewritten}` as it was committed"
        return replace(case.found, failure=run.seen, setup=(*removals,), obstacle=obstacle)
    if outcome is not Outcome.PASSED and not case.comes_and_goes():
        return replace(case.found, doubt="it may pass only on files that the first run left")
    if outside and outside.recent_inputs:
        doubt = f"it reads `{outside.recent_inputs[0]}`, which the first run may have left"
        return replace(case.found, doubt=doubt)
    return None
