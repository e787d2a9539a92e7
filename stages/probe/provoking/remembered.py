"""Provokes a flake with the trigger that the default branch's history holds for it."""

from collections.abc import Iterator

from ....schemas.disturbance import Disturbance, Kind
from ....schemas.history import StoredTrigger
from ..moved_pauses import followed
from . import pauses, values
from .search import Candidate, Search


def remembered(search: Search) -> Iterator[Candidate]:
    stored = search.case.stored_trigger
    candidate = _candidate(search, stored) if stored else None
    if not (candidate and candidate.kind in search.kinds):
        return
    if search.fails("does the stored trigger still work?", candidate.disturbance):
        yield candidate


def _candidate(search: Search, stored: StoredTrigger) -> Candidate | None:
    """It is described anew, so that no text from the history reaches the report."""
    old = stored.disturbance or Disturbance()
    if old.pauses:
        sites, read = search.record.sites, search.case.experiments.sandbox.read
        pairs = zip(old.pauses, stored.surroundings, strict=True)
        found = (followed(pause, around, sites, read) for pause, around in pairs)
        places = {(each.path, each.line) for each in sites}
        now = tuple(each for each in found if each and (each.path, each.line) in places)
        return Candidate(Kind.PAUSE, pauses.describe(now), Disturbance(now)) if now else None
    if old.zone:
        return values.with_zone(old.zone, old.clock)
    if old.clock:
        return values.with_clock(old.clock)
    return None if old.seed is None else values.with_seed(old.seed)
