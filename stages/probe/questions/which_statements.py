"""Which statements of a long hunk? They are undone by halves, as the hunks were."""

from collections.abc import Sequence

from ..case import Case
from ..contrast import RUNS
from ..hunk_dependencies import HunkDependencies
from ..hunks import Hunk
from ..interventions import UndoHunks
from ..lines.statements import joined, statements
from ..minimise import locate
from ..outcomes import Outcome

_LONG = 8  # lines
_MOST_RUNS = 8


def narrowed(case: Case, hunks: Sequence[Hunk]) -> list[Hunk]:
    """The test passes with `hunks` undone, and also with the result. That is yet to be proved."""
    found = list(hunks)
    last_run = len(case.experiments.log) + _MOST_RUNS
    for number, hunk in enumerate(hunks):
        if hunk.lines and len(hunk.lines) >= _LONG:
            others = [*found[:number], *found[number + 1 :]]
            found[number] = _narrowest(case, hunk, others, last_run)
    return found


def _narrowest(case: Case, hunk: Hunk, others: Sequence[Hunk], last_run: int) -> Hunk:
    parts, parser = statements(hunk), HunkDependencies(())
    edited = [each for each in parts if each.removed.split() != each.added.split()]
    passing = [hunk]

    def undo(group: Sequence[Hunk]) -> Outcome | None:
        if len(case.experiments.log) >= last_run or not case.experiments.budget.affords(RUNS + 2):
            return None
        part = joined(parts[parts.index(group[0]) : parts.index(group[-1]) + 1])
        if not parser.parse_without([part, *others]):
            return Outcome.OTHER_ERROR
        outcome = case.quick_outcome("which statements?", UndoHunks.of([part, *others]))
        if outcome is Outcome.PASSED:
            passing.append(part)
        return outcome

    locate(edited, lambda _: 1, lambda _: None, undo)
    return min(passing, key=lambda each: len(each.lines or ()))
