"""Runs failed tests again, under the conditions in which they failed, and judges each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec.structs import replace as replace_fields

from ....checkout.files import Checkout
from ....ecosystems.checks.last_lines import telling_lines
from ....plumbing.sanitise import identity, sanitise
from ....plumbing.secrets import REDACTED
from ....plumbing.text import count, shorten
from ....sandbox.conditions import Interventions, conditions_of
from ....sandbox.settings import ProbeSettings
from ....schemas.bundle import Bundle
from ....schemas.proof import Count
from ....schemas.run import FROM_LOG, RED, UNEXPLAINED_ID, Status
from ....schemas.triage import Entry
from ..experiments import Experiments, Request, Run, Subject
from ..interventions import RunAll
from ..outcomes import is_whole_run, results_of
from .conditions import as_it_failed, why_unsafe
from .edits import TestEdits
from .flakes import Flake
from .judgement import Judgement, Standing, refusals, unchecked

_PURPOSE = "is it fixed?"
_MOST_AT_ONCE = 200


@dataclass(frozen=True)
class _Failed:
    """This is a test that failed, with what it takes to run it again."""

    entry: Entry
    bundle: Bundle
    subject: Subject
    conditions: Interventions
    edits: TestEdits

    @property
    def has_trigger(self) -> bool:
        return bool(self.entry.proof and self.entry.proof.trigger)

    @property
    def head(self) -> Count:
        """These are its outcomes in the earlier run's experiments."""
        return self.entry.proof.head if self.entry.proof else Count()

    @property
    def is_flaky(self) -> bool:
        entry, findings = self.entry, self.bundle.findings
        if findings and (findings.repeats is False or findings.comes_and_goes):
            return True
        return bool(entry.status is Status.FLAKY or entry.rerun_helps) and self.head.failed < 2

    @property
    def may_need_other_tests(self) -> bool:
        """Whether no experiment has shown what it takes to make it fail."""
        return not (self.head.of or self.is_flaky or is_whole_run(self.subject.test))


class TestVerifier:
    def __init__(
        self,
        experiments: Experiments,
        settings: ProbeSettings,
        checkout: Checkout,
        *,
        is_same_tree: bool,
    ) -> None:
        """`is_same_tree` says that nothing was edited since the earlier run."""
        self._experiments, self._settings, self._checkout = experiments, settings, checkout
        self._is_same_tree = is_same_tree

    def verify(self, failures: Sequence[tuple[Entry, Bundle]]) -> dict[str, Judgement]:
        """The quick runs come first, so that a search can't use up their time."""
        judged: dict[str, Judgement] = {}
        tests: list[_Failed] = []
        for entry, bundle in failures:
            if why := why_unsafe(bundle, self._settings):
                judged[entry.id] = unchecked(why)
            else:
                tests.append(self._prepared(entry, bundle))
        judged |= self._failing(tests)
        unknown = (
            each for each in tests if each.entry.id not in judged and each.may_need_other_tests
        )
        judged |= self._failing([replace(e, conditions=(*e.conditions, RunAll())) for e in unknown])
        return judged | {e.entry.id: self._passing(e) for e in tests if e.entry.id not in judged}

    def _prepared(self, entry: Entry, bundle: Bundle) -> _Failed:
        subject = Subject(entry.id, bundle.failure.test)
        conditions = tuple(as_it_failed(bundle, self._settings, self._checkout))
        if any(REDACTED in name for name in subject.test.names):
            subject = self._with_real_names(subject)
        return _Failed(entry, bundle, subject, conditions, TestEdits(bundle, self._checkout))

    def _with_real_names(self, subject: Subject) -> Subject:
        """The outputs hide a secret in a test's name, so its whole file runs once to tell it."""
        file = Subject(subject.test.file, replace_fields(subject.test, names=(), position=None))
        results = self._experiments.run(Request("what is its name?", (file,))).observation.results
        names = (each.names for each in results if identity(each.id) == subject.test.id)
        test = replace_fields(subject.test, names=next(names, subject.test.names))
        return Subject(subject.id, test)

    def _failing(self, tests: Sequence[_Failed]) -> dict[str, Judgement]:
        """Runs the tests, together where they can, and judges those that do not pass."""
        groups = defaultdict[object, list[_Failed]](list)
        for each in tests:
            test = each.subject.test
            is_alone = is_whole_run(test) or test.is_unfinished or each.has_trigger
            groups[test.runner, test.venv, each.conditions, is_alone and each.entry.id].append(each)
        judged: dict[str, Judgement] = {}
        for group in groups.values():
            for start in range(0, len(group), _MOST_AT_ONCE):
                judged |= self._failing_together(group[start : start + _MOST_AT_ONCE])
        return judged

    def _failing_together(self, tests: Sequence[_Failed]) -> dict[str, Judgement]:
        """One test's crash may keep the others from running, so those get a run of their own."""
        subjects, conditions = tuple(each.subject for each in tests), tests[0].conditions
        run = self._experiments.run(Request(_PURPOSE, subjects, conditions, tests[0].has_trigger))
        judged = {e.entry.id: found for e in tests if (found := self._unless_passed(e, run))}
        hidden = [
            each
            for each in tests
            if len(tests) > 1 and not run.was_cut and not conditions_of(conditions).runs_all
            if not results_of(each.subject.test, run.observation.results)
        ]
        for each in hidden:
            judged.pop(each.entry.id, None)
            judged |= self._failing_together([each])
        return judged

    def _unless_passed(self, failed: _Failed, run: Run) -> Judgement | None:
        test, seen = failed.subject.test, run.results[failed.subject]
        own = results_of(test, run.observation.results)
        if run.was_cut:
            return unchecked(self._experiments.budget.why_spent)
        if failed.edits.expects_failure:
            return Judgement(Standing.SILENCED, "It is now marked as an expected failure.")
        if test.file and not (own or is_whole_run(test) or self._checkout.read(test.file)):
            return Judgement(Standing.SILENCED, f"`{test.file}` is gone.")
        if seen.status is Status.FAILED:
            said = f"`{shorten(seen.sample, 200)}`" if seen.sample else ""
            if seen.is_failure_of(test):
                return Judgement(Standing.STILL_FAILS, said).also(refusals(run))
            is_unrun = test.names and not run.observation.was_steered
            if is_unrun and seen.result and seen.result.id == UNEXPLAINED_ID:
                printed = shorten(" ".join(telling_lines(sanitise(seen.result.output))[-3:]), 300)
                said = f"The command now fails before it: `{printed}`" if printed else said
            standing = Standing.UNCHECKED if refusals(run) else Standing.FAILS_OTHERWISE
            return Judgement(standing, said).also(refusals(run))
        if seen.result and seen.result.is_unbuilt:
            said = shorten(seen.result.error.message.strip().partition("\n")[0], 200)
            return Judgement(Standing.FAILS_OTHERWISE, f"It does not build: `{said}`")
        if not test.names and (red := [each for each in own if each.status in RED]):
            why = f"Now {count(len(red), 'test')} failed, such as `{shorten(red[0].title, 100)}`."
            return Judgement(Standing.FAILS_OTHERWISE, why)
        if own and all(each.status is Status.SKIPPED for each in own):
            return Judgement(Standing.SILENCED, "It is skipped, or marked as an expected failure.")
        if is_whole_run(test) and not test.names and run.observation.status:
            why = f"The command exits with status {run.observation.status}."
            return Judgement(Standing.FAILS_OTHERWISE, why).also(refusals(run))
        if seen.status is Status.PASSED:
            return None
        if not run.observation.was_steered or test.runner == FROM_LOG:
            return unchecked("the command ran no test by this name").also(refusals(run))
        why = "The command did not run it. It was deleted, renamed or deselected."
        return Judgement(Standing.SILENCED, why)

    def _passing(self, failed: _Failed) -> Judgement:
        if why := self._why_a_pass_says_nothing(failed):
            return unchecked(why)
        judgement = Judgement(Standing.FIXED)
        if failed.has_trigger:
            flake = Flake(
                failed.subject, failed.bundle, failed.conditions, failed.edits, self._experiments
            )
            judgement = flake.judge()
        if judgement.standing is Standing.FIXED and failed.edits.has_lost_its_statement:
            return judgement.also("The statement at which it failed was edited.")
        return judgement

    def _why_a_pass_says_nothing(self, failed: _Failed) -> str:
        if failed.has_trigger:
            return ""
        if failed.is_flaky:
            return (
                "it passes, but it fails only at times, and no way is known to make it fail on"
                " demand. So a pass does not show that it is fixed"
            )
        if failed.head.failed:
            return ""
        if failed.head.of:
            return "it passes, but in the last run's experiments it passed too"
        if self._is_same_tree:
            return "it passes, but no source has changed since it failed, so it may be a flake"
        return ""
