"""`--fail-on`: the failures for which a team wants the step to fail."""

from collections.abc import Collection, Iterable

from ...schemas.analysis import Origin
from ...schemas.run import Status
from ...schemas.triage import Entry
from ...schemas.verdict import Quadrant
from .causes import opinion

KINDS = ("new", "failed", "flaky", *(each.label.replace(" ", "-") for each in Quadrant))


def caught(entries: Iterable[Entry], kinds: Collection[str]) -> list[Entry]:
    return [entry for entry in entries if any(kind in kinds for kind in _kinds_of(entry))]


def _kinds_of(entry: Entry) -> list[str]:
    kinds: list[str] = [entry.status]
    if entry.status is Status.FAILED and entry.origin in (Origin.NEW, Origin.UNKNOWN):
        kinds.append("new")
    if entry.origin is not Origin.ALREADY_FAILING and (verdict := opinion(entry)):
        kinds.append(verdict.quadrant.label.replace(" ", "-"))
    return kinds
