"""These signals show that the test assumes a speed, order or state that was never promised."""

import re

from ....schemas.bundle import Quote, Trait
from .registry import signal, source_signal
from .view import TIMED_OUT, View, first, marked

_UPPER_BOUND = re.compile(r"<|[lL]ess")
_AMBIGUOUS = re.compile(r"strict mode violation|Found multiple elements")


@source_signal
def test_sleeps_for_a_fixed_time(view: View) -> Quote | None:
    return first(reversed(view.before_failure(Trait.SLEEP)))


@source_signal
def test_limits_wall_clock_time(view: View) -> Quote | None:
    timed = view.before_failure(Trait.STOPWATCH, Trait.CLOCK)
    return view.statement if timed and _UPPER_BOUND.search(view.statement.text) else None


@source_signal
def short_timeout_expired(view: View) -> Quote | None:
    limits = marked(view.test_code[:1], Trait.TIME_LIMIT)
    return first(limits) if view.says(TIMED_OUT) or "assert False" in view.message else None


@source_signal
def test_draws_random_data(view: View) -> Quote | None:
    if marked(view.test_code, Trait.PINNED):
        return None
    delays = {at.line for at in marked(view.test_code, Trait.SLEEP, Trait.DELAY)}
    return first(at for at in marked(view.test_code, Trait.RANDOM) if at.line not in delays)


@signal
def selector_matches_several(view: View) -> Quote | None:
    return view.says(_AMBIGUOUS)


@source_signal
def earlier_test_writes_shared_state(view: View) -> Quote | None:
    """An earlier test writes what this one reads. The write is quoted, or else that test."""
    return first(
        at if at.path == test.path else Quote(test.name, test.path, test.start)
        for test in view.bundle.neighbours
        for at in marked([test], Trait.SHARED_WRITE)
    )
