"""Is it the change's, and which lines? Hunks are undone until the test passes."""

from collections.abc import Sequence
from dataclasses import replace

from ....ecosystems.roles import named_as_test, role_of
from ....ecosystems.runners import runner_named
from ....plumbing.words import tokens
from ....schemas.change import Role
from ..case import REPEATS, Case, Finding
from ..contrast import RUNS
from ..hunk_dependencies import HunkDependencies, new_names
from ..hunks import CutChange, Hunk, NoChange
from ..interventions import UndoHunks
from ..minimise import locate, minimise
from ..outcomes import Outcome
from ..suspicion import adds_the_test, weights
from .which_statements import narrowed

_GUESSES = 2  # that are tried before the base
_MOST_SIZED = 40
_MOST_REPAIRS = 2
_UNLIKELY = 0.03  # a share of the weight, which is not worth a run unless the base passes


def ask(case: Case) -> Finding | None:
    if not case.is_steady or case.found.mine is not None:
        return None
    if isinstance(change := case.change(), NoChange):
        case.repeat("does it repeat?", REPEATS)
        return replace(case.found, obstacle=change.reason) if case.is_steady else None
    search = _Search(case, change, change)
    search.narrow()
    if not (search.narrowest or search.fails_at_base) and (later := _passing_commit(case, change)):
        search = _Search(case, change, later)
        search.narrow()
    if not search.narrowest:
        return None
    hunks = narrowed(case, search.likeliest_first(search.narrowest))
    found = replace(case.found, commit="" if search.change is change else search.change.base)
    proof = case.contrast(passing=(UndoHunks.of(hunks),))
    if proof.was_cut:
        return replace(found, mine=True, leads=hunks)
    if not proof.proved:
        return None
    if case.experiments.budget.affords(1.5):
        case.quick_outcome("is it the change's?", UndoHunks.all_of(change.hunks))
    return replace(found, mine=True, culprits=hunks, proofs=(*found.proofs, proof))


class _Search:
    """Looks for the fewest hunks that must be undone for the test to pass."""

    def __init__(self, case: Case, whole: CutChange, change: CutChange) -> None:
        """`change` is the whole change, or its part since one of the branch's own commits."""
        self._case, self._whole, self.change = case, whole, change
        suspects = _undoable(change.hunks, case)
        weight = weights(suspects, case.bundle, case.ran)
        self._dependencies = HunkDependencies(list(weight))
        for hunk in list(weight)[:_MOST_SIZED]:  # A run says more about a hunk that stands alone.
            weight[hunk] /= len(self._dependencies.with_needs([hunk])) ** 0.5
        self._weight = dict(sorted(weight.items(), key=lambda each: -each[1]))
        self._tried: dict[frozenset[Hunk], Outcome] = {}
        self._met_a_compiler = False
        self.narrowest: Sequence[Hunk] = ()

    @property
    def fails_at_base(self) -> bool:
        at_base = self._tried.get(frozenset(self._whole.hunks))
        return at_base is Outcome.SAME_ERROR and not self.narrowest

    def narrow(self) -> None:
        suspects = list(self._weight)
        # A compiler refuses most large groups, so there the likeliest hunks first get a run each.
        guesses = suspects[:_GUESSES] if runner_named(self._case.test.runner).builds else []
        if not any(self._try([each]) is Outcome.PASSED for each in guesses):
            unclear = locate(suspects, self._weight.__getitem__, lambda each: each.file, self._try)
            so_far = self.narrowest or self.change.hunks
            if unclear and len(self._dependencies.with_needs(unclear)) < len(so_far):
                self._try(unclear)
        if not self.narrowest:
            self.outcome(self.change.hunks)
        minimise(sorted(self.narrowest, key=lambda e: -self._weight.get(e, 0)), self._passes)

    def likeliest_first(self, hunks: Sequence[Hunk]) -> list[Hunk]:
        """Tests go last where they may be undone only so that the rest compiles."""

        def rank(hunk: Hunk) -> tuple[bool, float]:
            is_needed_to_build = self._met_a_compiler and named_as_test(hunk.file.path)
            return is_needed_to_build, -self._weight.get(hunk, 0)

        return sorted(hunks, key=rank)

    def outcome(self, hunks: Sequence[Hunk]) -> Outcome:
        if frozenset(hunks) == frozenset(self._whole.hunks):
            outcome = self._case.outcome("is it the change's?", UndoHunks.all_of(hunks))
        else:
            outcome = self._case.quick_outcome("which lines?", UndoHunks.of(hunks))
        self._tried[frozenset(hunks)] = outcome
        if outcome is Outcome.PASSED:
            self.narrowest = min(self.narrowest or hunks, hunks, key=len)
        return outcome

    def _try(self, group: Sequence[Hunk]) -> Outcome | None:
        """Undoes a group with all that it needs. Returns None once searching is pointless."""
        if not self.narrowest and len(self._tried) >= _GUESSES:
            self.outcome(self._whole.hunks)
        if self.fails_at_base or self._case.experiments.budget.is_spent:
            return None
        share = sum(map(self._weight.__getitem__, group)) / sum(self._weight.values())
        if not self.narrowest and share < _UNLIKELY:
            return Outcome.SAME_ERROR
        hunks = self._dependencies.with_needs(group)
        for _ in range(_MOST_REPAIRS):  # Also undo the hunks that a compiler's errors name.
            self.outcome(hunks)
            if not (more := self._dependencies.named_in(self._compile_errors(hunks), hunks)):
                break
            hunks = self._dependencies.with_needs([*hunks, *more])
        return self.outcome(hunks)

    def _passes(self, hunks: Sequence[Hunk]) -> bool | None:
        if self._case.experiments.budget.is_spent:
            return None
        return self._dependencies.parse_without(hunks) and self.outcome(hunks) is Outcome.PASSED

    def _compile_errors(self, hunks: Sequence[Hunk]) -> Sequence[str]:
        for run in self._case.runs(UndoHunks.of(hunks)):
            if (result := run.results[self._case.subject].result) and result.is_unbuilt:
                self._met_a_compiler = True
                return (result.error.message.partition("\n")[0], *result.error.also)
        return ()


def _undoable(hunks: Sequence[Hunk], case: Case) -> list[Hunk]:
    """A new test needs the hunks that add it, and those that add a name which it uses.

    Nor can it pass because docs, an empty file or other files of tests are taken away.
    """
    test, own = case.bundle.test, [each for each in hunks if adds_the_test(each, case.bundle)]
    if not (own and test):
        return list(hunks)
    used = tokens(test.text)

    def is_idle(hunk: Hunk) -> bool:
        path, file = hunk.file.path, hunk.file
        is_other_test = named_as_test(path) and path != test.path and not case.failing
        is_empty = file.old is None and file.new is not None and not file.new.data
        return is_other_test or is_empty or role_of(path) is Role.DOCS

    return [e for e in hunks if e not in own and used.isdisjoint(new_names(e)) and not is_idle(e)]


def _passing_commit(case: Case, change: CutChange) -> CutChange | None:
    """Finds one of the branch's commits after the test was added or mended, and before it broke."""
    commits = list(change.commits)
    while commits and case.experiments.budget.affords(RUNS):
        middle = len(commits) // 2
        later = change.since(commits[middle])
        outcome = Outcome.SAME_ERROR
        if later.hunks:
            outcome = case.quick_outcome("which commit?", UndoHunks.of(later.hunks))
        if outcome is Outcome.PASSED:
            return later
        commits = commits[:middle] if outcome is Outcome.SAME_ERROR else commits[middle + 1 :]
    return None
