"""Decides `--fail-on`, with which a team names the failures that should fail the step."""

from collections.abc import Collection, Iterable

from ...ecosystems.runners import UNKNOWN
from ...schemas.analysis import Origin
from ...schemas.run import FROM_LOG, RUN_ID, UNEXPLAINED_ID, Status, TestResult
from ...schemas.triage import GAPS, Reported, TriagedRun
from ...schemas.verdict import QUADRANTS

KINDS = ("new", "failed", "flaky", *QUADRANTS)


def caught(reported: Iterable[Reported], kinds: Collection[str]) -> list[Reported]:
    return [each for each in reported if any(kind in kinds for kind in _kinds_of(each))]


def undecided(run: TriagedRun, kinds: Collection[str]) -> str | None:
    """Says why a failure of these kinds may have gone unseen, or returns None."""
    totals = run.triage.totals
    if not kinds:
        return None
    has_tests = totals.passed or totals.flaky or any(e.failure.test.names for e in run.reported)
    if not has_tests and (totals.tests or not totals.findings):  # A command may be checks alone.
        return "no test ran"
    is_red = totals.failed or totals.findings
    if is_red and (gaps := [e.detail for e in run.triage.degraded if e.reason in GAPS]):
        return f"the run is red, and may hide other failures. {' '.join(gaps)}".removesuffix(".")
    if any(is_undescribed(e.failure.test) or e.failure.test.is_unfinished for e in run.reported):
        return "the run failed in a way that its report does not describe"
    if any(each.failure.test.runner == FROM_LOG for each in run.reported):
        return "a runner's failures are known only from its output, which may not show them all"
    judged = (each.entry for each in run.reported if not _passes_every_gate(each))
    if not set(kinds).isdisjoint(QUADRANTS) and not all(each.opinion for each in judged):
        return "a failure has no verdict"
    return None


def is_undescribed(test: TestResult) -> bool:
    """Says whether a failure is known only by the exit status, or by one line of the log."""
    return test.id == UNEXPLAINED_ID or (test.id == RUN_ID and test.runner == UNKNOWN.name)


def _passes_every_gate(reported: Reported) -> bool:
    """Says whether a failure is a known issue, or an experiment has acquitted the change."""
    findings = reported.bundle.findings if reported.bundle else None
    return bool(reported.entry.known) or (findings is not None and findings.mine is False)


def _kinds_of(reported: Reported) -> list[str]:
    entry = reported.entry
    if _passes_every_gate(reported):
        return []
    kinds: list[str] = [entry.status]
    if entry.status is Status.FAILED and not reported.advice.is_excused:
        kinds.append("new")
    if entry.origin is not Origin.ALREADY_FAILING and (verdict := entry.opinion):
        kinds.append(verdict.quadrant.label.replace(" ", "-"))
    return kinds
