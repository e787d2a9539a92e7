"""Runs a check in the sandbox, and reads its findings in a form that can be compared."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from typing import NamedTuple

from ...checkout.folders import relative
from ...checkout.paths import PathMap
from ...ecosystems.checks.findings import Finding, Reading, read
from ...ecosystems.checks.tools import Reach, Tool, shows, tool_named
from ...ecosystems.command.course import with_one_hook
from ...sandbox.conditions import Conditions, Interventions
from ...schemas.run import RUN_ID, Status, TestResult
from .experiments import Experiments, Request, Run, Subject
from .hunks import Hunk

_LINE_NUMBER = re.compile(r"(?<=\bline )\d+")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class RunCommand:
    """Runs this command in place of the user's, and to its end."""

    command: str
    label: str = "the check"

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, command=self.command)


class Mark(NamedTuple):
    """A mark is what tells one finding from another."""

    tool: Tool
    path: str
    line: int
    words: str

    @staticmethod
    def of(finding: Finding) -> "Mark":
        return _mark(finding.tool, finding.path, finding.line, finding.summary)

    @staticmethod
    def of_result(test: TestResult) -> "Mark":
        tool = tool_named(test.check.tool if test.check else "")
        return _mark(tool, test.file, test.line, test.error.message)

    @property
    def anywhere(self) -> "Mark":
        """This is the same mark, on whichever line of its file."""
        return self._replace(line=0)


def _mark(tool: Tool, path: str, line: int, summary: str) -> Mark:
    headline = summary.partition("\n")[0]
    if tool.reach is Reach.TESTS:  # A floor is the same whatever the figure that misses it.
        return Mark(tool, path, 0, _NUMBER.sub("#", headline))
    if tool.reach is Reach.WHOLE_FILE or not path:
        return Mark(tool, path, 0, headline)
    return Mark(tool, path, line, _LINE_NUMBER.sub("#", summary))


@dataclass(frozen=True, eq=False)
class CheckRun:
    run: Run
    reading: Reading

    @cached_property
    def findings(self) -> Mapping[Mark, list[Finding]]:
        """These are the findings by their marks. What a passing check prints is no finding."""
        found = defaultdict[Mark, list[Finding]](list)
        for each in self.reading.findings if self.run.observation.status else ():
            found[Mark.of(each)].append(each)
        return dict(found)

    @cached_property
    def marks(self) -> Counter[Mark]:
        return Counter({mark: len(found) for mark, found in self.findings.items()})

    @cached_property
    def marks_anywhere(self) -> Counter[Mark]:
        return Counter(mark.anywhere for mark in self.marks.elements())

    def is_complete(self, tool: Tool, *, has_run: bool) -> bool:
        """Says whether a finding's absence shows anything: the tool ran, and hid nothing."""
        if self.run.observation.status == 0:
            return True
        said = self.reading.said
        return (has_run or shows(tool.passed, said)) and not shows(tool.partial, said)


def step_of(test: TestResult, here: str) -> str:
    """Returns the command that runs a finding's step alone, if that needs no other step."""
    launch = test.launch
    if not (launch and test.check and test.check.stands_alone) or "$" in "".join(launch.words):
        return ""
    line = shlex.join(with_one_hook(launch, test.check.hook).words)
    folder = shlex.quote(f"./{relative(launch.folder, here)}")
    return line if launch.folder == here else f"cd {folder} && {line}"


def run_check(
    experiments: Experiments,
    purpose: str,
    command: str,
    findings: Sequence[TestResult],
    paths: PathMap,
    more: Interventions = (),
    *,
    is_audited: bool = False,
) -> CheckRun:
    """Runs a command that gave these findings, and reads what it gives now."""
    subject = Subject(RUN_ID, TestResult(RUN_ID, "", (), Status.FAILED, check=findings[0].check))
    request = Request(purpose, (subject,), (RunCommand(command), *more), is_audited=is_audited)
    run = experiments.run(request)
    tools = {Mark.of_result(each).tool for each in findings}
    launches = [each.launch for each in findings if each.launch]
    folders = [*dict.fromkeys(each.folder for each in launches)]
    steps = [command, *{shlex.join(each.words) for each in launches}]
    said = [*steps, *(tool.name for tool in tools)]
    return CheckRun(run, read(run.observation.log, paths, said, {e.name: folders for e in tools}))


class LineMap:
    """It tells where a line of the change was at the base."""

    def __init__(self, hunks: Sequence[Hunk]) -> None:
        self._by_path = defaultdict[str, list[Hunk]](list)
        for hunk in hunks:
            self._by_path[hunk.file.path].append(hunk)

    def is_edited(self, path: str) -> bool:
        return any(not each.is_move for each in self._by_path.get(path, ()))

    def old_path(self, path: str) -> str:
        return next((each.file.old_path for each in self._by_path.get(path, ())), path)

    def at_base(self, mark: Mark) -> Mark | None:
        """Returns None if the change wrote the line. A mark with no line has all of its file."""
        line = mark.line
        for hunk in (each for each in self._by_path.get(mark.path, ()) if not each.is_move):
            if hunk.lines is None or not mark.line or mark.line - 1 in hunk.lines:
                return None
            if hunk.lines.stop < mark.line:
                line += len(BytesIO(hunk.removed).readlines()) - len(hunk.lines)
        return mark._replace(path=self.old_path(mark.path), line=line)
