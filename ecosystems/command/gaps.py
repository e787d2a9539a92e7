"""Finds what the failed tests of a red run leave unexplained, and what they kept from running."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...checkout.files import Checkout
from ...checkout.folders import folders_above
from ...plumbing.text import shorten
from ...schemas.run import Report, Status, TestResult, TestRun
from ...schemas.triage import UNEXPLAINED_STATUS, UNRUN_STEPS
from ..runners import UNKNOWN
from . import Invocation, make
from .endings import ENDINGS
from .programs import name_of
from .steps import Role, Step, roles
from .unfolding import unfold

_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)
_NAMED_STEPS = 4
_OPTIONS_BY_VARIABLE = ("PYTEST_ADDOPTS", "MAVEN_ARGS")
_SEVERAL_REPORTS = ("jvm", "go")  # One call may leave many, so the first call answers for all.


class Gap(NamedTuple):
    reason: str  # a degradation's
    detail: str


class Course(NamedTuple):
    """This is what became of a command's steps, as far as the runners' reports show it."""

    failed: list[Role]
    never_ran: list[Step]
    unsettled: list[Step]  # Each may have failed, or may have started the runner that did.


def gaps(run: TestRun, status: int, invocation: Invocation | None, checkout: Checkout) -> list[Gap]:
    """A run that failed outside its tests has no gap here, since that is a failure of its own."""
    failed = [
        test for report in run.reports for test in report.tests if test.status is Status.FAILED
    ]
    if not any(test.names or test.runner != UNKNOWN.name for test in failed):
        return []
    if invocation is None:  # The user vouches for the status, but may have taken it from `make`.
        is_own = status in (0, 1, make.FAILED) or _is_runners_own(status, failed, run)
        return [] if is_own else [_foreign(status)]
    course = course_of(list(roles(unfold(invocation, checkout))), run.reports)
    signs = _signs([role.step for role in course.failed], invocation, checkout)
    if not status:  # The command ignores the runner's status, so only missing tests matter.
        return [gap for gap in signs if gap.reason not in (UNEXPLAINED_STATUS, UNRUN_STEPS)]
    found = [*signs, *_of_steps(course)]
    if odd := make.ODD_ENDING.search(_COLOURS.sub("", invocation.log)):
        detail = f"The failed tests do not account for what `make` says: {shorten(odd[1], 60)}."
        found.append(Gap(UNEXPLAINED_STATUS, detail))
    is_explained = any(
        status == role.status if role.status else _is_runners_own(status, failed, run)
        for role in course.failed
        if role.counts
    )
    return found if is_explained or course.unsettled else [*found, _foreign(status)]


def course_of(steps: Sequence[Role], reports: Sequence[Report]) -> Course:
    """Gives each runner's reports to its steps in turn, and follows what each outcome implies."""
    waiting = [report for report in reports if report.tests]
    ran: list[Role] = []
    failed: list[Role] = []
    never_ran: list[Role] = []
    for index, role in enumerate(steps):
        if any(each.step in role.needs for each in failed):
            never_ran.append(role)
            continue
        own = [each for each in waiting if each.tests[0].runner == role.step.runner]
        is_last = all(later.step.runner != role.step.runner for later in steps[index + 1 :])
        if own := own if is_last or role.step.runner in _SEVERAL_REPORTS else own[:1]:
            waiting = [each for each in waiting if not any(each is taken for taken in own)]
            ran.append(role)
            if any(test.status is Status.FAILED for each in own for test in each.tests):
                failed.append(role)
    passed = {step for role in ran for step in role.needs}
    unsettled = [
        role.step
        for role in steps
        if role not in ran and role not in never_ran
        if role.step.is_unknown or (role.counts and role.step not in passed)
    ]
    missed = [role.step for role in never_ran if role.counts or role.step.runner]
    return Course(failed, missed, unsettled)


def _of_steps(course: Course) -> Iterator[Gap]:
    if course.never_ran:
        after = _named([role.step for role in course.failed])
        yield Gap(UNRUN_STEPS, f"{_named(course.never_ran)} never ran, since {after} failed.")
    if unknown := [step for step in course.unsettled if step.is_unknown or not course.failed]:
        detail = (
            f"whyred can't tell what {_named(unknown)} runs, so more may have failed or not run."
        )
        yield Gap(UNEXPLAINED_STATUS, detail)
    elif course.unsettled:
        yield Gap(UNEXPLAINED_STATUS, f"{_named(course.unsettled)} may have failed too.")


def _signs(failed: Sequence[Step], invocation: Invocation, checkout: Checkout) -> Iterator[Gap]:
    log = _COLOURS.sub("", invocation.log)
    for step in failed:
        line = " ".join([name_of(step.words[0]), *step.words[1:]])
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
