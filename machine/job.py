"""Holds one run as it was handed to whyred: its reports, its checkout and its change."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from ..checkout import stored_files as stored
from ..checkout.files import Checkout
from ..checkout.fingerprint import fingerprint
from ..ecosystems.command import Invocation
from ..ecosystems.languages import LANGUAGES, language_of
from ..history.known_issues import source
from ..history.known_issues.parsing import Broken
from ..history.known_issues.register import Register
from ..sandbox.settings import ProbeSettings
from ..schemas.change import Change, NoDiff
from ..schemas.history import RunKey
from ..schemas.known import KNOWN_FILE
from ..schemas.run import TestRun
from ..stages.normalise.change import ChangeSource, tested_commit
from ..stages.normalise.failures import failures, with_exit_code
from ..stages.normalise.files import read_run
from ..stages.normalise.quotations import without_sealed_source
from .secrecy import learn_from


@dataclass(frozen=True, kw_only=True)
class Inputs:
    reports: tuple[str, ...] = ()
    history: Path
    repo: Path = Path()
    source: ChangeSource = field(default_factory=ChangeSource)
    reruns: tuple[str, ...] = ()
    exit_code: int = 0
    run: TestRun | None = None  # in place of `reports`, where whyred ran the tests itself
    invocation: Invocation | None = None  # how whyred ran them
    stored: tuple[Path, ...] = ()  # files and folders that the change may not supply
    probing: ProbeSettings | None = None
    prefixes: Sequence[Path] | None = None  # where packages may be installed; None not to look
    is_merged: bool = False  # the run is of the default branch
    anonymous: bool = False  # the reports are not of the commit that is checked out


def tree_of(checkout: Checkout) -> str | None:
    """Returns a hash of the working tree, which changes with any edit of its sources."""
    return fingerprint(checkout, lambda path: language_of(path).is_parsed)


class Job:
    def __init__(self, inputs: Inputs, checkout: Checkout | None = None) -> None:
        self.inputs = inputs
        self.checkout = checkout or Checkout(inputs.repo)
        self.run = with_exit_code(
            inputs.run or read_run(inputs.reports, self.checkout.paths), inputs.exit_code
        )
        if inputs.prefixes is not None:
            self.run = replace(self.run, versions=self._versions(inputs.prefixes))
        if not inputs.anonymous:
            ci, now = inputs.source.ci, datetime.now(UTC).replace(microsecond=0)
            self.run = replace(self.run, url=ci.run_url if ci else "", time=now)
        reruns = [read_run([each], self.checkout.paths) for each in inputs.reruns]
        learn_from([self.run, *reruns], inputs.history)
        shown, *shown_again = (without_sealed_source(e, self.checkout) for e in (self.run, *reruns))
        self.failures = failures(shown, shown_again)
        self.unreadable = [each for r in (self.run, *reruns) for each in r.missing + r.malformed]
        self.ignored = [each for run in (self.run, *reruns) for each in run.ignored]

    def _versions(self, prefixes: Sequence[Path]) -> dict[str, str]:
        seen = [Path(each.prefix) for each in self.run.reports if each.prefix]
        root, paths = self.checkout.root, self.checkout.paths
        found = (each.versions(root, paths, seen or prefixes) for each in LANGUAGES)
        return dict(sorted(pair for each in found for pair in each.items()))

    @cached_property
    def change_or_cause(self) -> Change | NoDiff:
        if self.inputs.anonymous and not self.inputs.source.diff:
            return NoDiff("the run came without one. Put a `change.diff` in its folder")
        try:
            return self.inputs.source.find(self.checkout)
        except NoDiff as error:
            return error

    @property
    def change(self) -> Change | None:
        return self.change_or_cause if isinstance(self.change_or_cause, Change) else None

    @cached_property
    def known(self) -> Register:
        """Read the known issues from the base or, on the default branch, from the tested commit."""
        checkout, is_merged = self.checkout, self.inputs.is_merged
        if not (self.failures or KNOWN_FILE in checkout.files):
            return Register()
        today = datetime.now(UTC).date()
        notices = () if is_merged else tuple(source.pending(self.change_or_cause, checkout))
        try:
            if is_merged:
                return Register(source.as_committed(checkout), today)
            issues = source.before(self.change_or_cause, checkout, self.inputs.source.ci)
            return Register(issues, today, notices=notices)
        except Broken as error:
            return Register(trouble=str(error), notices=notices)

    @cached_property
    def edited(self) -> dict[Path, bytes | None]:
        """Map each stored file that the change adds or edits to its content at the base."""
        if self.inputs.is_merged or not (files := list(stored.files_in(self.inputs.stored))):
            return {}
        suspects = stored.may_be_edited(files, self.checkout)
        return stored.as_at_base(suspects, self.change_or_cause, self.checkout) if suspects else {}

    @cached_property
    def tree(self) -> str | None:
        return tree_of(self.checkout) if self.failures and not self.inputs.anonymous else None

    @cached_property
    def key(self) -> RunKey:
        ci = self.inputs.source.ci
        if ci and ci.key.id:
            return ci.key
        checked_out = not (self.inputs.anonymous or self.inputs.source.diff)
        return RunKey(self.run.digest, commit=tested_commit(self.checkout) if checked_out else "")
