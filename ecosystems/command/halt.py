"""Tells where a command stopped, when no report and no finding says which step failed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...checkout.files import Checkout
from ...schemas.run import Report
from ..checks.streams import plain
from . import Invocation
from .course import course_of
from .programs import name_of
from .steps import Role, Step, roles
from .unfolding import unfold

_HEADING = re.compile(r"^[>$] (.*)", re.MULTILINE)


class Halt(NamedTuple):
    suspects: Sequence[Step] = ()  # One of these failed.
    never_ran: Sequence[Step] = ()


def halt_of(reports: Sequence[Report], invocation: Invocation, checkout: Checkout) -> Halt:
    """Of a command with only one step, there is nothing to tell."""
    steps, log = list(roles(unfold(invocation, checkout))), plain(invocation.log)
    if len(steps) < 2:
        return Halt()
    course = course_of(steps, [e for e in reports if any(test.names for test in e.tests)], log)
    printed: list[str] = _HEADING.findall(log)
    begun = [role for role in steps if _is_announced(role.step, printed)]
    first_of_script = {role.step.heading: role for role in reversed(begun)}
    passed = {step for role in (*first_of_script.values(), *course.ran) for step in role.needs}
    said = _HEADING.sub("", log)

    def shows_no_start(role: Role) -> bool:
        step = role.step
        if begun and step.heading and role not in begun:
            return True
        is_absent = not (invocation.started_a_runner or name_of(step.words[0]) in said)
        return step.is_unrun or bool(step.runner and role.needs - passed and is_absent)

    is_open = [e for e in steps if e.counts and e.step not in passed and e not in course.ran]
    unstarted = {role.step for role in is_open if shows_no_start(role)}
    never_ran = [e.step for e in is_open if e.step in unstarted or e.needs & unstarted]
    suspects = [role.step for role in is_open if role.step not in never_ran]
    return Halt(suspects, never_ran) if suspects else Halt()


def _is_announced(step: Step, printed: Sequence[str]) -> bool:
    return bool(step.heading) and any(each.startswith(step.heading.strip()) for each in printed)
