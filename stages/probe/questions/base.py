"""Does it fail at the base too, and does that acquit the change?

The same error at the base acquits only if the base's code is what ran. So nothing that the change
may have built, installed, cached or started can have had a part in it.
"""

from collections.abc import Sequence
from dataclasses import replace

from ....schemas.run import Status
from ..acquittal.build_inputs import BuildInputs
from ..acquittal.controls import with_controls
from ..case import REPEATS, Case, Finding
from ..experiments import Run
from ..hunks import CutChange, NoChange
from ..interventions import UndoHunks
from ..outcomes import HUNG, Outcome, Seen, is_whole_run
from ..suspicion import is_new_test

_ALIKE = "it fails alike with the change undone, but"


def ask(case: Case) -> Finding | None:
    if not case.is_steady or case.found.mine is not None:
        return None
    if isinstance(change := case.change(), NoChange):
        return None
    packages = case.packages().at_base.interventions
    case = replace(case, found=replace(case.found, base_packages=packages))
    base = case.base_of(change)
    at_base = case.outcome("is it the change's?", base)
    case.repeat("does it repeat?", REPEATS)
    if not case.is_steady or at_base is Outcome.OUT_OF_TIME:
        return None
    if at_base is Outcome.PASSED:
        return replace(case.found, obstacle="with the change undone, its outcome is not steady")
    if at_base is not Outcome.SAME_ERROR:
        there = "lacks this test" if at_base is Outcome.DID_NOT_RUN else "gives another error"
        mine = is_new_test(change.hunks, case.bundle) or None
        obstacle = f"it failed whichever hunks were undone, and the base {there}"
        return replace(case.found, mine=mine, obstacle=obstacle)
    found = _acquittal(replace(case, found=replace(case.found, fails_at_base=True)), change, base)
    if found.mine is None and case.experiments.budget.is_spent:
        return replace(found, obstacle="")
    return found


def has_same_values(base: Seen, heads: Sequence[Seen]) -> bool:
    """Whether it has the very values of the change's failure, unless those vary by themselves."""
    said = {(each.sample, each.values) for each in heads}
    return len(said) > 1 or (base.sample, base.values) in said


def outside_influence(run: Run, *, can_pass: bool = False) -> str:
    """Says what beyond the copy may have made this run fail, or nothing if nothing can have.

    If the test can pass in the sandbox, it does not need what the sandbox refuses.
    """
    if (outside := run.observation.outside) is None:
        return "this system can't show whether it used a server or a cache of the change's"
    if inputs := [each for each in outside.inputs if not (can_pass and each in outside.needs)]:
        return f"it uses `{inputs[0]}`, which may hold the change's code or its results"
    return ""


def _acquittal(case: Case, change: CutChange, base: UndoHunks) -> Finding:
    def unless(why: str) -> Finding:
        return replace(case.found, obstacle=why)

    if (is_whole_run(case.test) or case.found.failure is HUNG) and not case.found.packages:
        return unless(f"{_ALIKE} no single test failed, so the two failures can't be compared")
    again = case.experiments.run(replace(case.request("confirming", base), is_audited=True))
    if again.seen.status is Status.PASSED:
        return unless("it comes and goes with the change undone")
    heads = [each.seen for each in case.runs()]
    if case.judge(again) is not Outcome.SAME_ERROR or not has_same_values(again.seen, heads):
        return unless("it fails with the change undone too, but with other values")
    inputs = BuildInputs(change, [case.test], again, case.packages().at_base.restored)
    if path := inputs.first_that_matters():
        return unless(
            f"{_ALIKE} the change touches `{path}`, whose effect an experiment can't undo"
        )
    if influence := outside_influence(again, can_pass=bool(case.found.packages)):
        return unless(f"{_ALIKE} {influence}")
    found = with_controls(case, base, inputs)
    return unless(f"{_ALIKE} {found.obstacle}") if found.obstacle else found
