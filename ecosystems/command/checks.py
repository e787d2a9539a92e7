"""Makes failures of the findings in a log, and tells which step of the command printed each.

Text that only looks like a finding is left out: that of a step which passed or whose status is
ignored, and that which a test printed.
"""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from ...checkout.files import Checkout
from ...checkout.folders import relative
from ...plumbing.sanitise import redact
from ...schemas.run import RED, Check, Error, Launch, Report, Status, TestResult
from ..checks.findings import Finding, Reading, read
from ..checks.tools import Reach, Tool, catalogue, shows
from ..reading.printed import error_in
from ..reading.results import as_namesakes, broken
from ..runners import UNKNOWN
from . import Invocation
from .course import course_of, launch_of, line_of, tools_of, with_one_hook
from .programs import name_of
from .steps import Role, Step, roles
from .unfolding import unfold

_NAMELESS = "check"
_MOST_FILES_TO_FIX = 20


def with_checks(reports: list[Report], invocation: Invocation, checkout: Checkout) -> list[Report]:
    """Adds the findings to the reports of a red run, in place of the log's one error."""
    of_tests = [each for each in reports if not _is_of_the_log(each)]
    steps = _Steps(list(roles(unfold(invocation, checkout))), of_tests)
    lines = [line_of(role.step) for role in steps.roles]
    reading = read(invocation.log, checkout.paths, lines, steps.folders())
    found = list(steps.sources(reading))
    if not found:
        return reports
    fixable = defaultdict[tuple[Tool, str | None], set[str]](set)
    for each, _ in found:
        if each.is_fixable and each.path:
            fixable[each.tool, each.folder].add(each.path)
    results = as_namesakes(
        [_result(each, role, steps, fixable[each.tool, each.folder]) for each, role in found]
    )
    with_findings = [*of_tests, Report("the checks", results)]
    course = course_of(steps.roles, with_findings, reading.said)
    # Where steps have passed and all else is known, a further error is likely the noise of those.
    is_noise = any(role.needs for role in course.failed) and not (course.unsettled or course.vague)
    if len(of_tests) < len(reports) and not is_noise and (error := error_in(reading.rest)):
        return [*with_findings, Report("the log", [broken("", UNKNOWN.name, error)])]
    return with_findings


def _is_of_the_log(report: Report) -> bool:
    """Says whether a report holds only the stand-in for an error that no runner described."""
    return report.name == "the log" and not any(each.names or each.file for each in report.tests)


class _Steps:
    """These are the steps of a command, as far as the runners' reports show their outcomes."""

    def __init__(self, steps: Sequence[Role], reports: Sequence[Report]) -> None:
        self.roles = steps
        course = course_of(steps, reports)
        passed = {step for role in course.ran for step in role.needs}
        self._ran = [role for role in course.ran if role.step not in passed]
        self._open = [role for role in steps if role.step in course.unsettled or role in self._ran]
        red = [test for report in reports for test in report.tests if test.status in RED]
        self.has_failed_tests = any(test.status is Status.FAILED for test in red)
        texts = (text for test in red for text in (test.output, *(e.stack for e in test.errors)))
        self._said_by_tests = {line.strip() for text in texts for line in text.split("\n")}
        self._own = cache(self._own_steps)

    def folders(self) -> dict[str, list[str]]:
        """Lists, for each tool, the folders in which it may have run."""
        return {
            tool.name: [
                role.step.folder
                for role in self._own(tool) or self._open
                if role.step.folder is not None
            ]
            for tool in catalogue().tools
        }

    def sources(self, reading: Reading) -> Iterator[tuple[Finding, Role | None]]:
        """Yields each finding that failed the command, with its step if only one is possible."""
        owned = [(each, _likeliest(each, self._own(each.tool))) for each in reading.findings]
        failed = {own[0] for _, own in owned if len(own) == 1}
        passed = {step for role in failed for step in role.needs}
        ends = {role.step for role in failed} - passed
        left = [e for e in self._open if e.step not in passed and ends.isdisjoint(e.needs)]
        hosts = {
            tool: [] if shows(tool.lenient, reading.said) else self._hosts(tool, left)
            for tool in {each.tool for each in reading.findings}
        }
        for finding, own in owned:
            if own:
                possible = [role for role in own if role.step not in passed]
            elif finding.text.partition("\n")[0].strip() in self._said_by_tests:
                continue
            else:
                possible = hosts[finding.tool]
            if possible:
                yield finding, possible[0] if len(possible) == 1 else None

    def _own_steps(self, tool: Tool) -> list[Role]:
        own = [role for role in self._open if role.counts and tool in tools_of(role.step)]
        if tool.reach is Reach.TESTS:  # A runner that checks its floor has also left a report.
            own = [role for role in own if role in self._ran] or own
        return [role for role in own if not shows(tool.lenient, line_of(role.step))]

    def _hosts(self, tool: Tool, left: Sequence[Role]) -> list[Role]:
        """Lists the steps that may have started a tool which is no step of its own."""
        steps = [role for role in left if role.counts and not role.step.runner]
        if not tool.name and self.has_failed_tests:  # Any line may be a test's.
            steps = [role for role in steps if not role.step.is_unknown]
        if any(tool in tools_of(role.step) for role in self.roles):  # Its own step has passed.
            return [role for role in steps if role.step.is_unknown or _runs_others(role.step)]
        vague = [role for role in steps if _runs_others(role.step) or not tools_of(role.step)]
        return vague or steps


def _runs_others(step: Step) -> bool:
    return any(tool.runs_others for tool in tools_of(step))


def _likeliest(finding: Finding, steps: Sequence[Role]) -> Sequence[Role]:
    """Narrows the steps of one tool to those whose folder and arguments hold a finding's file."""

    def holds(step: Step, words: Sequence[str]) -> bool:
        places = (posixpath.normpath(posixpath.join(step.folder or "", each)) for each in words)
        return any(f"{finding.path}/".startswith(f"{each}/") for each in places)

    if len(steps) < 2:
        return steps
    named = [role for role in steps if holds(role.step, role.step.words[1:])]
    return named or [role for role in steps if holds(role.step, ["."])] or steps


def _result(
    finding: Finding, role: Role | None, steps: _Steps, fixable: Collection[str]
) -> TestResult:
    tool, step = finding.tool, role and role.step
    is_direct = step is not None and tool in tools_of(step)
    earlier = steps.roles[: steps.roles.index(role)] if role else ()
    is_unprepared = all(each.step.runner or tools_of(each.step) for each in earlier)
    launch = step and launch_of(step)
    hook = finding.hook if step and _runs_others(step) else ""
    name = tool.name or _name_of(step, finding.hook)
    own_launch = with_one_hook(launch, hook) if launch and is_direct else None
    check = Check(
        name,
        finding.rule,
        fix_command=_fix_command(finding, own_launch, fixable),
        is_direct=is_direct and not tool.runs_others,
        stands_alone=launch is not None and (tool.is_local or is_unprepared),
        follows_failed_tests=steps.has_failed_tests,
        hook=hook,
    )
    return TestResult(
        "::".join(filter(None, (name, finding.path, finding.rule))),
        finding.path,
        (),
        Status.FAILED,
        errors=(Error(f"{finding.summary}\n{finding.detail}".rstrip(), finding.text),),
        line=finding.line,
        launch=launch,
        check=check,
    )


def _name_of(step: Step | None, hook: str) -> str:
    """Names an unknown tool after its hook or program. It must not pass for a known tool."""
    is_program = step and not (step.is_unknown or tools_of(step))
    name = name_of(step.words[0]) if step and is_program else hook
    return _NAMELESS if any(name == tool.name for tool in catalogue().tools) else name


def _fix_command(finding: Finding, launch: Launch | None, fixable: Collection[str]) -> str:
    """Rewrites the user's own command line where that is known, so that its options are kept.

    Otherwise the command names the files with findings, so that it rewrites no others.
    """
    tool = finding.tool
    if not finding.is_fixable:
        return ""
    if launch is None or any("$" in word for word in launch.words):
        if not (finding.path and len(fixable) <= _MOST_FILES_TO_FIX):
            return ""
        folder = finding.folder or ""
        files = sorted(re.sub("^(?=[-@])", "./", relative(path, folder)) for path in fixable)
        launch = Launch(folder, (*tool.launcher.split(), *tool.usual.split(), *files))
    line = shlex.join(launch.words)
    for pattern, replacement in tool.fix:
        line = re.sub(pattern, replacement, line)
    line = f"cd {shlex.quote(f'./{launch.folder}')} && {line}" if launch.folder else line
    return line if line.isprintable() and redact(line) == line else ""
