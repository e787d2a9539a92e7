"""These signals show that the test assumes a speed, order or state that was never promised."""

import re

from ....ecosystems.runners import runner_named
from ....schemas.bundle import Quote, Trait
from .registry import signal, source_signal
from .view import RETRYING_COMPARISON, TIMED_OUT, View, first, marked

_BOUND = re.compile(r"\s[<>]=?\s|[lL]ess|[gG]reater")
_DURATION = re.compile(r"(?i)elapsed|duration|\btook\b|latency")
_AMBIGUOUS = re.compile(r"strict mode violation|Found multiple elements")


@source_signal
def test_sleeps_for_a_fixed_time(view: View) -> Quote | None:
    return first(reversed(view.before_failure(Trait.SLEEP)))


@signal
def test_limits_wall_clock_time(view: View) -> Quote | None:
    at = view.statement if view.statement.text else view.headline
    is_timed = view.before_failure(Trait.STOPWATCH, Trait.CLOCK) or _DURATION.search(at.text)
    return at if is_timed and _BOUND.search(at.text) else None


@signal
def time_ran_out_in_untouched_code(view: View) -> Quote | None:
    """A comparison that retries always ends in a timeout, so that is no sign of slowness."""
    is_explained = view.edited or short_timeout_expired(view) or view.says(RETRYING_COMPARISON)
    return None if is_explained else view.says(TIMED_OUT)


@signal
def browser_test_reads_without_waiting(view: View) -> Quote | None:
    """The test compares a value that it read once, where the runner could have waited for it."""
    is_browser = runner_named(view.test.runner).drives_a_server
    is_plain = view.is_assertion and not view.says(RETRYING_COMPARISON)
    return view.headline if is_browser and is_plain else None


@source_signal
def short_timeout_expired(view: View) -> Quote | None:
    limits = marked(view.test_code[:1], Trait.TIME_LIMIT)
    return first(limits) if view.says(TIMED_OUT) or "assert False" in view.message else None


@source_signal
def test_draws_random_data(view: View) -> Quote | None:
    if marked(view.test_code, Trait.PINNED):
        return None
    delays = {at.line for at in marked(view.test_code, Trait.SLEEP, Trait.DELAY)}
    draws = view.varying(view.test_code, Trait.RANDOM)
    return first(each.at for each in draws if each.at.line not in delays)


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
