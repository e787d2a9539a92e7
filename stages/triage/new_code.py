"""Tells when a new test fails on new code. Such a test can't be stale, since it never passed."""

from msgspec.structs import replace

from ...ecosystems.roles import role_of
from ...schemas.advice import Advice
from ...schemas.bundle import Bundle, Link
from ...schemas.change import Role, text_of
from ...schemas.run import Status
from ...schemas.verdict import Owner, Quadrant, Verdict

_STEADY = (Quadrant.REGRESSION, Quadrant.STALE_TEST)
_UNSURE = 0.6  # Either may be wrong, though more often it is the code.


def disagrees(bundle: Bundle) -> bool:
    """Says whether the change wrote both what the test checks and some code that the test runs."""
    findings = bundle.findings
    if bundle.failure.test.status is not Status.FAILED or not _is_new(bundle):
        return False
    if findings and (findings.repeats is False or findings.after or findings.fails_without_change):
        return False
    if any(role_of(each.path) is not Role.TEST for each in bundle.culprits):
        return False
    product = (each for each in bundle.hunks if each.hunk.role is Role.PRODUCT)
    return bool(bundle.ranked) or any(e.link >= Link.REACHED and e.hunk.added for e in product)


def overrule(verdict: Verdict, bundle: Bundle) -> Verdict:
    """Corrects the rules' verdict. A model has read both sides, so its own verdict stands."""
    if verdict.quadrant is not Quadrant.STALE_TEST or not disagrees(bundle):
        return verdict
    reasoning = "The new code and its new test disagree."
    return replace(verdict, owner=Owner.APP_CODE, confidence=_UNSURE, reasoning=reasoning)


def advise(advice: Advice, bundle: Bundle, verdict: Verdict) -> Advice:
    """Leaves open which side is wrong, unless a model has said so."""
    is_cleared = advice.mine and not advice.mine.value
    if is_cleared or verdict.quadrant not in _STEADY or not disagrees(bundle):
        return advice
    side = None if verdict.classifier == "rules" else advice.side
    return replace(advice, side=side, disagrees=True)


def _is_new(bundle: Bundle) -> bool:
    """Whether the change adds the test, the assertion that fails, or a row of its parameters."""
    test, statement = bundle.test, bundle.statement
    if test is None:
        return False
    hunks = [each.hunk for each in bundle.hunks if each.hunk.path == test.path]
    hunks += (each for each in bundle.test_hunks if each.path == test.path)
    removed = text_of(line for each in bundle.hunks for line in each.hunk.removed)
    added = {line.number for hunk in hunks for line in hunk.added}
    inserted = {line.number for hunk in hunks if not hunk.removed for line in hunk.added}
    if test.start in added and test.end in added:
        return test.name not in removed and not bundle.analysis.outcomes
    if statement and statement.path == test.path and statement.line in inserted:
        return statement.text not in removed
    has_no_past = bundle.findings and bundle.findings.is_absent_at_base
    return bool(has_no_past) and any(test.start <= number <= test.end for number in added)
