"""Provokes a flake by what it reads: a random value, the clock or the time zone."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from ....schemas.disturbance import Disturbance, Kind
from .search import Candidate, Search

_SEEKING = 4  # seconds, for which a hook tries seeds by itself
_MOST_SEEKS, _MOST_SINGLE_SEEDS = 4, 60
_ORDINARY_TIME = Disturbance(clock="2031-06-11T12:20:20.200")
_CLOCKS = {
    # Here the second, the day, the month and the year all change at once.
    "2031-12-31T23:59:59.990": "midnight between the first two readings of the clock",
    "2031-12-31T23:59:59.980": "midnight after the second reading of the clock",
    "2031-12-31T23:59:59.970": "midnight after the third reading of the clock",
    "2031-12-31T23:59:59.960": "midnight after the fourth reading of the clock",
    "2031-08-31T23:30:00.000": "the clock late on a Sunday, the last day of a month",
    "2032-01-01T00:10:00.000": "the clock early on the first day of a year",
    "2032-02-29T12:20:20.200": "the clock on a leap day",
}
# These days are scattered over the weekdays, the months and a whole cycle of leap years.
_FIRST_DAY, _STRIDE, _MOST_DAYS = datetime(2029, 1, 30, 12, 20, 20), timedelta(days=23), 64
_ABOUT_DATES = re.compile(r"(?i)\d{4}-\d\d-\d\d|\b(?:date(?:time)?|(?:week)?day|month|year)s?\b")
# From the west and the east, so that the date there differs from that in UTC at these times.
_ZONES = {
    "America/Los_Angeles": "2031-06-11T22:20:20.200",
    "Asia/Tokyo": "2031-06-11T02:20:20.200",
    "Pacific/Pago_Pago": "2031-06-11T22:20:20.200",
    "Pacific/Kiritimati": "2031-06-11T02:20:20.200",
    "Asia/Kolkata": "2031-06-11T02:20:20.200",
    "UTC": "2031-06-11T12:20:20.200",
}
_LOCAL_TIME = re.compile(
    r"\d{4}-\d\d-\d\d|\b\d\d:\d\d\b|timestamp\(|astimezone|mktime|localtime|tzlocal|\.(?:now|today)\("
    r"|\bDate\b|datetime\.\w+\("
)


def seeds(search: Search) -> Iterator[Candidate]:
    """A hook that can try many seeds in one run says which it settled on."""
    if Kind.SEED not in search.kinds or "random" not in search.record.uses:
        return
    seed, seeks = 1, 0
    while not search.is_over and seeks < _MOST_SEEKS and (seeks or seed <= _MOST_SINGLE_SEEDS):
        seconds = min(_SEEKING, round(search.seconds_left / 4, 1))
        run = search.run("does a seed decide?", Disturbance(seed=seed, seeks_seed=seconds))
        if (settled := run.observation.record.seed) is not None:
            seed, seeks = settled, seeks + 1
        if search.is_the_failure(run) and search.always_fails(Disturbance(seed=seed)):
            yield with_seed(seed)
        seed += 1


def clocks(search: Search) -> Iterator[Candidate]:
    if Kind.CLOCK in search.kinds and "clock" in search.record.uses:
        yield from _at(search, _CLOCKS)


def days(search: Search) -> Iterator[Candidate]:
    """Arithmetic on today's date may go wrong on days that are no boundary themselves."""
    is_about_dates = _ABOUT_DATES.search(search.case.test.error.message)
    if is_about_dates and Kind.CLOCK in search.kinds and "clock" in search.record.uses:
        times = (_FIRST_DAY + number * _STRIDE for number in range(_MOST_DAYS))
        yield from _at(search, (each.isoformat(timespec="milliseconds") for each in times))


def _at(search: Search, times: Iterable[str]) -> Iterator[Candidate]:
    for time in times:
        disturbance = Disturbance(clock=time)
        if search.fails("does the clock decide?", disturbance) and search.always_fails(disturbance):
            yield with_clock(time)


def zones(search: Search) -> Iterator[Candidate]:
    """Where the test reads the clock, that is set too, so that the trigger works at any hour."""
    if Kind.ZONE not in search.kinds or not search.mentions(_LOCAL_TIME):
        return
    sets_clock = Kind.CLOCK in search.kinds and "clock" in search.record.uses
    for zone, time in _ZONES.items():
        clock = time if sets_clock else ""
        disturbance = Disturbance(zone=zone, clock=clock)
        if search.fails("does the zone decide?", disturbance) and search.always_fails(disturbance):
            yield with_zone(zone, clock)


def with_seed(seed: int) -> Candidate:
    others = [Disturbance(seed=seed + step) for step in (-1, 1, 2, 3)]
    return Candidate(Kind.SEED, f"the random seed {seed}", Disturbance(seed=seed), others)


def with_clock(time: str) -> Candidate:
    description = _CLOCKS.get(time, f"the clock at {time}")
    return Candidate(Kind.CLOCK, description, Disturbance(clock=time), [_ORDINARY_TIME])


def with_zone(zone: str, clock: str) -> Candidate:
    trigger, *controls = (Disturbance(zone=e, clock=clock) for e in (zone, *reversed(_ZONES)))
    return Candidate(Kind.ZONE, f"the time zone `{zone}`", trigger, controls)
