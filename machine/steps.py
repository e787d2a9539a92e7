"""The work and the conditions of the table's rows."""

from msgspec.structs import astuple, replace

from ..schemas.answers import FixAnswer, RootCauseAnswer, TriageAnswer
from ..schemas.model import Question
from ..schemas.state import Analysed, Bundled, Fixed, Normalised, RootCaused, Triaged
from ..schemas.triage import Entry, Reported
from ..schemas.verdict import Owner, Suspect, Verdict
from ..stages import fix, root_cause
from ..stages.shared.text import count
from ..stages.triage import model
from ..stages.triage.rules import judge, with_signals
from ..stages.triage.suspects import suspects
from .context import Context

_MERE_GUESS = 0.3  # A fix for a root cause that its own author doubts so much would mislead.


def lacks_history(_: Normalised, context: Context) -> bool:
    return context.no_history is not None


def lacks_model(_: Bundled, context: Context) -> bool:
    return isinstance(context.model, str)


def deserves_root_cause(value: Triaged, context: Context) -> bool:
    if isinstance(context.model, str):
        return False
    wanted = context.model.all_owners or value.verdict.owner is Owner.APP_CODE
    return wanted and value.verdict.confidence >= context.model.threshold


def deserves_fix(value: RootCaused, _: Context) -> bool:
    return value.root_cause.confidence >= _MERE_GUESS


def without_history(value: Normalised, context: Context) -> tuple[Normalised, str]:
    return value, context.no_history or ""


def without_model(value: Bundled, context: Context) -> tuple[Bundled, str]:
    return value, str(context.model)


def analyse(value: Normalised, context: Context) -> tuple[Analysed, str]:
    analysis = context.past.analyse(value.failure)
    context.clusters[analysis.keys.cluster] += 1
    known = f"origin {analysis.origin}, flakiness {analysis.flakiness:.2f}"
    return Analysed(
        value.failure, analysis
    ), known if analysis.has_history else "this run's retries only"


def bundle(value: Analysed, context: Context) -> tuple[Bundled, str]:
    found = with_signals(context.bundler.bundle(value.failure, value.analysis, context.clusters))
    hunks = count(len(found.diff.hunks), "hunk") if found.diff else "no diff"
    reason = (
        f"{count(len(found.product), 'definition')}, {hunks}, {count(len(found.signals), 'signal')}"
    )
    return Bundled(value.failure, value.analysis, found), reason


def triage_by_rules(value: Bundled, _: Context) -> tuple[Triaged, str]:
    return triaged(value, judge(value.bundle))


def triaged(value: Bundled, verdict: Verdict) -> tuple[Triaged, str]:
    reason = f"{verdict.classifier}: {verdict.quadrant.label}, {verdict.confidence:.0%}"
    return Triaged(value.failure, value.analysis, value.bundle, verdict), reason


def ask_verdict(value: Bundled) -> Question[TriageAnswer]:
    return model.question(value.bundle)


def take_verdict(
    value: Bundled, answer: TriageAnswer, asked: Question[TriageAnswer], context: Context
) -> tuple[Triaged, str]:
    return triaged(value, model.verdict(answer, asked.text, context.consultant.model))


def ask_cause(value: Triaged) -> Question[RootCauseAnswer]:
    return root_cause.question(value.bundle, value.verdict)


def take_cause(
    value: Triaged, answer: RootCauseAnswer, _: object, context: Context
) -> tuple[RootCaused, str]:
    cause = root_cause.checked(answer, value.bundle, context.checkout)
    reason = f"{cause.mechanism}, {cause.confidence:.0%}"
    return RootCaused(*astuple(value), root_cause=cause), reason


def ask_fix(value: RootCaused) -> Question[FixAnswer]:
    return fix.question(value.bundle, value.root_cause)


def take_fix(
    value: RootCaused, answer: FixAnswer, _: object, context: Context
) -> tuple[Fixed, str]:
    return Fixed(
        *astuple(value), fix=fix.checked(answer, value.bundle, context.checkout)
    ), "a fix was suggested"


def report(value: Normalised, _: Context) -> tuple[Reported, str]:
    """The entry keeps whatever the walk won before it ended."""
    entry = report_barely(value).entry
    if isinstance(value, Analysed):
        entry = replace(entry, cluster=value.analysis.keys.cluster, origin=value.analysis.origin)
    if isinstance(value, Triaged):
        entry = replace(
            entry, verdict=value.verdict, suspects=suspects(value.bundle, value.verdict.quadrant)
        )
    elif isinstance(value, Bundled):
        hint = judge(value.bundle)
        entry = replace(entry, hint=hint, suspects=suspects(value.bundle, hint.quadrant))
    if isinstance(value, RootCaused):
        cited = (Suspect(each.path, each.line) for each in value.root_cause.files)
        entry = replace(
            entry,
            root_cause=value.root_cause,
            suspects=(*dict.fromkeys((*cited, *entry.suspects)),),
        )
    if isinstance(value, Fixed):
        entry = replace(entry, fix=value.fix)
    return Reported(entry, value), "with a verdict" if entry.verdict else "without a verdict"


def report_barely(value: Normalised) -> Reported:
    """What the test's report alone says. With no cluster, the failure is a cause of its own."""
    failure, test = value.failure, value.failure.test
    error = test.error
    entry = Entry(
        failure.id, test.file, test.title, test.status, error.message, error.stack, failure.id
    )
    return Reported(entry, Normalised(failure))
