"""Gets a judgement for each failure of an earlier run, in one copy of the working tree."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from time import time

from ....checkout.files import Checkout
from ....checkout.git import GitError
from ....ecosystems.command import Invocation
from ....ecosystems.command.course import tools_of
from ....ecosystems.command.steps import Role, roles
from ....ecosystems.command.unfolding import unfold
from ....sandbox.janitor import workplace
from ....sandbox.local import LocalSandbox
from ....sandbox.protocol import Sandbox
from ....sandbox.settings import CannotRun, ProbeSettings
from ....schemas.bundle import Bundle
from ....schemas.triage import Entry
from ..experiments import Experiments, Subject
from ..outcomes import is_whole_run
from ..time_budget import TimeBudget
from .findings import FindingVerifier
from .judgement import Judgement, Verified, unchecked
from .tests import TestVerifier

_SECONDS = 900
_NO_BUNDLE = unchecked("the last run kept too little about it")


@dataclass(frozen=True, kw_only=True)
class Verification:
    entries: Sequence[Entry]
    bundles: Mapping[str, Bundle]  # by the entry's id
    settings: ProbeSettings
    words: tuple[str, ...]  # of the command
    checkout: Checkout
    is_same_tree: bool = False  # Nothing was edited since the earlier run.
    may_run_later_steps: bool = True  # They are confined, or the user has allowed them.

    def run(self) -> list[Verified]:
        try:
            with (
                workplace() as folder,
                closing(LocalSandbox(self.settings, self.checkout, folder, time())) as sandbox,
            ):
                return self.run_in(sandbox)
        except (CannotRun, OSError, GitError) as error:
            judgement = unchecked(f"no experiment could run: {error}")
            return [Verified(each, judgement) for each in self.entries]

    def run_in(self, sandbox: Sandbox) -> list[Verified]:
        settings, checkout = self.settings, self.checkout
        budget = TimeBudget(_SECONDS if settings.seconds is None else settings.seconds)
        experiments = Experiments(sandbox, budget, settings.progress)
        invocation = Invocation(self.words, settings.folder, settings.environment, "")
        steps = list(roles(unfold(invocation, checkout)))
        why_not_whole = "" if self.may_run_later_steps else _why_not_whole(steps)

        judged: dict[str, Judgement] = {}
        findings: list[Subject] = []
        tests: list[tuple[Entry, Bundle]] = []
        # Where findings are alike, the user has more likely mended their own.
        for entry in sorted(self.entries, key=lambda each: each.mine is False or bool(each.known)):
            if not (bundle := self.bundles.get(entry.id)):
                judged[entry.id] = _NO_BUNDLE
            elif entry.check:
                findings.append(Subject(entry.id, bundle.failure.test))
            elif why_not_whole and is_whole_run(bundle.failure.test):
                judged[entry.id] = unchecked(why_not_whole)
            else:
                tests.append((entry, bundle))
        counting = [each.step for each in steps if each.counts]
        of_checks = FindingVerifier(
            experiments, checkout, settings.command, counting, why_not_whole
        )
        of_tests = TestVerifier(experiments, settings, checkout, is_same_tree=self.is_same_tree)
        judged |= of_checks.verify(findings) | of_tests.verify(tests)
        return [Verified(each, judged[each.id]) for each in self.entries]


def _why_not_whole(steps: Sequence[Role]) -> str:
    """A command that goes on after its tests and checks may publish or deploy something."""
    last = steps[-1].step if steps else None
    if not last or last.runner or tools_of(last):
        return ""
    return (
        f"it takes the whole command, which ends with `{last.text}`, and nothing can confine that"
        " here. If it is safe to run, pass `--probe-allow all`"
    )
