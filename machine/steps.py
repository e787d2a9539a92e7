"""Holds the work and the conditions of the table's rows."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import astuple, replace

from ..ecosystems.runners import runner_named
from ..history.known_issues.register import verdict_of
from ..plumbing.sanitise import sanitise
from ..plumbing.text import count
from ..sandbox.settings import CannotRun
from ..schemas.advice import Advice
from ..schemas.answers import RootCauseAnswer, TriageAnswer
from ..schemas.bundle import Bundle
from ..schemas.known import Quarantine
from ..schemas.model import Answer, NoAnswer, Question, Shortfall, Usage
from ..schemas.proof import Findings
from ..schemas.run import Status
from ..schemas.state import Analysed, Bundled, Fixed, Normalised, Progress, RootCaused, Triaged
from ..schemas.triage import CheckEntry, Entry, Reported
from ..schemas.verdict import Suspect, Verdict
from ..stages import root_cause
from ..stages.report.commands import rerun_command
from ..stages.triage import checks, data_race, model, new_code, rules
from ..stages.triage.advice import advise
from ..stages.triage.suspects import suspects
from .context import Context
from .model_client import ModelClient, NoModel

_T = TypeVar("_T")


def lacks_history(value: Normalised, context: Context) -> bool:
    return context.no_history is not None and not value.failure.test.check


def is_finding(value: Bundled, _: Context) -> bool:
    return value.failure.test.check is not None


def is_known(value: Bundled, context: Context) -> bool:
    return context.known.covering(value.failure.test) is not None


def may_be_probed(value: Bundled, context: Context) -> bool:
    """A test that passed on a retry is probed only to provoke it, which takes its error."""
    test = value.failure.test
    may_be_provoked = bool(test.error.message and runner_named(test.runner).disturbances)
    return context.session is not None and (test.status is Status.FAILED or may_be_provoked)


def suspicion(value: Bundled) -> float:
    """Score the most suspect hunk. Time goes first to the failures that may be the author's."""
    return max((each.score for each in value.bundle.hunks), default=0)


def lacks_model(_: Bundled, context: Context) -> bool:
    return isinstance(context.model, NoModel)


def deserves_root_cause(value: Triaged, context: Context) -> bool:
    client = context.model
    is_wanted = isinstance(client, ModelClient) and client.looks_into(value.verdict)
    return is_wanted and not (is_known(value, context) or is_finding(value, context))


def without_history(value: Normalised, context: Context) -> tuple[Normalised, str]:
    return value, str(context.no_history)


def without_model(value: Bundled, context: Context) -> tuple[Bundled, str]:
    return value, context.model.reason if isinstance(context.model, NoModel) else ""


def analyse(value: Normalised, context: Context) -> tuple[Analysed, str]:
    analysis = context.past.analyse(value.failure)
    known = f"origin {analysis.origin}, flakiness {analysis.flakiness:.2f}"
    reason = known if analysis.has_history else "this run's retries only"
    return Analysed(value.failure, analysis), reason


def bundle(value: Analysed, context: Context) -> tuple[Bundled, str]:
    found = context.bundler.bundle(value.failure, value.analysis)
    bundled = rules.weigh(found)
    hunks = count(len(found.diff.hunks), "hunk") if found.diff else "no diff"
    definitions = count(len(found.product), "definition")
    return bundled, f"{definitions}, {hunks}, {count(len(bundled.signals), 'signal')}"


def ask_proof(alike: Sequence[Bundled]) -> list[Bundle]:
    return [each.bundle for each in alike]


def experiment(
    groups: Sequence[list[Bundle]], context: Context
) -> Sequence[Answer[dict[str, Findings]] | NoAnswer]:
    """Whatever goes wrong in an experiment costs only the proof."""
    assert context.session
    try:
        return [Answer(context.session.study(each), Usage()) for each in groups]
    except Exception as error:
        reason = str(error) if isinstance(error, CannotRun) else f"an error in whyred, `{error!r}`"
        return [NoAnswer(Shortfall.PROBE_FAILED, reason) for _ in groups]


def take_proof(
    value: Bundled, found: dict[str, Findings], _: list[Bundle], context: Context
) -> tuple[Bundled, str]:
    findings = found[value.failure.id]
    proof = findings.proof
    reason = proof.stopped or f"{count(proof.runs, 'run')}, {count(len(proof.culprits), 'culprit')}"
    return rules.weigh(context.bundler.with_findings(value.bundle, findings)), reason


def triage_by_rules(value: Bundled, context: Context) -> tuple[Triaged, str]:
    return _triaged(value, new_code.overrule(value.hint, value.bundle), context)


def triage_as_finding(value: Bundled, _: Context) -> tuple[Triaged, str]:
    """A check has said what is wrong and where, so no model is asked."""
    return Triaged(*astuple(value), verdict=value.hint), "a check's finding"


def triage_as_known(value: Bundled, context: Context) -> tuple[Triaged, str]:
    """A known issue is worth neither an experiment nor a model's call."""
    issue = context.known.covering(value.failure.test)
    triaged, reason = triage_by_rules(value, context)
    if issue and (verdict := verdict_of(issue)):
        triaged, reason = replace(triaged, verdict=verdict), f"team: {issue.verdict}"
    return triaged, f"a known issue; {reason}"


def _triaged(value: Bundled, verdict: Verdict, context: Context) -> tuple[Triaged, str]:
    if race := data_race.find(value, context.checkout):
        verdict = race.overrule(verdict)
    reason = f"{verdict.classifier}: {verdict.quadrant.label}, {verdict.confidence:.0%}"
    return Triaged(*astuple(value), verdict=verdict), reason


def consult(questions: Sequence[Question[_T]], context: Context) -> Sequence[Answer[_T] | NoAnswer]:
    client = context.client
    return client.dispatcher.ask([(client.model, each) for each in questions])


def ask_verdict(alike: Sequence[Bundled]) -> Question[TriageAnswer]:
    return model.question(alike[0])


def take_verdict(
    value: Bundled, answer: TriageAnswer, asked: Question[TriageAnswer], context: Context
) -> tuple[Triaged, str]:
    verdict = model.verdict(answer, asked.text, context.client.model)
    return _triaged(value, model.overruled(verdict, value), context)


def ask_cause(alike: Sequence[Triaged]) -> Question[RootCauseAnswer]:
    return root_cause.question(alike[0], alike[0].verdict)


def take_cause(
    value: Triaged, answer: RootCauseAnswer, _: object, context: Context
) -> tuple[RootCaused, str]:
    cause = root_cause.checked(answer, value.bundle, context.checkout)
    reason = f"{cause.mechanism}, {cause.confidence:.0%}"
    return RootCaused(*astuple(value), root_cause=cause), reason


def report(value: Progress, context: Context) -> tuple[Reported, str]:
    """Build the failure's entry from whatever its walk found before it ended."""
    bundle = value.bundle if isinstance(value, Bundled) else None
    command = rerun_command(value.failure.test, context.checkout, bundle)
    entry, advice = replace(report_barely(value).entry, command=command), Advice()
    if issue := context.known.covering(value.failure.test):
        entry = replace(entry, known=Quarantine(sanitise(issue.link) or None, issue.until))
    if isinstance(value, Analysed | Bundled):
        entry = replace(entry, cluster=value.analysis.keys.cluster, origin=value.analysis.origin)
    if isinstance(value, Bundled):
        verdict = value.verdict if isinstance(value, Triaged) else None
        opinion, advice, places = _conclusions(value, context)
        entry = replace(
            entry,
            verdict=verdict,
            hint=None if verdict else opinion,
            suspects=places,
            proof=value.bundle.findings and value.bundle.findings.proof,
            mine=advice.mine and advice.mine.value,
            rerun_helps=advice.rerun_helps and advice.rerun_helps.value,
        )
    if isinstance(value, RootCaused | Fixed) and value.root_cause:
        proved = entry.suspects[:1] if value.bundle.culprits else ()
        cited = (Suspect(each.path, each.line) for each in value.root_cause.files)
        entry = replace(
            entry,
            root_cause=value.root_cause,
            suspects=(*dict.fromkeys((*proved, *cited, *entry.suspects)),),
        )
    if isinstance(value, Fixed):
        entry = replace(entry, fix=value.fix)
    return Reported(
        entry, value, advice
    ), "with a verdict" if entry.verdict else "without a verdict"


def _conclusions(value: Bundled, context: Context) -> tuple[Verdict, Advice, tuple[Suspect, ...]]:
    """Return the verdict or else the rules' hint, with the advice and suspects that follow."""
    if value.failure.test.check:
        return value.hint, checks.advise(value.bundle), checks.suspects(value.bundle)
    race = data_race.find(value, context.checkout)
    hint = race.overrule(value.hint) if race else new_code.overrule(value.hint, value.bundle)
    opinion = value.verdict if isinstance(value, Triaged) else hint
    advice, places = advise(value, opinion), suspects(value, opinion.quadrant)
    if race:
        return opinion, race.advise(advice), race.suspects(places)
    advice = new_code.advise(advice, value.bundle, opinion)
    return opinion, advice, places


def report_barely(value: Progress) -> Reported:
    """Build an entry from the test's report alone. The failure then is a cause of its own."""
    failure, test = value.failure, value.failure.test
    error = test.error
    entry = Entry(
        failure.id, test.file, test.title, test.status, error.message, error.stack, failure.id
    )
    if check := test.check:
        found = CheckEntry(
            check.tool, check.rule or None, test.line or None, check.fix_command or None
        )
        entry = replace(entry, check=found)
    return Reported(entry, Normalised(failure))
