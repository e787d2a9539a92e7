"""`--fail-on`: the failures for which a team wants the step to fail."""

from collections.abc import Collection, Iterable

from ...schemas.analysis import Origin
from ...schemas.run import UNEXPLAINED_ID, Status
from ...schemas.triage import MISSING_TESTS, Reported, TriagedRun
from ...schemas.verdict import QUADRANTS
from .causes import opinion

KINDS = ("new", "failed", "flaky", *QUADRANTS)


def caught(reported: Iterable[Reported], kinds: Collection[str]) -> list[Reported]:
    return [each for each in reported if any(kind in kinds for kind in _kinds_of(each))]


def undecided(run: TriagedRun, kinds: Collection[str]) -> str | None:
    """Why a failure of these kinds may have gone unseen."""
    totals, entries = run.triage.totals, run.triage.failures
    if not kinds:
        return None
    if not (totals.passed or totals.flaky or any(e.failure.test.names for e in run.reported)):
        return "no test ran"
    if totals.failed and any(each.reason == MISSING_TESTS for each in run.triage.degraded):
        return "the run is red, and tests are missing from it"
    if any(e.entry.id == UNEXPLAINED_ID or e.failure.test.is_unfinished for e in run.reported):
        return "the run failed in a way that its report does not describe"
    if not set(kinds).isdisjoint(QUADRANTS) and not all(map(opinion, entries)):
        return "a failure has no verdict"
    return None


def _kinds_of(reported: Reported) -> list[str]:
    entry = reported.entry
    if entry.known:
        return []
    kinds: list[str] = [entry.status]
    if entry.status is Status.FAILED and not reported.advice.is_excused:
        kinds.append("new")
    if entry.origin is not Origin.ALREADY_FAILING and (verdict := opinion(entry)):
        kinds.append(verdict.quadrant.label.replace(" ", "-"))
    return kinds
