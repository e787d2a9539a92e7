"""The experiments on one failed test: does it repeat, is it the change's, and which lines?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from ...schemas.bundle import Bundle
from ...schemas.proof import Count, Findings, Proof
from ...schemas.run import Status, TestResult
from ..shared.runners import runner_named
from ..shared.runners.hooks import HASH_SEED
from ..shared.text import shorten
from ..shared.text.sanitise import sanitise
from . import acquittal, search
from .bench import Bench, Setup, Version
from .outcomes import HUNG, Outcome, Seen, is_whole_run
from .permit import Stop
from .pieces import Piece, Pieces, undone
from .suspicion import Ties, weights

_HEAD = Version()
_REPEATS = 3
_RUNS_OF_A_FLAKE = 6
_GUESSES = 2  # that are tried before the base
_QUICK = 3  # seconds a run, under which a third round of confirmation is worth its time
_MOST_CULPRITS = 50


class Flaky(Exception):
    """The test passed where it had failed, so no other run's pass proves anything."""


class Investigation:
    """It keeps what it has shown so far, since any run may be the last that there is time for."""

    def __init__(
        self,
        bench: Bench,
        pieces: Pieces | Stop,
        bundle: Bundle,
        test: TestResult,
        earlier: Sequence[TestResult],
    ) -> None:
        self._bench, self._change, self._bundle, self._test, self._earlier = (
            bench,
            pieces,
            bundle,
            test,
            earlier,
        )
        self._first_run = len(bench.experiments)
        self._seeds = count(2)
        self._is_seed_pinned = False
        self.setup = Setup()
        self._heads: list[tuple[int, Seen]] = []  # with this setup, by their hash seeds
        self._failure: Seen | None = None
        self._tried: dict[frozenset[Piece], Outcome] = {}
        self._base: Count | None = None
        self._narrowest: Sequence[Piece] = ()  # whose undoing has made it pass
        self.culprits: Sequence[Piece] = ()  # the same, once that is confirmed
        self.mine: bool | None = None
        self._repeats: bool | None = None
        self._fails_at_base = False
        self._stopped: str | None = None

    def run(self) -> None:
        try:
            try:
                if self._reproduces():
                    self._attribute()
            except Flaky:
                self._study_flake()
        except Stop as stop:
            self._stopped = str(stop)

    def findings(self) -> Findings:
        failed = [seen for _, seen in self._heads if seen.status is Status.FAILED]
        experiments = tuple(self._bench.experiments[self._first_run :])
        is_steady = len(failed) == len(self._heads) > 1 and self._has_fixed_order
        after = (
            tuple(self.setup.before) if failed and len(self.setup.before) <= _MOST_CULPRITS else ()
        )
        is_all = isinstance(self._change, Pieces) and len(self.culprits) == len(self._change.all)
        named = () if len(self.culprits) > (_MOST_CULPRITS if not is_all else 3) else self.culprits
        proof = Proof(
            head=Count(len(failed), len(self._heads)),
            base=self._base,
            culprits=tuple(piece.culprit for piece in named),
            after=tuple(sanitise(each.id) for each in after),
            runs=len(experiments),
            stopped=self._stopped and sanitise(self._stopped, 400),
        )
        return Findings(
            proof,
            self.mine,
            True if is_steady and self._repeats is None else self._repeats,
            self._fails_at_base,
            tuple(
                TestResult("", t.file, tuple(map(sanitise, t.names)), t.status, t.runner)
                for t in after
            ),
            f"{HASH_SEED}={self.setup.hash_seed}" if self._is_seed_pinned else "",
            next((seen.result.launch for seen in failed if seen.result), None),
            experiments,
        )

    @property
    def _has_fixed_order(self) -> bool:
        launches = (
            self._test.launch,
            self._failure and self._failure.result and self._failure.result.launch,
        )
        return not self.setup.before or all(each.has_fixed_order for each in launches if each)

    # Does it repeat?

    def _reproduces(self) -> bool:
        """Find the smallest setup in which it fails: alone, after others, or in the whole run."""
        if self._fails_with(Setup(), "does it fail alone?"):
            return True
        alone = self._heads
        if self._earlier and self._fails_with(
            Setup(self._earlier, collects_all=True), "does it fail after the tests before it?"
        ):
            self._narrow_order(alone)
            return True
        usual = self._bench.permit.first_run_seconds
        if not is_whole_run(self._test):
            if usual and usual > self._bench.seconds_left:
                self._heads = alone + (self._heads if self._earlier else [])
                raise Stop(
                    "it passes here, and there is no time to run it among all the other tests"
                )
            if self._fails_with(Setup(runs_all=True), "does it fail in the whole run?"):
                return True
        self.setup, self._heads = Setup(), alone + (self._heads if self._heads is not alone else [])
        raise Flaky

    def _fails_with(self, setup: Setup, purpose: str) -> bool:
        (seen,) = self._bench.run(purpose, [self._test], _HEAD, setup)
        if not self._bench.is_hooked and not is_whole_run(self._test):
            said = f" ({shorten(seen.sample, 120)})" if seen.sample else ""
            raise Stop(f"the command started no runner that whyred can steer{said}")
        if seen.status is None:
            raise Stop("the command did not run this test in the copy")
        if seen.status is Status.FAILED and not seen.resembles(self._test):
            lacks = "".join(f", which lacks `{each}`" for each in self._bench.scratch.left_out[:1])
            raise Stop(
                f"it fails with another error in the copy{lacks}: `{shorten(seen.sample, 150)}`"
            )
        self.setup, self._heads = setup, [(setup.hash_seed, seen)]
        self._failure = seen if seen.status is Status.FAILED else None
        return self._failure is not None

    def _narrow_order(self, alone: list[tuple[int, Seen]]) -> None:
        def fails_after(before: Sequence[TestResult], setup: Setup) -> bool:
            outcome = self._outcome("after which tests?", _HEAD, replace(setup, before=before))
            return outcome is Outcome.SAME_ERROR

        for before in search.shrink(self._earlier, lambda some: fails_after(some, self.setup)):
            self.setup = replace(self.setup, before=before)
        if fails_after(self.setup.before, Setup()):
            self.setup = Setup(self.setup.before)
        elif fails_after((), self.setup):  # Loading some file of tests is enough.
            self.setup = Setup(collects_all=True)
        for _ in range(2):
            fresh = Setup(hash_seed=next(self._seeds))
            (seen,) = self._bench.run("does it still pass alone?", [self._test], _HEAD, fresh)
            alone.append((fresh.hash_seed, seen))
            if seen.status is not Status.PASSED:
                self.setup, self._heads = Setup(), alone
                raise Flaky

    def _repeat(self, purpose: str) -> None:
        setup = self._fresh_setup()
        (seen,) = self._bench.run(purpose, [self._test], _HEAD, setup)
        self._heads.append((setup.hash_seed, seen))
        if seen.status is Status.PASSED:
            raise Flaky
        if seen.status is None:
            self._heads.pop()
            raise Stop("the command did not run this test again in the copy")

    def _study_flake(self) -> None:
        """Count how often it fails. If the hash seed decides, go on under one that fails."""
        self._repeats, self._base, self._narrowest = False, None, ()
        while len(self._heads) < _RUNS_OF_A_FLAKE and self._bench.affords(2):
            with suppress(Flaky):
                self._repeat("how often does it fail?")
        by_status = {seen.status: (seed, seen) for seed, seen in self._heads}
        if len(by_status) < 2 or not self._bench.varies_hash_seed:
            return
        if not runner_named(self._test.runner).has_hash_seed:
            return
        for status, (seed, _) in [*by_status.items()] * _REPEATS:
            setup = replace(self.setup, hash_seed=seed)
            if (
                self._bench.run("does the hash seed decide?", [self._test], _HEAD, setup)[0].status
                is not status
            ):
                return
        seed, self._failure = by_status[Status.FAILED]
        self.setup, self._is_seed_pinned, self._tried = (
            replace(self.setup, hash_seed=seed),
            True,
            {},
        )
        heads = list(self._heads)
        try:
            self._attribute()
        except Flaky:
            self._is_seed_pinned, self._base = False, None
        finally:
            self._heads = heads

    # Is it the change's, and which lines?

    def _attribute(self) -> None:
        if isinstance(self._change, Stop):
            self._repeat_enough()
            raise self._change
        weight = weights(self._change.all, self._bundle)
        suspects, ties = list(weight), Ties(self._change.all)

        def undo(group: Sequence[Piece]) -> Outcome:
            if (
                len(self._tried) == _GUESSES
                and not self._narrowest
                and self._undo(suspects) is Outcome.SAME_ERROR
            ):
                raise _FailsAtBase
            self._keep_time_to_confirm()
            return self._undo(ties.with_needs(group))

        try:
            for _ in search.locate(suspects, weight.__getitem__, undo):
                pass
            if not self._narrowest and self._undo(suspects) is Outcome.SAME_ERROR:
                raise _FailsAtBase
            narrowest = sorted(self._narrowest, key=lambda piece: -weight[piece])
            for _ in search.shrink(narrowest, self._passes_without):
                pass
        except _FailsAtBase:
            return self._acquit(self._change)
        except _Hurry:
            self._stopped = "there was no time to narrow it down further"
        if not self._narrowest:
            self._repeat_enough()
            is_new = self._tried.get(frozenset(suspects)) is Outcome.DID_NOT_RUN
            there = "does not have this test" if is_new else "gives another error"
            raise Stop(self._stopped or f"no undoing made it pass, and the base {there}")
        self._confirm()
        if self._bench.affords(1.5):
            self._undo(suspects)
        return None

    def _passes_without(self, pieces: Sequence[Piece]) -> bool:
        self._keep_time_to_confirm()
        return self._undo(pieces) is Outcome.PASSED

    def _undo(self, pieces: Sequence[Piece]) -> Outcome:
        key = frozenset(pieces)
        if key not in self._tried:
            is_base = isinstance(self._change, Pieces) and len(key) == len(self._change.all)
            purpose, version = (
                ("is it the change's?", base_of(pieces))
                if is_base
                else ("which lines?", without(pieces))
            )
            outcome = self._tried[key] = self._outcome(purpose, version, self.setup)
            if outcome is Outcome.PASSED:
                self._base = Count(0, 1) if is_base else self._base
                self._narrowest = min(self._narrowest or pieces, pieces, key=len)
        return self._tried[key]

    def _keep_time_to_confirm(self) -> None:
        if self._narrowest and not self._bench.affords(6):
            raise _Hurry

    def _confirm(self) -> None:
        """Passes during a search prove nothing, since the search selects them. So run both ways."""
        is_quick = self._bench.experiments[-1].seconds < _QUICK and self._bench.affords(12)
        for _ in range(3 if is_quick or self._is_seed_pinned else 2):
            self._repeat("confirming")
            fresh = replace(self.setup, hash_seed=next(self._seeds))
            if self._outcome("confirming", without(self._narrowest), fresh) is not Outcome.PASSED:
                self._base = None
                self._repeat_enough()
                raise Stop("it passed with a part of the change undone, but not each time")
        self.culprits, self.mine = self._narrowest, True

    def _acquit(self, pieces: Pieces) -> None:
        self._fails_at_base = True
        self._repeat_enough()
        if is_whole_run(self._test) or self._failure is HUNG:
            raise Stop("it fails alike with the change undone, but no result of a test shows why")
        if doubt := acquittal.doubt(pieces, self._bench, self._test):
            raise Stop(f"it fails alike with the change undone, but {doubt}")
        (seen,) = self._bench.run(
            "confirming", [self._test], base_of(pieces.all), self._fresh_setup()
        )
        if seen.status is Status.PASSED:
            raise Stop("it comes and goes with the change undone")
        heads = [each for _, each in self._heads]
        if self._against(seen) is not Outcome.SAME_ERROR or not acquittal.is_same_failure(
            seen, heads
        ):
            raise Stop("it fails with the change undone too, but with other values")
        for name, version in acquittal.controls(pieces, self._bench, self._test):
            if self._outcome("is the copy's code what runs?", version, self.setup) in (
                Outcome.SAME_ERROR,
                Outcome.PASSED,
            ):
                raise Stop(
                    f"it fails alike with the change undone, but also with `{name}` broken:"
                    " it runs an installed copy, a build or a server of that, or nothing of it"
                )
        self._base, self.mine = Count(2, 2), False

    def _repeat_enough(self) -> None:
        while len(self._heads) < _REPEATS:
            self._repeat("does it repeat?")

    def _fresh_setup(self) -> Setup:
        return (
            self.setup if self._is_seed_pinned else replace(self.setup, hash_seed=next(self._seeds))
        )

    def _outcome(self, purpose: str, version: Version, setup: Setup) -> Outcome:
        return self._against(self._bench.run(purpose, [self._test], version, setup)[0])

    def _against(self, seen: Seen) -> Outcome:
        assert self._failure
        return seen.against(self._failure)


class _FailsAtBase(Exception):
    pass


class _Hurry(Exception):
    pass


def base_of(pieces: Sequence[Piece]) -> Version:
    return Version("the whole change undone", undone(pieces))


def without(pieces: Sequence[Piece]) -> Version:
    at = pieces[0].culprit
    more = f" and {len(pieces) - 1:,} more" * (len(pieces) > 1)
    return Version(sanitise(f"{at.path}:{at.line}{more} undone"), undone(pieces))
