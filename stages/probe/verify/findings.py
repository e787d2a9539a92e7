"""Runs checks again, and says whether each still gives its findings.

Only the user's command and its own steps are run, and never a command from the earlier outputs.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ....checkout.files import Checkout
from ....ecosystems.command.course import launch_of, tools_of
from ....ecosystems.command.steps import Step
from ....plumbing.text import count, shorten
from ....schemas.run import TestResult
from ..check_runs import CheckRun, Mark, run_check, step_of
from ..experiments import Experiments, Subject
from .judgement import Judgement, Standing, refusals, unchecked


class FindingVerifier:
    def __init__(
        self,
        experiments: Experiments,
        checkout: Checkout,
        command: str,
        steps: Sequence[Step],
        why_not_whole: str,
    ) -> None:
        """`steps` are those that can fail the command. It runs whole unless a reason is given."""
        self._experiments, self._checkout = experiments, checkout
        self._command, self._steps, self._why_not_whole = command, steps, why_not_whole

    def verify(self, findings: Sequence[Subject]) -> dict[str, Judgement]:
        """Of findings that are alike, those that come first are the first to count as fixed."""
        judged: dict[str, Judgement] = {}
        by_command = defaultdict[str, list[Subject]](list)
        for each in findings:
            if not self._is_in_the_command(each.test):
                judged[each.id] = Judgement(Standing.SILENCED, "The command no longer runs it.")
            elif self._why_not_whole and not self._own_step(each.test):
                judged[each.id] = unchecked(self._why_not_whole)
            else:
                by_command[self._own_step(each.test) or self._command].append(each)
        for command, own in by_command.items():
            tests = [each.test for each in own]
            run = run_check(self._experiments, "is it fixed?", command, tests, self._checkout.paths)
            judged |= self._judge(own, run)
        return judged

    def _own_step(self, test: TestResult) -> str:
        is_known = test.launch and any(launch_of(each) == test.launch for each in self._steps)
        return step_of(test, self._experiments.sandbox.folder) if is_known else ""

    def _is_in_the_command(self, test: TestResult) -> bool:
        """A step that is the tool itself must still be there. A wrapper may be any other step."""
        tool, is_direct = Mark.of_result(test).tool, bool(test.check and test.check.is_direct)
        return not test.launch or any(
            step.is_unknown
            or tool in tools_of(step)
            or launch_of(step) == test.launch
            or (not is_direct and step.words[0] in test.launch.words)
            for step in self._steps
        )

    def _judge(self, findings: Sequence[Subject], run: CheckRun) -> dict[str, Judgement]:
        """Lines move, so findings are counted by their files and words."""
        marks = {each: Mark.of_result(each.test).anywhere for each in findings}
        gone = Counter(marks.values()) - run.marks_anywhere
        new = run.marks_anywhere - Counter(marks.values())
        judged: dict[str, Judgement] = {}
        for each in sorted(findings, key=lambda each: Mark.of_result(each.test) in run.marks):
            if gone[marks[each]] > 0:
                gone[marks[each]] -= 1
                judged[each.id] = self._of_absent(each.test, run, new)
            else:
                judged[each.id] = Judgement(Standing.STILL_FAILS)
        return judged

    def _of_absent(self, test: TestResult, run: CheckRun, new: Counter[Mark]) -> Judgement:
        old, rule = Mark.of_result(test), test.check.rule if test.check else ""
        if run.run.was_cut:
            return unchecked(self._experiments.budget.why_spent)
        has_run = any(mark.tool is old.tool for mark in run.marks)
        if not run.is_complete(old.tool, has_run=has_run):
            return unchecked("the check did not run to its end").also(refusals(run.run))
        has_moved = bool(old.path) and self._checkout.read(old.path) is None
        for mark in (mark for mark in run.marks if mark.anywhere in new and mark.tool is old.tool):
            finding = run.findings[mark][0]
            if has_moved and mark.words == old.words:
                return Judgement(Standing.STILL_FAILS, f"It is now in `{mark.path}`.")
            if mark.path == old.path and finding.rule == rule:
                said = shorten(finding.summary.partition("\n")[0], 200)
                return Judgement(Standing.FAILS_OTHERWISE, f"`{said}`")
        more = f"The check has {count(new.total(), 'new finding')}." if new else ""
        return Judgement(Standing.FIXED, more)
