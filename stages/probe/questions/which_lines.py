"""Which lines may hold the slip, where undoing can't tell? They are ranked, and never proved."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....ecosystems.languages import language_of
from ....ecosystems.roles import role_of
from ....plumbing.sanitise import sanitise
from ....schemas.change import Role
from ....schemas.proof import RankedLine
from ....schemas.run import Status
from ..case import Case, Finding
from ..experiments import Request
from ..hunk_dependencies import with_callees
from ..hunks import CutChange, File, Hunk, NoChange
from ..interventions import ReplaceFiles
from ..lines.mutants import Mutant, mutants
from ..lines.ranking import Weighed, rank
from ..lines.source import Source
from ..lines.spectrum import Spectrum, record
from ..outcomes import HUNG, Outcome, is_whole_run

_SHOWN, _KEPT = 3, 10  # lines
_MOST_FILES, _LARGEST_FILE = 60, 300_000
_CLEAR = 0.9  # the share of the weight from which the lines that are shown need no more evidence
_MOST_FORKED_MUTANTS, _MOST_WHOLE_MUTANTS = 24, 8
_MOST_MUTATED_LINES = 30


def ask(case: Case) -> Finding | None:
    found = case.found
    if not case.is_steady or found.mine is False or found.fails_at_base or found.provocation:
        return None
    if is_whole_run(case.test) or isinstance(change := case.change(), NoChange):
        return None
    if not (changed := _changed_lines(_suspects(case, change), change)):
        return None
    tests = {each.file.path for each in change.hunks if role_of(each.file.path) is Role.TEST}
    can_run = case.experiments.budget.affords(2) and not case.test.is_unfinished
    spectrum = record(case, (each.path for each in changed), tests) if can_run else Spectrum()
    lines = rank(changed, spectrum, case.bundle)
    if can_run and (mended := _mended(case, lines, [*changed], spectrum)):
        lines = [mended, *(each for each in lines if each.place != mended.place)]
    ranked = [RankedLine(*each.place, sanitise(each.reason, 200)) for each in lines[:_KEPT]]
    return replace(found, ranked=ranked)


def _suspects(case: Case, change: CutChange) -> Sequence[Hunk]:
    """A proved hunk leaves itself and the new code that it calls. A short one needs no ranking."""
    blamed = case.found.culprits or case.found.leads
    in_product = [each for each in blamed if role_of(each.file.path) is Role.PRODUCT]
    if not in_product:  # A test may have gained an assertion that finds a slip.
        return change.hunks if all(role_of(e.file.path) is Role.TEST for e in blamed) else ()
    hunks = with_callees(in_product, change.hunks)
    is_short = hunks == in_product and all(e.place.end == e.place.line for e in hunks)
    return () if is_short or case.found.commit else hunks


def _changed_lines(hunks: Sequence[Hunk], change: CutChange) -> dict[Source, set[int]]:
    found: defaultdict[File, set[int]] = defaultdict(set)
    for hunk in hunks:
        file, at = hunk.file, hunk.place
        is_source = language_of(file.path).suffixes and role_of(file.path) is Role.PRODUCT
        is_fit = (
            file.new and len(file.new.data) <= _LARGEST_FILE and file.path in change.paths.files
        )
        if is_source and is_fit and hunk.added and not hunk.is_move:
            found[file].update(range(at.line, at.end + 1))
    return {Source(file): found[file] for file in list(found)[:_MOST_FILES]}


def _mended(
    case: Case, lines: Sequence[Weighed], sources: Sequence[Source], spectrum: Spectrum
) -> Weighed | None:
    """Finds a line of which a small edit makes the test pass, and no other test fail.

    Nobody wrote that code, so it never runs unconfined.
    """
    budget, total = case.experiments.budget, sum(each.weight for each in lines)
    if sum(each.weight for each in lines[:_SHOWN]) >= total * _CLEAR:
        return None
    if case.settings.allowances.everything:
        return None
    reserve, partly = budget.seconds_left - case.free_seconds / 2, None
    for tried, (line, source, mutant, edit) in enumerate(_edits(lines, sources), 1):
        run = case.quick_run("does a small edit mend it?", edit)
        if case.judge(run) is Outcome.PASSED:
            broken, unmended = _side_effects(case, edit, spectrum)
            found = line._replace(reason=f"the test passes {mutant.described(source)}")
            if not (broken or unmended):
                return found
            partly = partly or (None if broken else found)
        most = _MOST_FORKED_MUTANTS if run.observation.was_forked else _MOST_WHOLE_MUTANTS
        if tried >= most or run.seen is HUNG or budget.seconds_left <= reserve:
            break
    return partly


def _edits(
    lines: Sequence[Weighed], sources: Sequence[Source]
) -> Iterator[tuple[Weighed, Source, Mutant, ReplaceFiles]]:
    """Yields the edits that parse, the likeliest to mend the test first."""
    by_path = {each.path: each for each in sources}
    found: list[tuple[float, Weighed, Mutant]] = []
    for line in lines[:_MOST_MUTATED_LINES]:
        own = [*mutants(by_path[line.place[0]], line.place[1])]
        found += ((line.weight * each.chance / len(own) ** 0.5, line, each) for each in own)
    for _, line, mutant in sorted(found, key=lambda each: -each[0]):
        source = by_path[line.place[0]]
        if content := mutant.applied(source):
            label = f"{source.path}:{mutant.line}:{mutant.start + 1} {mutant.described(source)}"
            yield line, source, mutant, ReplaceFiles(sanitise(label), {source.path: content})


def _side_effects(case: Case, edit: ReplaceFiles, spectrum: Spectrum) -> tuple[bool, bool]:
    """Says whether an edit breaks a test that passed, and whether it leaves another failing."""
    if not (others := (*spectrum.passed, *spectrum.failed)):
        return False, False
    request = Request("does that edit suit the others?", others, (edit,), may_fork=True)
    results = case.experiments.run(request).results
    broken, unmended = (
        any(results[each].status is not Status.PASSED for each in tests)
        for tests in (spectrum.passed, spectrum.failed)
    )
    return broken, unmended
