"""The two answers: is this mine, and will a rerun help? Where the evidence is thin, none."""

import re

from ...schemas.advice import Advice, Basis, Known
from ...schemas.analysis import Course, Origin, Rerun
from ...schemas.bundle import Link, Reached
from ...schemas.change import Role, text_of
from ...schemas.history import Outcome
from ...schemas.run import UNEXPLAINED_ID, Status
from ...schemas.state import Bundled
from ...schemas.verdict import Determinism, Owner, Quadrant, Verdict
from .rules import explain, is_observed, supporting
from .weights import meanings

_STEADY = 0.8  # the chance of "deterministic" from which a rerun is said not to help
_SURE_OF_THE_SIDE = 0.7
_OUTAGES = {"network_error", "machine_resource_unavailable"}
# A service of the job's own is down or doubled by its setup as often as by chance.
_LOCAL = re.compile(
    r"localhost|127\.0\.0\.1|::1\b|0\.0\.0\.0|(?i:refused|already in use)|EADDRINUSE"
)


def advise(value: Bundled, verdict: Verdict) -> Advice:
    """Inferences are the rules', whose accuracy is measured. A model can only veto them."""
    reasons = supporting(value.signals, verdict.quadrant)
    by_rules = verdict.classifier == value.hint.classifier
    inference = explain(e for e in reasons if not is_observed(e)) if by_rules else verdict.reasoning
    is_specific = not by_rules or any(meanings()[each.name].settles for each in reasons)
    side = verdict.owner if is_specific and verdict.confidence >= _SURE_OF_THE_SIDE else None
    findings = value.bundle.findings
    rerun_helps = _rerun_helps(value, verdict)
    if findings and findings.mine is not None:
        mine, is_excused = (
            Known(
                findings.mine,
                Basis.PROVED if findings.proof.base or findings.proof.culprits else Basis.OBSERVED,
            ),
            not findings.mine,
        )
    else:
        mine, is_excused = _mine(value, verdict, rerun_helps), _is_excused(value)
    return Advice(mine, rerun_helps, side, inference, is_excused)


def _rerun_helps(value: Bundled, verdict: Verdict) -> Known | None:
    analysis, test, precedent = value.analysis, value.failure.test, value.analysis.precedent
    if test.status is Status.FLAKY or analysis.rerun is Rerun.PASSED:
        return Known(True, Basis.OBSERVED)
    findings = value.bundle.findings
    if findings and findings.repeats is not None:
        if findings.repeats:  # Where it fails for a while, as in an outage, that proves little.
            is_lasting = findings.mine or not (
                _is_known_flake(value) or _OUTAGES & {s.name for s in value.signals}
            )
            return Known(False, Basis.PROVED) if is_lasting else None
        # The copy may lack what makes it fail in the checkout. And an error from outside the test,
        # as from a finaliser, falls on whichever test is running.
        is_own = any(frame.path == test.file for frame in value.bundle.frames) or not test.names
        is_stray = bool(value.bundle.frames) and not is_own
        is_doubtful = not findings.proof.head.failed and (
            analysis.failed_reruns or analysis.streak > 1 or is_stray
        )
        return None if is_doubtful else Known(True, Basis.PROVED)
    if findings and (findings.after or findings.proof.head.failed < findings.proof.head.of):
        return None
    is_flake, is_outage = _is_known_flake(value), _is_plain_outage(value, verdict)
    if analysis.failed_reruns > (precedent.course is Course.ON_AND_OFF or is_outage):
        return Known(False, Basis.OBSERVED)
    is_steady = verdict.determinism is value.hint.determinism is Determinism.DETERMINISTIC
    if precedent.course is Course.RED_AT_BASE or (
        precedent.course is Course.RED and precedent.times > 1 and is_steady
    ):
        return Known(False, Basis.OBSERVED)
    if analysis.failed_reruns or analysis.rerun is Rerun.PASSED_ALONE:
        return None
    if is_flake:  # While it is red on the default branch, it may have broken there for good.
        is_proven = precedent.episodes > 2 or Outcome.RETRIED in analysis.outcomes
        return Known(True, Basis.OBSERVED) if analysis.streak <= is_proven else None
    if is_outage:
        return Known(True, Basis.INFERRED)
    is_sure = (value.hint.determinism_confidence or 0) >= _STEADY and any(
        supporting(value.signals, value.hint.quadrant)
    )
    is_new = analysis.origin is not Origin.SEEN_INTERMITTENTLY and test.id != UNEXPLAINED_ID
    return Known(False, Basis.INFERRED) if is_steady and is_sure and is_new else None


def _mine(value: Bundled, verdict: Verdict, rerun_helps: Known | None) -> Known | None:
    analysis, diff = value.analysis, value.bundle.diff
    if analysis.precedent.course in (Course.RED, Course.RED_AT_BASE):
        return None if _may_be_worse(value) else Known(False, Basis.OBSERVED)
    if _is_known_flake(value) and analysis.rerun is not Rerun.FAILED:
        return Known(False, Basis.OBSERVED)
    if _is_plain_outage(value, verdict):
        return Known(False, Basis.INFERRED)
    findings = value.bundle.findings
    if (
        findings and findings.fails_without_change
    ):  # It proves nothing, but leaves no grounds either.
        return None
    if diff is None or analysis.origin is Origin.SEEN_INTERMITTENTLY:
        return None
    if verdict.quadrant is not Quadrant.INFRA_NOISE and _is_written_by_the_change(value):
        return Known(True, Basis.OBSERVED)
    if rerun_helps is None or rerun_helps.value:
        return None
    if verdict.owner is Owner.ENVIRONMENT:
        blamed = any(meanings()[each.name].topic == "setup" for each in value.signals)
    else:
        blamed = any(
            each.bears_on_failure and each.hunk.role is not Role.DOCS for each in value.bundle.hunks
        )
    if analysis.origin is Origin.NEW and analysis.failed_reruns:  # green there, red twice here
        blamed |= verdict.owner is not Owner.ENVIRONMENT and diff.total > 0
    return Known(True, Basis.INFERRED) if blamed and diff.reached is not Reached.NO else None


def _may_be_worse(value: Bundled) -> bool:
    """Whether the change runs in a test that was red already, and its values are others now."""
    diff = value.bundle.diff
    return bool(diff and diff.reached is Reached.YES) and not value.analysis.precedent.same_values


def _is_known_flake(value: Bundled) -> bool:
    """Whether today's error comes and goes on the default branch, and is no break in disguise.

    A change can break a flaky test for good, with the very error that it has at times.
    """
    course, diff = value.analysis.precedent.course, value.bundle.diff
    if diff and diff.reached is Reached.NO:
        return course in (Course.ONCE, Course.ON_AND_OFF)
    has_passed = value.failure.test.status is Status.FLAKY or value.analysis.rerun is Rerun.PASSED
    is_edited = any(
        each.is_logic and (each.link >= Link.REACHED or each.hunk.role is Role.TEST)  # It may leak.
        for each in value.bundle.hunks
    )
    return course is Course.ON_AND_OFF and (
        has_passed or (_looks_like_the_flake(value) and not is_edited)
    )


def _looks_like_the_flake(value: Bundled) -> bool:
    bundle = value.bundle
    is_near = any(each.link >= Link.ON_STACK and each.is_logic for each in bundle.hunks)
    before = {each.file for each in bundle.failure.earlier}
    may_leak = any(
        each.is_logic and each.hunk.role is Role.TEST and (each.link or each.hunk.path in before)
        for each in bundle.hunks
    )
    is_steady = (
        value.failure.test.attempts > 2 or value.hint.determinism is Determinism.DETERMINISTIC
    )
    return not (is_near or may_leak or _may_be_worse(value) or is_steady)


def _is_excused(value: Bundled) -> bool:
    """Whether the default branch has this error now. A gate asks less of a flake than an answer."""
    course = value.analysis.precedent.course
    is_flake = _is_known_flake(value) or (
        course is Course.ON_AND_OFF and _looks_like_the_flake(value)
    )
    if course is Course.RED:
        return not _may_be_worse(value)
    return is_flake and value.analysis.rerun is not Rerun.FAILED


def _is_plain_outage(value: Bundled, verdict: Verdict) -> bool:
    """Whether a service or the machine failed for now, in a way that the change can't explain."""
    diff, bundle = value.bundle.diff, value.bundle
    return (
        verdict.quadrant is value.hint.quadrant is Quadrant.INFRA_NOISE
        and any(each.name in _OUTAGES for each in value.signals)
        and not _LOCAL.search(value.failure.test.error.message)
        and diff is not None
        and not diff.touches_setup
        and diff.reached is not Reached.YES
        and (diff.reached is Reached.NO or not (bundle.unfollowed or bundle.test is None))
        and not any(each.bears_on_failure for each in bundle.hunks)
    )


def _is_written_by_the_change(value: Bundled) -> bool:
    """Whether the change adds the failing test, from its first line to its last."""
    test = value.bundle.test
    if test is None or value.analysis.outcomes:
        return False
    removed = text_of(line for each in value.bundle.hunks for line in each.hunk.removed)
    if test.name in removed:  # It only moved.
        return False
    hunks = [each.hunk for each in value.bundle.hunks if each.hunk.path == test.path]
    added = {line.number for hunk in hunks if not hunk.removed for line in hunk.added}
    return {test.start, test.end} <= added
