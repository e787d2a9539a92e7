"""Finds what the failures of a red run leave unexplained, and what they kept from running."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...checkout.files import Checkout
from ...checkout.folders import folders_above
from ...plumbing.text import count, shorten
from ...schemas.run import Status, TestResult, TestRun
from ...schemas.triage import UNEXPLAINED_STATUS, UNRUN_STEPS
from ..checks.streams import streams
from ..checks.tools import shows, tool_named
from ..runners import UNKNOWN
from . import Invocation, make
from .course import Course, course_of, line_of, tools_of
from .endings import ENDINGS
from .halt import Halt, halt_of
from .steps import Step, roles
from .unfolding import unfold

_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)
_NAMED_STEPS = 4
_OPTIONS_BY_VARIABLE = ("PYTEST_ADDOPTS", "MAVEN_ARGS")


class Gap(NamedTuple):
    reason: str  # a degradation's
    detail: str


def gaps(run: TestRun, status: int, invocation: Invocation | None, checkout: Checkout) -> list[Gap]:
    """A run that failed outside its tests has a failure of its own, so it only gets a place."""
    red = [test for report in run.reports for test in report.tests if test.status is Status.FAILED]
    failed, findings = [e for e in red if not e.check], [e for e in red if e.check]
    if not (findings or any(test.names or test.runner != UNKNOWN.name for test in failed)):
        if not (status and failed and invocation):
            return []
        return [*_of_halt(halt_of(run.reports, invocation, checkout))]
    if invocation is None:  # The user vouches for the status, but may have taken it from `make`.
        is_own = status in (0, 1, make.FAILED) or _is_runners_own(status, failed, run)
        return [] if is_own else [_foreign(status)]
    log = "\n".join(each.text for each in streams(invocation.log, checkout.paths))
    course = course_of(list(roles(unfold(invocation, checkout))), run.reports, log)
    signs = _signs([role.step for role in course.failed], invocation, checkout)
    if not status:  # The command ignores the runner's status, so only missing tests matter.
        return [gap for gap in signs if gap.reason not in (UNEXPLAINED_STATUS, UNRUN_STEPS)]
    found = [*signs, *_of_steps(course, has_findings=bool(findings))]
    found += _of_checks(findings, course, log, checkout)
    if odd := make.ODD_ENDING.search(_COLOURS.sub("", invocation.log)):
        detail = f"The failed tests do not account for what `make` says: {shorten(odd[1], 60)}."
        found.append(Gap(UNEXPLAINED_STATUS, detail))
    is_explained = any(
        status == role.status
        if role.status
        else _is_checks_own(status, role.step, course)
        or (role.step.runner and _is_runners_own(status, failed, run))
        for role in course.failed
        if role.counts
    )
    return found if is_explained or course.unsettled else [*found, _foreign(status)]


def _of_halt(halt: Halt) -> Iterator[Gap]:
    at = ("one of " if len(halt.suspects) > 1 else "") + _named(halt.suspects)
    if halt.never_ran:
        yield Gap(
            UNRUN_STEPS, f"The command failed at {at}, so {_named(halt.never_ran)} never ran."
        )
    elif halt.suspects:
        yield Gap(UNEXPLAINED_STATUS, f"The command failed at {at}.")


def _of_steps(course: Course, *, has_findings: bool) -> Iterator[Gap]:
    if course.never_ran:
        after = _named([role.step for role in course.failed]) or "an earlier step"
        yield Gap(UNRUN_STEPS, f"{_named(course.never_ran)} never ran, since {after} failed.")
    is_lost = not (course.failed or has_findings)
    if unknown := [step for step in course.unsettled if step.is_unknown or is_lost]:
        detail = (
            f"whyred can't tell what {_named(unknown)} runs, so more may have failed or not run."
        )
        yield Gap(UNEXPLAINED_STATUS, detail)
    elif course.unsettled:
        yield Gap(UNEXPLAINED_STATUS, f"{_named(course.unsettled)} may have failed too.")


def _of_checks(
    findings: Sequence[TestResult], course: Course, log: str, checkout: Checkout
) -> Iterator[Gap]:
    if course.vague:
        checks = (each.check for each in findings if each.check)
        hooks = {each.hook for each in checks if not tool_named(each.tool).name}
        is_one_hook = len(course.vague) == len(hooks) == 1 and all(hooks)
        subject = f"The hook `{min(hooks)}`" if is_one_hook else _named(course.vague)
        detail = f"{subject} may have failed for more than the findings in its output."
        yield Gap(UNEXPLAINED_STATUS, detail)
    said = "\n".join([*(line_of(role.step) for role in course.failed), log])
    for name in dict.fromkeys(each.check.tool for each in findings if each.check):
        if partial := re.search(tool_named(name).partial, said, re.MULTILINE):
            hidden = partial.groupdict().get("hidden")
            more = hidden and f"has {count(int(hidden), 'more finding')} than it has shown"
            more = more or "may have more findings once these are mended"
            yield Gap(UNEXPLAINED_STATUS, f"`{name}` {more}.")
    for step in (role.step for role in course.failed):
        for file, setting in (tool.stops for tool in tools_of(step)):
            if any(shows(setting, each) for each in _configuration(step, file, checkout)):
                yield Gap(UNRUN_STEPS, f"{_named([step])} is set to stop after a failure.")


def _is_checks_own(status: int, step: Step, course: Course) -> bool:
    """Says whether a check exits so. Of a step that is only partly read, enough has been said."""
    return step in course.vague or any(status in tool.statuses for tool in tools_of(step))


def _signs(failed: Sequence[Step], invocation: Invocation, checkout: Checkout) -> Iterator[Gap]:
    log = _COLOURS.sub("", invocation.log)
    for step in failed:
        line = line_of(step)
        for ending in (each for each in ENDINGS if each.is_started_by(line)):
            files = _configuration(step, ending.configuration, checkout)
            options = [invocation.variables.get(name, "") for name in _OPTIONS_BY_VARIABLE]
            settings = "\n".join([line, *options, *files])
            for sign in ending.signs:
                if sign.holds(line, settings, log):
                    yield Gap(sign.reason, f"{_named([step])} {sign.meaning}.")


def _configuration(step: Step, pattern: str, checkout: Checkout) -> Iterator[str]:
    """Reads the files of these names from the step's folder upwards, and any that it names."""
    here = step.folder or ""
    folders = {here, "", *folders_above(here)}
    named = {
        posixpath.normpath(posixpath.join(here, word.rpartition("=")[2]))
        for flag, word in zip(step.words, step.words[1:], strict=False)
        if re.match(r"(?:-c|--(?:cov-)?config)$", flag) or re.match(r"--(?:cov-)?config=", word)
    }
    for path in sorted(checkout.files):
        folder, name = posixpath.split(path)
        if path in named or (folder in folders and re.fullmatch(pattern, name)):
            # A package's scripts hold the flags of other commands than this one.
            text = re.sub(
                r'"scripts"\s*:\s*\{(?:"(?:\\.|[^"\\])*"|[^"}])*\}', "", checkout.read(path) or ""
            )
            yield _COMMENT.sub("", text)


def _is_runners_own(status: int, failed: Sequence[TestResult], run: TestRun) -> bool:
    """Whether the runner of a failed test exits so. One that broke off may exit as it likes."""
    if any(not test.names or test.is_unfinished for test in failed):
        return True
    usual = {each.runner: each.statuses for each in ENDINGS}
    return any(report.unrun for report in run.reports) or any(
        test.runner not in usual or status in (usual[test.runner] or (min(len(failed), 255),))
        for test in failed
    )


def _foreign(status: int) -> Gap:
    return Gap(UNEXPLAINED_STATUS, f"The failed tests do not account for exit status {status}.")


def _named(steps: Sequence[Step]) -> str:
    texts = [shorten(step.text, 80).replace("`", "'") for step in steps[:_NAMED_STEPS]]
    named, more = ", ".join(f"`{text}`" for text in texts), len(steps) - _NAMED_STEPS
    return f"{named} and {more:,} more" if more > 0 else named
