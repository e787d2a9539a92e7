"""Puts a run into words while its evidence is at hand, so that `triage.json` can be shown alone."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...ecosystems.relocking import locks_of
from ...schemas.fix_pack import PackedFix, Severity
from ...schemas.history import Outcome
from ...schemas.narrative import CauseText, Narrative
from ...schemas.triage import Reported, Triage
from ...schemas.verdict import Suspect
from . import checks, difference, failed_command, mainline, quarantine, wording
from .causes import are_settled
from .commands import update_command
from .context import ReportContext
from .footer import footer
from .grouping import FailureGroup

_STRIP_LENGTH = 10
_MOST_PROMPTS = 3


def narrative(
    triage: Triage,
    groups: Sequence[FailureGroup],
    context: ReportContext,
    fixes: Sequence[PackedFix],
) -> Narrative:
    due = [fix.agent_prompt for fix in fixes if fix.severity is not Severity.INFO]
    texts = tuple(_describe(group, context) for group in groups)
    return Narrative(
        name=context.name,
        causes=texts,
        prompts=tuple(due[:_MOST_PROMPTS]),
        fixes=len(fixes),
        patch_file=context.patch_file,
        locks=_outdated_locks(groups, context),
        footer=footer(triage, context, is_settled=are_settled(triage, texts)),
    )


def _outdated_locks(groups: Sequence[FailureGroup], context: ReportContext) -> tuple[str, ...]:
    manifests = (each.manifest for group in groups for each in group.packages if each.manifest)
    locks = {k: v for each in manifests for k, v in locks_of(each, context.checkout).items()}
    return tuple(f"`{path}` with `{command}`" for path, command in locks.items())


def _describe(group: FailureGroup, context: ReportContext) -> CauseText:
    """What experiments showed about the default branch takes the place of weaker evidence."""
    is_check = group.first.entry.check
    text = _describe_findings(group) if is_check else _describe_tests(group, context)
    course, commit = mainline.course(group)
    return replace(
        text,
        course=course,
        commit=commit,
        next_step=mainline.next_step(group, context.branch) or text.next_step,
        excerpt=mainline.excerpt(group) or text.excerpt,
        proved=" ".join(filter(None, (*mainline.proved(group, context.branch), text.proved))),
        inferred="" if mainline.is_explained(group) else text.inferred,
    )


def _describe_tests(group: FailureGroup, context: ReportContext) -> CauseText:
    first, changed = group.first, wording.blamed_hunk(group)
    suspects = [Suspect(changed.at.path, changed.at.line)] if changed else first.entry.suspects
    return CauseText(
        failures=tuple(member.entry.id for member in group.members),
        basis=group.basis,
        in_tests=all(member.failure.test.names for member in group.members),
        was_rerun=bool(first.bundle and first.bundle.analysis.failed_reruns),
        next_step=wording.next_step(group),
        error=wording.error_line(first),
        difference=difference.lines_of(first.failure.test.error, wording.error_line(first)),
        raised_at=wording.raised_at(first),
        other_errors=tuple(wording.other_errors(first)),
        printed=failed_command.last_lines(first),
        suspect=next(iter(suspects), None),
        excerpt=tuple(wording.excerpt(group)),
        disagrees=first.advice.disagrees,
        assertion=first.bundle.statement if first.bundle and first.advice.disagrees else None,
        ranked=tuple(wording.ranked_lines(group, context.checkout)),
        proved=" ".join(wording.proved(group)),
        observed=" ".join(wording.observed(first, context.branch)),
        inferred=wording.inferred(group),
        outcomes=_outcomes(first),
        update_command=update_command(first),
        quarantine=quarantine.offer(group, context.today),
    )


def _describe_findings(group: FailureGroup) -> CauseText:
    has_culprits = group.findings and group.findings.proof.culprits
    return CauseText(
        failures=tuple(member.entry.id for member in group.members),
        basis=group.basis,
        in_tests=False,
        next_step=checks.next_step(group),
        error=checks.first_line(group.first.entry),
        excerpt=tuple(wording.excerpt(group)) if has_culprits else (),
        proved=" ".join(checks.proved(group)),
        observed=" ".join(checks.observed(group)),
    )


def _outcomes(reported: Reported) -> tuple[Outcome, ...] | None:
    if not (reported.bundle and reported.bundle.analysis.has_history):
        return None
    last = tuple(map(Outcome, reported.bundle.analysis.outcomes[-_STRIP_LENGTH:]))
    return last if last or reported.failure.test.names else None
