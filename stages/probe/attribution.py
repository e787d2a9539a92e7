"""Is it the change's, and which lines? Undoes pieces of the change until the test passes."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ...schemas.bundle import Bundle
from ...schemas.proof import Count
from ..shared.checkout.roles import named_as_test
from ..shared.runners import runner_named
from ..shared.text.sanitise import sanitise
from . import acquittal, search
from .bench import Version
from .outcomes import Outcome
from .permit import Stop
from .pieces import Piece, Pieces, undone
from .subject import Subject
from .suspicion import weights
from .ties import Ties

_GUESSES = 2  # that are tried before the base
_QUICK = 3  # seconds a run, under which a third round of confirmation is worth its time
_RUNS_TO_CONFIRM = 6
_MOST_SIZED = 40
_MOST_REPAIRS = 2
_MOST_IN_A_LEAD = 3
_UNLIKELY = 0.03  # a share of the weight, which is not worth a run unless the base passes


class _Done(Exception):
    """Narrowing further is pointless, or would take the time that confirming needs."""


class Attribution:
    """It keeps what it has shown so far, since any run may be the last that there is time for."""

    def __init__(
        self, subject: Subject, bundle: Bundle, change: Pieces, since: Callable[[str], Pieces]
    ) -> None:
        """`since` cuts up what has changed since one of the branch's own commits."""
        self._subject, self._bundle, self._change, self._since = subject, bundle, change, since
        self._ran = subject.bench.ran
        self._tried: dict[frozenset[Piece], Outcome] = {}
        self._refusals: dict[frozenset[Piece], Sequence[str]] = {}  # a compiler's messages
        self._narrowest: Sequence[Piece] = ()  # whose undoing has made it pass
        self.culprits: Sequence[Piece] = ()  # the same, once that is confirmed
        self.commit = ""  # of the branch, back to which they were undone, if not to the base
        self.controls: Sequence[acquittal.Control] = ()  # on which an acquittal rests
        self.mine: bool | None = None
        self.base: Count | None = None
        self.stopped: str | None = None

    @property
    def fails_at_base(self) -> bool:
        return self._at_base is Outcome.SAME_ERROR and not self._narrowest

    @property
    def lead(self) -> str:
        """The version that passed in the search, where time ran out before it was confirmed."""
        is_open = not self.culprits and self._subject.bench.seconds_left <= 0
        is_narrow = 0 < len(self._narrowest) <= _MOST_IN_A_LEAD
        return without(self._narrowest).name if is_open and is_narrow else ""

    def run(self) -> None:
        with suppress(_Done):
            self._search(self._change)
        if not self._narrowest and self._undo(self._change.all) is Outcome.SAME_ERROR:
            self.controls = acquittal.check(self._subject, self._change)
            self.base, self.mine = Count(2, 2), False
            return
        if not self._narrowest and (later := self._passing_commit()):
            self.commit = later.base
            with suppress(_Done):
                self._search(later)
        if not self._narrowest:
            self._subject.repeat_enough()
            self.mine = self._is_new_test() or None
            there = (
                "lacks this test" if self._at_base is Outcome.DID_NOT_RUN else "gives another error"
            )
            raise Stop(f"no undoing made it pass, and the base {there}")
        self._confirm()
        if self._subject.bench.affords(1.5):
            self._undo(self._change.all)

    @property
    def _at_base(self) -> Outcome | None:
        return self._tried.get(frozenset(self._change.all))

    def _search(self, change: Pieces) -> None:
        weight = weights(
            [each for each in change.all if not self._adds_the_test(each)], self._bundle, self._ran
        )
        ties = Ties(list(weight))
        for piece in list(weight)[:_MOST_SIZED]:  # A run says more about a piece that stands alone.
            weight[piece] /= len(ties.with_needs([piece])) ** 0.5
        weight = dict(sorted(weight.items(), key=lambda each: -each[1]))
        total = sum(weight.values())

        def undo(group: Sequence[Piece]) -> Outcome:
            if not self._narrowest and len(self._tried) >= _GUESSES:
                self._undo(self._change.all)
            if self.fails_at_base:
                raise _Done
            if not self._narrowest and sum(map(weight.__getitem__, group)) < total * _UNLIKELY:
                return Outcome.SAME_ERROR
            return self._undo_so_that_it_builds(ties.with_needs(group), ties)

        def passes_without(pieces: Sequence[Piece]) -> bool:
            return ties.parse_without(pieces) and self._undo_in_time(pieces) is Outcome.PASSED

        # A compiler refuses most large groups, so there the likeliest pieces first get a run each.
        guesses = list(weight)[:_GUESSES] if runner_named(self._subject.test.runner).builds else []
        if not any(undo([each]) is Outcome.PASSED for each in guesses):
            unclear = search.locate(list(weight), weight.__getitem__, lambda each: each.file, undo)
            if unclear and len(ties.with_needs(unclear)) < len(self._narrowest or change.all):
                undo(unclear)
        if not self._narrowest:
            self._undo(change.all)
        for _ in search.shrink(
            sorted(self._narrowest, key=lambda each: -weight.get(each, 0)), passes_without
        ):
            pass

    def _adds_the_test(self, piece: Piece) -> bool:
        test, at = self._bundle.test, piece.culprit
        return bool(
            test
            and at.path == test.path
            and not piece.removed
            and at.line <= test.start
            and test.end <= at.end
        )

    def _is_new_test(self) -> bool:
        test, pieces = self._bundle.test, self._change.all
        has_moved = test and any(test.name.encode() in piece.removed for piece in pieces)
        return not has_moved and any(map(self._adds_the_test, pieces))

    def _passing_commit(self) -> Pieces | None:
        """One of the branch's commits, after the test was added or mended and before it broke."""
        commits = list(self._change.commits)
        while commits and self._subject.bench.affords(_RUNS_TO_CONFIRM):
            middle = len(commits) // 2
            change = self._since(commits[middle])
            outcome = self._undo(change.all) if change.all else Outcome.SAME_ERROR
            if outcome is Outcome.PASSED:
                return change
            commits = commits[:middle] if outcome is Outcome.SAME_ERROR else commits[middle + 1 :]
        return None

    def _undo_so_that_it_builds(self, pieces: list[Piece], ties: Ties) -> Outcome:
        """Where a compiler refuses the rest, also undo the pieces that its errors name."""
        outcome = self._undo_in_time(pieces)
        for _ in range(_MOST_REPAIRS):
            if not (more := ties.named_in(self._refusals.get(frozenset(pieces), ()), pieces)):
                break
            pieces = ties.with_needs([*pieces, *more])
            outcome = self._undo_in_time(pieces)
        return outcome

    def _undo_in_time(self, pieces: Sequence[Piece]) -> Outcome:
        if self._narrowest and not self._subject.bench.affords(_RUNS_TO_CONFIRM):
            self.stopped = "there was no time to narrow it down further"
            raise _Done
        return self._undo(pieces)

    def _undo(self, pieces: Sequence[Piece]) -> Outcome:
        key = frozenset(pieces)
        if key not in self._tried:
            is_base = key == frozenset(self._change.all)
            purpose = "is it the change's?" if is_base else "which lines?"
            self._tried[key] = self._subject.outcome(
                purpose, acquittal.base_of(self._change) if is_base else without(pieces)
            )
            if (result := self._subject.latest.result) and result.is_unbuilt:
                self._refusals[key] = (result.error.message.partition("\n")[0], *result.error.also)
            if self._tried[key] is Outcome.PASSED:
                self.base = Count(0, 1) if is_base else self.base
                self._narrowest = min(self._narrowest or pieces, pieces, key=len)
        return self._tried[key]

    def _confirm(self) -> None:
        """Passes during a search prove nothing, since the search selects them. So run both ways."""
        subject, version = self._subject, without(self._narrowest)
        is_quick = subject.bench.experiments[-1].seconds < _QUICK and subject.bench.affords(
            2 * _RUNS_TO_CONFIRM
        )
        for _ in range(3 if is_quick or subject.is_seed_pinned else 2):
            subject.repeat("confirming")
            if (
                subject.outcome("confirming", version, subject.with_new_seed())
                is not Outcome.PASSED
            ):
                self.base = None
                subject.repeat_enough()
                raise Stop("it passed with a part of the change undone, but not each time")
        self.culprits, self.mine = self._narrowest, True
        if self._refusals:  # Tests may be among them only so that the rest compiles.
            self.culprits = sorted(self.culprits, key=lambda each: named_as_test(each.file.path))


def without(pieces: Sequence[Piece]) -> Version:
    at = pieces[0].culprit
    more = f" and {len(pieces) - 1:,} more" * (len(pieces) > 1)
    return Version(sanitise(f"{at.path}:{at.line}{more} undone"), undone(pieces))
