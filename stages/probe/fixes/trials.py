"""Tries the fixes of one run, under a budget of time that proofs can't use up."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from msgspec.structs import replace as replace_fields

from ....ecosystems.fetching import CannotFetch
from ....ecosystems.packages import Swap
from ....ecosystems.roles import role_of
from ....plumbing.sanitise import sanitise
from ....plumbing.text import count
from ....sandbox.content import Content
from ....sandbox.local import LocalSandbox
from ....sandbox.processes import why_unconfined
from ....sandbox.settings import CannotRun, ProbeSettings
from ....schemas.change import Role
from ....schemas.proof import Experiment, Package
from ....schemas.remedy import Fix, Source
from ....schemas.run import TestResult, TestRun
from ...patching.diff import diff, shown, shows_a_secret
from ...patching.edits import Files
from ...patching.places import Places, Unusable
from ..experiments import Subject
from ..hunks import CutChange, NoChange, undone
from ..time_budget import INTERRUPTED, TimeBudget
from . import cheating, cure
from .other_tests import FirstRun, OtherTests
from .patched import Member, NotVerified, Undecided, Versions
from .recipes import patch_for

_SLACK = 30  # seconds, beyond three times the first run, after which a patch is taken to hang


@dataclass(frozen=True)
class Tried:
    fix: Fix
    experiments: tuple[Experiment, ...] = ()
    is_worth_another: bool = False  # The fault is the patch's, and there is time left.


@dataclass(kw_only=True)
class FixTrials:
    settings: ProbeSettings
    run: TestRun
    failures: Collection[Subject]
    cut_change: Callable[[], CutChange | NoChange]
    pinned: Callable[[Package], Swap]  # what a package's pin installs
    sandbox_under: Callable[[ProbeSettings], LocalSandbox]  # It may raise CannotRun.

    def __post_init__(self) -> None:
        self.patch = b""  # all the verified patches that work together
        self._files: Files = {}
        self._mended: list[Member] = []
        self._parts: list[Files] = []

    def try_fix(self, cause: Sequence[Member], places: Places) -> Tried:
        fix = cause[0].value.fix
        try:
            versions = self._versions(cause, places)
        except (CannotRun, CannotFetch) as error:
            return Tried(_judged(fix, None, f"No experiment could run: {error}."))
        is_the_patchs_fault = False
        try:
            files = patch_for(cause, {}, versions)
            fix = replace_fields(fix, patch=shown(diff(files, self._read)))
            passed = self._verify(cause, files, versions)
            left_out = self._add(cause, files, places)
            fix = _judged(
                fix, True, f"{_evidence(cause, len(passed), self._first.changed)} {left_out}"
            )
            fix = replace_fields(fix, in_patch_file=not left_out)
        except NotVerified as error:
            fix = replace_fields(_judged(fix, False, str(error)), new_error=error.error)
            is_the_patchs_fault = True
        except (Unusable, Undecided) as error:
            fix, is_the_patchs_fault = _judged(fix, None, str(error)), isinstance(error, Unusable)
        is_worth_another = is_the_patchs_fault and not versions.budget.is_spent
        return Tried(fix, tuple(versions.experiments()), is_worth_another)

    def _verify(
        self, cause: Sequence[Member], files: Files, versions: Versions
    ) -> list[TestResult]:
        """Returns the other tests that pass with the patch."""
        tests = [each for each in cause if not each.entry.check]
        if _has_a_models_code(cause):
            cheating.require_honest(cause, files, self._read)
        passed = self._require_working(cause, files, versions)
        if title := cure.passing_anyway(tests, {}, versions):
            raise Undecided(f"In the sandbox, {title} does not fail without it either.")
        if _has_a_models_code(cause) and any(role_of(path) is Role.TEST for path in files):
            self._require_as_strict(tests, files, versions)
        return passed

    def _require_working(
        self, mended: Sequence[Member], files: Files, versions: Versions
    ) -> list[TestResult]:
        ids = {each.entry.id for each in mended}
        findings = [each for each in mended if each.entry.check]
        cure.require_passing([e for e in mended if not e.entry.check], files, versions)
        cure.require_no_findings(findings, self.failures, files, versions)
        others = OtherTests(self._first, [e.test for e in self.failures if e.id in ids], versions)
        return others.require_passing(files, cure.preparations(mended, versions))

    def _require_as_strict(self, tests: Sequence[Member], files: Files, versions: Versions) -> None:
        """A stale test that was brought up to date must fail on the old code."""
        stale = [e for e in tests if not (e.entry.proof and e.entry.proof.trigger)]
        if not stale:
            return
        if not (isinstance(change := self.cut_change(), CutChange) and stale[0].entry.mine):
            raise Undecided(
                "It edits a test, and whyred can't show that the test still catches what it did."
            )
        old = undone([each for each in change.hunks if role_of(each.file.path) is not Role.TEST])
        edited = {path: each for path, each in files.items() if role_of(path) is Role.TEST}
        version = {path: each for path, each in old.items() if each} | edited
        if title := cure.passing_anyway(stale, version, versions):
            raise NotVerified(f"It weakens {title}, which then passes without the change too.")

    def _add(self, cause: Sequence[Member], files: Files, places: Places) -> str:
        """Joins a verified patch to the earlier ones, or says why it stays out of their file."""
        mended, together = [*self._mended, *cause], self._files or files
        if self._parts and files not in self._parts:
            try:
                versions = self._versions(mended, places)
                with suppress(Unusable):  # An earlier patch may have mended the same lines.
                    together = patch_for(cause, together, versions)
                self._require_working(mended, together, versions)
            except (NotVerified, Undecided, CannotRun, CannotFetch):
                return "It is not in the patch file, since it was not shown to work with the rest."
        patch = diff(together, self._read)
        if shows_a_secret(patch):
            return "It is not in the patch file, since that would show a secret."
        self.patch, self._files, self._mended = patch, together, mended
        self._parts.append(files)
        return ""

    def _versions(self, mended: Sequence[Member], places: Places) -> Versions:
        """A model's code never runs unconfined, whatever the user allows other experiments."""
        settings = self.settings
        if self.sandbox_under(settings).was_interrupted:
            raise CannotRun(INTERRUPTED)
        if _has_a_models_code(mended):
            if why := why_unconfined():
                raise CannotRun(f"a model's code never runs unconfined, and {why}")
            settings = replace(settings, allowances=replace(settings.allowances, everything=False))
        pins = {package: self.pinned(package) for each in mended for package in each.value.pins}
        return Versions(
            places=places,
            sandbox=self.sandbox_under(settings),
            settings=settings,
            budget=self._budget,
            patience=_SLACK + 3 * self._first.seconds,
            pins=pins,
        )

    def _read(self, path: str) -> Content | None:
        return self.sandbox_under(self.settings).read(path)

    @cached_property
    def _first(self) -> FirstRun:
        tests = [test for report in self.run.reports for test in report.tests]
        seconds = max(self.settings.first_run_seconds or 0, sum(each.seconds for each in tests))
        if isinstance(change := self.cut_change(), NoChange):  # Any test may be the change's.
            return FirstRun(tests, {each.file for each in tests}, seconds)
        return FirstRun(tests, {each.file.path for each in change.hunks}, seconds)

    @cached_property
    def _budget(self) -> TimeBudget:
        return TimeBudget(self.settings.seconds, first_run=self.settings.first_run_seconds or 0)


def _has_a_models_code(mended: Sequence[Member]) -> bool:
    return any(each.value.fix.source is Source.MODEL for each in mended)


def _evidence(cause: Sequence[Member], others: int, changed: Collection[str]) -> str:
    """Says what a verified patch was shown to do, and what it was not."""
    first, size = cause[0].entry, len(cause)
    if first.check:
        shown = "the finding is gone" if size == 1 else f"{size:,} findings are gone"
    else:
        shown = "the test passes" if size == 1 else f"{size:,} failing tests pass"
    if first.proof and first.proof.trigger:
        shown += " under its trigger"
    noun, verb = "test" if first.check else "other test", "passes" if others == 1 else "pass"
    rest = f", and {count(others, noun)} still {verb}." if others else f". No {noun} was run."
    if _has_a_models_code(cause) and first.mine and Role.TEST not in map(role_of, changed):
        rest += " The change has no tests of its own, so check that the patch keeps what you meant."
    return f"With it, {shown}{rest}"


def _judged(fix: Fix, verified: bool | None, why: str) -> Fix:
    return replace_fields(fix, verified=verified, verification=sanitise(why.strip(), 700))
