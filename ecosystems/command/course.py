"""Lays a run's reports over the steps of its command, to tell what became of each step."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ...plumbing.sanitise import redact
from ...schemas.run import Launch, Report, Status, TestResult
from ..checks.tools import Tool, catalogue, shows, tool_named
from .programs import name_of
from .steps import Role, Step

_SEVERAL_REPORTS = ("jvm", "go")  # One call may leave many, so the first call answers for all.
_TAKES_NO_VALUE = re.compile(r"run|-[av]+|--(?:all-files|verbose|show-diff-on-failure|.+=.*)")


class Course(NamedTuple):
    """This is what became of a command's steps, as far as the reports show it."""

    ran: list[Role]
    failed: list[Role]
    never_ran: list[Step]
    unsettled: list[Step]  # Each may have failed, or may have started the runner that did.
    vague: list[Step]  # Each has findings, but may have failed for more than those.


def course_of(steps: Sequence[Role], reports: Sequence[Report], log: str = "") -> Course:
    """Gives each runner's reports to its steps in turn, and follows what each outcome implies."""
    waiting = [report for report in reports if report.tests]
    findings = [test for report in reports for test in report.tests if test.check]
    ran: list[Role] = []
    failed: list[Role] = []
    never_ran: list[Role] = []
    vague: list[Step] = []
    for index, role in enumerate(steps):
        if role.step.is_unrun or any(each.step in role.needs for each in failed):
            never_ran.append(role)
            continue
        own = [each for each in waiting if each.tests[0].runner == role.step.runner]
        is_last = all(later.step.runner != role.step.runner for later in steps[index + 1 :])
        own = own if is_last or role.step.runner in _SEVERAL_REPORTS else own[:1]
        waiting = [each for each in waiting if not any(each is taken for taken in own)]
        found = findings_of(role.step, findings)
        if own or found or _says_that_it_passed(role.step, steps, log):
            ran.append(role)
        if found or any(test.status is Status.FAILED for each in own for test in each.tests):
            failed.append(role)
        if not all(_is_understood(each, role.step) for each in found):
            vague.append(role.step)
    passed = {step for role in ran for step in role.needs}
    unsettled = [
        role.step
        for role in steps
        if role not in ran and role not in never_ran
        if role.step.is_unknown or (role.counts and role.step not in passed)
    ]
    missed = [role.step for role in never_ran if role.counts or role.step.runner]
    return Course(ran, failed, missed, unsettled, vague)


def line_of(step: Step) -> str:
    return " ".join([name_of(step.words[0]), *step.words[1:]])


@lru_cache(1024)
def tools_of(step: Step) -> list[Tool]:
    """Lists the checks that a step is. One program may both lint and format."""
    return [tool for tool in catalogue().tools if tool.is_started_by(line_of(step))]


@lru_cache(1024)
def launch_of(step: Step) -> Launch | None:
    """Says how to start a step by itself, if its folder is known."""
    if step.folder is None:
        return None
    is_bare = not (step.wrappers or step.entry) and "/" not in step.words[0]
    launcher = next((tool.launcher for tool in tools_of(step) if is_bare), "")
    words = map(redact, (*step.entry, *step.wrappers, *step.words))
    return Launch(step.folder, (*launcher.split(), *words))


def with_one_hook(launch: Launch, hook: str) -> Launch:
    """Narrows a launch of pre-commit to one hook, unless it already chooses one."""
    if not hook or "run" not in launch.words:
        return launch
    at = len(launch.words) - launch.words[::-1].index("run")
    pairs = pairwise(launch.words[at - 1 :])
    if any(_TAKES_NO_VALUE.fullmatch(one) and not other.startswith("-") for one, other in pairs):
        return launch
    return replace(launch, words=(*launch.words[:at], hook, *launch.words[at:]))


def findings_of(step: Step, findings: Sequence[TestResult]) -> list[TestResult]:
    return [each for each in findings if each.launch and each.launch == launch_of(step)]


def _is_understood(finding: TestResult, step: Step) -> bool:
    """Says whether a finding is from a known tool, in a step that hides no other failure."""
    tool = tool_named(finding.check.tool if finding.check else "")
    return bool(tool.name) and any(each is tool or each.runs_others for each in tools_of(step))


def _says_that_it_passed(step: Step, steps: Sequence[Role], log: str) -> bool:
    """Only a tool that the command starts once can be told by its words of success."""
    return not step.runner and any(
        shows(tool.passed, log) and sum(tool in tools_of(each.step) for each in steps) == 1
        for tool in tools_of(step)
    )
