"""Tries small edits of the likeliest lines, where coverage leaves too many of them tied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ....plumbing.sanitise import sanitise
from ....sandbox.conditions import Conditions
from ....sandbox.content import Content
from ....schemas.run import Status
from ..case import Case
from ..experiments import Request
from ..outcomes import HUNG, Outcome
from .mutants import Mutant, mutants
from .ranking import Weighed
from .source import Source
from .spectrum import Spectrum

_SHOWN = 3  # lines
_CLEAR = 0.9  # the share of the weight from which the lines that are shown need no more evidence
_MOST_FORKED_RUNS, _MOST_WHOLE_RUNS = 24, 8
_MOST_LINES = 30


@dataclass(frozen=True)
class SmallEdit:
    label: str
    line: Weighed = field(compare=False)  # with the reason that it has if the test passes
    content: Content = field(compare=False)

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, edits={**conditions.edits, self.line.place[0]: self.content})


def mended_line(
    case: Case, lines: Sequence[Weighed], sources: Sequence[Source], spectrum: Spectrum
) -> Weighed | None:
    """Finds a line of which a small edit makes the test pass, and no other test fail.

    Nobody wrote that code, so it never runs unconfined.
    """
    if spectrum.is_shared:
        return _mended_with_another(case)
    weights, budget = [each.weight for each in lines], case.experiments.budget
    if sum(weights[:_SHOWN]) >= sum(weights) * _CLEAR or case.settings.allowances.everything:
        return None
    reserve, partly = budget.seconds_left - case.free_seconds / 2, None
    for tried, edit in enumerate(_edits(lines, sources), 1):
        run = case.quick_run("does a small edit mend it?", edit)
        if case.judge(run) is Outcome.PASSED:
            breaks_others, mends_all = _effects(case, edit, spectrum)
            if mends_all and not breaks_others:
                return edit.line
            partly = partly or (None if breaks_others else edit.line)
        most = _MOST_FORKED_RUNS if run.observation.was_forked else _MOST_WHOLE_RUNS
        if tried >= most or run.seen is HUNG or budget.seconds_left <= reserve:
            break
    return partly


def _edits(lines: Sequence[Weighed], sources: Sequence[Source]) -> Iterator[SmallEdit]:
    """Yields the edits that parse, the likeliest to mend the test first."""
    by_path = {each.path: each for each in sources}
    found: list[tuple[float, Weighed, Mutant]] = []
    for line in lines[:_MOST_LINES]:
        own = [*mutants(by_path[line.place[0]], line.place[1])]
        found += ((line.weight * each.chance / len(own) ** 0.5, line, each) for each in own)
    for _, line, mutant in sorted(found, key=lambda each: -each[0]):
        source = by_path[line.place[0]]
        if content := mutant.applied(source):
            how = sanitise(mutant.described(source))
            label = f"{source.path}:{mutant.line}:{mutant.start + 1} {how}"
            yield SmallEdit(label, line._replace(reason=f"the test passes {how}"), content)


def _effects(case: Case, edit: SmallEdit, spectrum: Spectrum) -> tuple[bool, bool]:
    """Says whether an edit breaks a test that passed, and whether it mends all that failed."""
    if not (others := (*spectrum.passed, *spectrum.failed)):
        return False, True
    request = Request("does that edit suit the others?", others, (edit,), may_fork=True)
    results = case.experiments.run(request).results
    still_pass, now_pass = (
        all(results[each].status is Status.PASSED for each in tests)
        for tests in (spectrum.passed, spectrum.failed)
    )
    return not still_pass, now_pass


def _mended_with_another(case: Case) -> Weighed | None:
    """Finds an edit that was made for another failure, and with which all passed, this one too."""
    for run in case.experiments.log:
        edit = next((e for e in run.request.interventions if isinstance(e, SmallEdit)), None)
        has_run = any(each.test is case.test for each in run.results)
        if edit and has_run and all(e.status is Status.PASSED for e in run.results.values()):
            return edit.line
    return None
