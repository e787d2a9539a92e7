"""Does the default branch's fault hide one of the change's own, in the same test?

The base fails alike in that case, so only a run with the default branch's hunks undone can tell.
"""

from collections.abc import Sequence

from ....sandbox.conditions import Interventions
from ..case import Case
from ..contrast import contrast
from ..experiments import Request, Subject
from ..hunks import Hunk
from .commits import Mainline


def ask(
    case: Case,
    subjects: Sequence[Subject],
    main: Mainline,
    hunks: Sequence[Hunk],
    base: Interventions,
) -> dict[Subject, bool]:
    """Returns the tests that the change breaks too, each with whether that was proved in time."""
    with_change, without = main.undoing(hunks, ()), main.undoing(hunks, base)
    if with_change is None or without is None:
        return {}
    failing, passing = (*case.failing, *with_change), (*case.failing, *without)
    run = case.experiments.run(Request("does the change break it too?", tuple(subjects), failing))
    if not (red := [each for each in subjects if run.results[each].is_failure_of(each.test)]):
        return {}
    proof = contrast(case.experiments, red, failing=failing, passing=passing)
    return dict.fromkeys(red, False) if proof.was_cut else dict.fromkeys(proof.proved, True)
