"""Keeps the triggers of flakes in the history, and checks them on their way out again.

Whoever could write the history chose these values. So a stored trigger is only ever a guess for an
experiment to confirm, and it can name no command and no variable.
"""

import re
from collections.abc import Iterable
from datetime import datetime

from msgspec import json

from ..schemas.disturbance import Disturbance, Pause
from ..schemas.history import PastError, StoredTrigger
from ..schemas.proof import Findings

_MOST_PAUSES, _LONGEST_PAUSE = 2, 5  # seconds
_MOST_BYTES = 4000
_SEEDS = range(2**32)
_CLOCK = re.compile(r"(?:[12]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,6})?)?", re.ASCII)
_ZONE = re.compile(r"(?:[A-Za-z][\w+-]*(?:/[\w+-]+)*)?", re.ASCII)


def to_store(findings: Findings, time: datetime | None) -> StoredTrigger | None:
    """Returns what the history should keep of the trigger in these findings, if they have one."""
    if not (trigger := findings.proof.trigger):
        return None
    seeds = (int(each) for each in findings.variables.values() if each.isdecimal())
    return StoredTrigger(
        trigger.description,
        trigger.disturbance,
        findings.setup.surroundings,
        next(seeds, None) if trigger.kind == "hash-seed" else None,
        time,
    )


def latest(errors: Iterable[PastError]) -> StoredTrigger | None:
    """Returns the trigger that worked last. The order of the errors does not matter."""
    stored = (error.trigger for error in errors if error.trigger)
    return max(stored, key=lambda each: (str(each.time or ""), json.encode(each)), default=None)


def to_try(errors: Iterable[PastError]) -> StoredTrigger | None:
    """Returns the latest of the triggers that are within the limits of a search."""
    return latest(error for error in errors if error.trigger and _is_fit(error.trigger))


def _is_fit(stored: StoredTrigger) -> bool:
    given = stored.disturbance or Disturbance()
    return (
        given == Disturbance(given.pauses, given.seed, given.clock, given.zone)
        and len(json.encode(stored)) <= _MOST_BYTES
        and len(stored.surroundings) == len(given.pauses) <= _MOST_PAUSES
        and all(map(_is_fit_pause, given.pauses))
        and all(seed is None or seed in _SEEDS for seed in (given.seed, stored.hash_seed))
        and bool(_CLOCK.fullmatch(given.clock) and _ZONE.fullmatch(given.zone))
    )


def _is_fit_pause(pause: Pause) -> bool:
    is_plain = (pause.path + pause.thread).isprintable() and ".." not in pause.path.split("/")
    return is_plain and pause.hit >= 0 and 0 < pause.seconds <= _LONGEST_PAUSE
