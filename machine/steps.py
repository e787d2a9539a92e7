"""The work and the conditions of the table's rows."""

from msgspec.structs import replace

from ..schemas.state import Analysed, Bundled, Normalised, Triaged
from ..schemas.triage import Entry, Reported
from ..schemas.verdict import Verdict
from ..stages.text import count
from ..stages.triage.rules import judge, with_signals
from ..stages.triage.suspects import suspects
from .context import Context


def lacks_history(_: Normalised, context: Context) -> bool:
    return context.no_history is not None


def lacks_model(_: Bundled, context: Context) -> bool:
    return context.no_model is not None


def without_history(value: Normalised, context: Context) -> tuple[Normalised, str]:
    return value, context.no_history or ""


def without_model(value: Bundled, context: Context) -> tuple[Bundled, str]:
    return value, context.no_model or ""


def analyse(value: Normalised, context: Context) -> tuple[Analysed, str]:
    analysis = context.past.analyse(value.failure)
    context.clusters[analysis.fingerprint.cluster] += 1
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


def report(value: Normalised, _: Context) -> tuple[Reported, str]:
    """The entry keeps whatever the walk won before it ended."""
    entry = report_barely(value).entry
    if isinstance(value, Analysed):
        entry = replace(
            entry, cluster=value.analysis.fingerprint.cluster, origin=value.analysis.origin
        )
    if isinstance(value, Triaged):
        entry = replace(
            entry, verdict=value.verdict, suspects=suspects(value.bundle, value.verdict.quadrant)
        )
    elif isinstance(value, Bundled):
        hint = judge(value.bundle)
        entry = replace(entry, hint=hint, suspects=suspects(value.bundle, hint.quadrant))
    return Reported(entry, value), "with a verdict" if entry.verdict else "without a verdict"


def report_barely(value: Normalised) -> Reported:
    """What the test's report alone says. With no cluster, the failure is a cause of its own."""
    failure, test = value.failure, value.failure.test
    error = test.error
    entry = Entry(
        failure.id, test.file, test.title, test.status, error.message, error.stack, failure.id
    )
    return Reported(entry, Normalised(failure))
