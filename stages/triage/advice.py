"""Answers "is this mine?" and "will a rerun help?", unless the evidence is too thin."""

from ...schemas.advice import Advice, Basis, Known
from ...schemas.analysis import Course, Origin, Rerun
from ...schemas.bundle import Reached
from ...schemas.change import Role, text_of
from ...schemas.history import Outcome
from ...schemas.proof import Findings
from ...schemas.run import UNEXPLAINED_ID, Status
from ...schemas.state import Bundled
from ...schemas.verdict import Determinism, Owner, Quadrant, Verdict
from . import excuses
from .rules import explain, is_observed, supporting
from .weights import meanings

_STEADY = 0.7  # the chance of "deterministic" from which a rerun is said not to help
_SURE_OF_THE_SIDE = 0.7


def advise(value: Bundled, verdict: Verdict) -> Advice:
    """Gives both answers. Only the rules infer, as they are measured; a model can only veto."""
    reasons = supporting(value.signals, verdict.quadrant)
    by_rules = verdict.classifier == value.hint.classifier
    inference = explain(e for e in reasons if not is_observed(e)) if by_rules else verdict.reasoning
    is_specific = not by_rules or any(meanings()[each.name].settles for each in reasons)
    side = verdict.owner if is_specific and verdict.confidence >= _SURE_OF_THE_SIDE else None
    rerun_helps, findings = _rerun_helps(value, verdict), value.bundle.findings
    if findings and findings.mine is not None:
        is_proved = findings.proof.base or findings.proof.culprits or findings.proof.packages
        basis = Basis.PROVED if is_proved else Basis.OBSERVED
        mine = Known(findings.mine, Basis.INFERRED if findings.is_lead else basis)
        return Advice(mine, rerun_helps, side, inference, is_excused=not findings.mine)
    mine = _mine(value, verdict, rerun_helps)
    return Advice(mine, rerun_helps, side, inference, excuses.is_excused(value))


def _rerun_helps(value: Bundled, verdict: Verdict) -> Known | None:
    findings = value.bundle.findings
    if value.failure.test.status is Status.FLAKY or value.analysis.rerun is Rerun.PASSED:
        return Known(True, Basis.OBSERVED)
    if findings and findings.repeats is not None:
        return _by_experiment(value, findings)
    if findings and (findings.after or findings.comes_and_goes or _has_passed(findings)):
        return None
    return _by_other_runs(value, verdict)


def _has_passed(findings: Findings) -> bool:
    return findings.proof.head.failed < findings.proof.head.of


def _by_experiment(value: Bundled, findings: Findings) -> Known | None:
    if findings.repeats:  # That proves little where it fails for a while, as in an outage.
        may_pass_later = excuses.is_known_flake(value) or excuses.sounds_like_an_outage(value)
        return None if may_pass_later and not findings.mine else Known(False, Basis.PROVED)
    # The copy may lack what makes it fail in the checkout. And an error from outside the test,
    # as from a finaliser, falls on whichever test is running.
    test, frames, analysis = value.failure.test, value.bundle.frames, value.analysis
    is_stray = test.names and frames and all(frame.path != test.file for frame in frames)
    is_doubtful = is_stray or analysis.failed_reruns or analysis.streak > 1
    return None if is_doubtful and not findings.proof.head.failed else Known(True, Basis.PROVED)


def _by_other_runs(value: Bundled, verdict: Verdict) -> Known | None:
    """Says whether a rerun helps, by reruns and the history, or else by inference."""
    analysis, precedent, hint = value.analysis, value.analysis.precedent, value.hint
    is_outage = excuses.is_plain_outage(value, verdict)
    is_steady = verdict.determinism is hint.determinism is Determinism.DETERMINISTIC
    tolerated = 1 if precedent.course is Course.ON_AND_OFF or is_outage else 0
    stays_red = precedent.course is Course.RED and precedent.times > 1 and is_steady
    if analysis.failed_reruns > tolerated or stays_red or precedent.course is Course.RED_AT_BASE:
        return Known(False, Basis.OBSERVED)
    if analysis.failed_reruns or analysis.rerun is Rerun.PASSED_ALONE:
        return None
    if excuses.is_known_flake(value):  # While it is red there, it may have broken for good.
        tolerated = 1 if precedent.episodes > 2 or Outcome.RETRIED in analysis.outcomes else 0
        return Known(True, Basis.OBSERVED) if analysis.streak <= tolerated else None
    if is_outage:
        return Known(True, Basis.INFERRED)
    if analysis.origin is Origin.SEEN_INTERMITTENTLY or value.failure.test.id == UNEXPLAINED_ID:
        return None
    is_sure = (hint.determinism_confidence or 0) >= _STEADY
    reasons = supporting(value.signals, hint.quadrant)
    has_grounds = not all(meanings()[each.name].is_weak for each in reasons)
    return Known(False, Basis.INFERRED) if is_steady and is_sure and has_grounds else None


def _mine(value: Bundled, verdict: Verdict, rerun_helps: Known | None) -> Known | None:
    analysis, diff = value.analysis, value.bundle.diff
    if analysis.precedent.course in (Course.RED, Course.RED_AT_BASE):
        return None if excuses.may_be_worse(value) else Known(False, Basis.OBSERVED)
    if excuses.is_known_flake(value) and analysis.rerun is not Rerun.FAILED:
        return Known(False, Basis.OBSERVED)
    if excuses.is_plain_outage(value, verdict):
        return Known(False, Basis.INFERRED)
    findings = value.bundle.findings
    if findings and (findings.fails_without_change or findings.comes_and_goes):  # Nothing to blame.
        return None
    if diff is None or analysis.origin is Origin.SEEN_INTERMITTENTLY:
        return None
    if verdict.quadrant is not Quadrant.INFRA_NOISE and _is_written_by_the_change(value):
        return Known(True, Basis.OBSERVED)
    if rerun_helps is None or rerun_helps.value:
        return None
    if verdict.owner is Owner.ENVIRONMENT:
        fired = [meanings()[each.name] for each in value.signals]
        is_settled = any(each.settles for each in fired)
        blamed = any(each.topic == "setup" and (is_settled or not each.is_weak) for each in fired)
    else:
        blamed = any(
            each.bears_on_failure and each.hunk.role is not Role.DOCS for each in value.bundle.hunks
        )
    if analysis.origin is Origin.NEW and analysis.failed_reruns:  # green there, red twice here
        blamed |= verdict.owner is not Owner.ENVIRONMENT and diff.total > 0
    return Known(True, Basis.INFERRED) if blamed and diff.reached is not Reached.NO else None


def _is_written_by_the_change(value: Bundled) -> bool:
    """Says whether the change adds the failing test, from its first line to its last."""
    test = value.bundle.test
    if test is None or value.analysis.outcomes:
        return False
    removed = text_of(line for each in value.bundle.hunks for line in each.hunk.removed)
    if test.name in removed:  # It only moved.
        return False
    hunks = [each.hunk for each in value.bundle.hunks if each.hunk.path == test.path]
    added = {line.number for hunk in hunks if not hunk.removed for line in hunk.added}
    return {test.start, test.end} <= added
