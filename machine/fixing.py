"""Holds the work and the conditions of the rows that suggest a fix, and that try it."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import astuple, replace

from ..ecosystems.checks.tools import Reach, tool_named
from ..schemas.answers import FixAnswer
from ..schemas.model import Answer, Question, Usage
from ..schemas.proof import Package
from ..schemas.remedy import Source
from ..schemas.state import Bundled, Fixed, RootCaused, Triaged
from ..stages import fix
from ..stages.report.commands import update_command
from .context import Context
from .sharing import error_or_culprits
from .steps import report

if TYPE_CHECKING:
    from ..stages.probe.fixes.trials import Tried

_MERE_GUESS = 0.3  # A fix for a root cause that its own author doubts so much would mislead.
_OUTCOMES = {True: "verified", False: "it did not work", None: "not verified"}


def deserves_fix(value: RootCaused, _: Context) -> bool:
    return value.root_cause.confidence >= _MERE_GUESS


def needs_no_model(value: Triaged, context: Context) -> bool:
    return bool(_pins(value) or _own_command(value, context))


def may_be_tried(_: Fixed, context: Context) -> bool:
    return context.session is not None


def deserves_second_try(value: Fixed, _: Context) -> bool:
    return value.is_worth_another and value.root_cause is not None and not value.fix.first_try


def ask_fix(alike: Sequence[RootCaused]) -> Question[FixAnswer]:
    return fix.question(alike[0], alike[0].root_cause)


def take_fix(
    value: RootCaused, answer: FixAnswer, _: object, context: Context
) -> tuple[Fixed, str]:
    checked, edits = fix.checked(answer, value.bundle, context.places)
    return Fixed(*astuple(value), fix=checked, edits=edits), "a fix was suggested"


def ask_again(alike: Sequence[Fixed]) -> Question[FixAnswer]:
    value = alike[0]
    assert value.root_cause
    return fix.question(value, value.root_cause, value.fix.as_failed_try)


def take_second_fix(
    value: Fixed, answer: FixAnswer, _: object, context: Context
) -> tuple[Fixed, str]:
    checked, edits = fix.checked(answer, value.bundle, context.places)
    second = replace(checked, first_try=value.fix.as_failed_try)
    return replace(value, fix=second, edits=edits), "another fix was suggested"


def take_own_fix(value: Triaged, context: Context) -> tuple[Fixed, str]:
    if pins := _pins(value):
        own = fix.of_a_tool(Source.PIN)
        return Fixed(*astuple(value), root_cause=None, fix=own, pins=pins), "a pin"
    check, command = value.failure.test.check, _own_command(value, context)
    own = fix.of_a_tool(Source.CHECK, check.tool) if check else fix.of_a_tool(Source.SNAPSHOT)
    return Fixed(*astuple(value), root_cause=None, fix=own, command=command), command


def _pins(value: Triaged) -> tuple[Package, ...]:
    packages = value.bundle.findings.proof.packages if value.bundle.findings else ()
    return packages if all(each.pin and each.manifest for each in packages) else ()


def _own_command(value: Triaged, context: Context) -> str:
    """Returns a tool's own command for a failure that the sandbox has repeated."""
    findings, check = value.bundle.findings, value.failure.test.check
    if not (findings and findings.proof.head.failed) or findings.mine is False:
        return ""
    return check.fix_command if check else update_command(report(value, context)[0]) or ""


def what_is_fixed(value: Bundled) -> Hashable:
    """All the findings that one command fixes are tried together, whatever their rules."""
    assert isinstance(value, Fixed)
    is_check = value.fix.source is Source.CHECK
    return value.fix.source, value.command if is_check else value.pins or error_or_culprits(value)


def formatters_last(value: Bundled) -> float:
    """A formatter must see what the other patches wrote."""
    check = value.failure.test.check
    return -1 - (tool_named(check.tool).reach is Reach.WHOLE_FILE) if check else 0


def ask_trial(alike: Sequence[Fixed]) -> Sequence[Fixed]:
    return alike


def try_fixes(causes: Sequence[Sequence[Fixed]], context: Context) -> "list[Answer[Tried]]":
    from ..stages.probe.fixes.patched import Member

    assert context.session
    members = ([Member(report(each, context)[0].entry, each) for each in e] for e in causes)
    return [Answer(context.session.fixes.try_fix(e, context.places), Usage()) for e in members]


def take_trial(
    value: Fixed, tried: "Tried", alike: Sequence[Fixed], _: Context
) -> tuple[Fixed, str]:
    own = tried.experiments if value is alike[0] else ()
    value = replace(
        value,
        fix=tried.fix,
        is_worth_another=tried.is_worth_another,
        trials=(*value.trials, own),
    )
    return value, f"{_OUTCOMES[tried.fix.verified]}: {tried.fix.verification}"
