"""Which lines may hold the slip, where undoing can't tell? They are ranked, and never proved."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ....ecosystems.languages import language_of
from ....ecosystems.roles import role_of
from ....plumbing.sanitise import sanitise
from ....schemas.change import Role
from ....schemas.proof import RankedLine
from ..case import Case, Finding
from ..hunk_dependencies import with_callees
from ..hunks import CutChange, File, Hunk, NoChange
from ..lines.mending import mended_line
from ..lines.ranking import rank
from ..lines.source import Source
from ..lines.spectrum import Spectrum, record
from ..outcomes import is_whole_run

_KEPT = 10  # lines
_MOST_FILES, _LARGEST_FILE = 60, 300_000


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
    if can_run and (mended := mended_line(case, lines, [*changed], spectrum)):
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
