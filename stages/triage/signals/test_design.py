"""Evidence that the test assumes what was never promised: a speed, an order, a state."""

import re

from ....schemas.bundle import Quote, Trait
from .races import same_items_in_other_order
from .view import View, first, marked, signal

_TIMED_OUT = re.compile(r"(?i)timed? ?out|\bEmpty\b|assert False")
_UPPER_BOUND = re.compile(r"<|[lL]ess")
_AMBIGUOUS = re.compile(r"strict mode violation|Found multiple elements")


def _before_failure(view: View, *traits: Trait) -> list[Quote]:
    test = view.bundle.test
    found = marked([test] if test else [], *traits)
    return [at for at in found if not view.statement.line or at.line <= view.statement.line]


@signal
def test_sleeps_for_a_fixed_time(view: View) -> Quote | None:
    return first(reversed(_before_failure(view, Trait.SLEEP)))


@signal
def test_limits_wall_clock_time(view: View) -> Quote | None:
    timed = _before_failure(view, Trait.STOPWATCH, Trait.CLOCK)
    return view.statement if timed and _UPPER_BOUND.search(view.statement.text) else None


@signal
def short_timeout_expired(view: View) -> Quote | None:
    limits = marked(view.test_code[:1], Trait.TIME_LIMIT)
    return first(limits) if view.says(_TIMED_OUT) else None


@signal
def test_reads_without_waiting(view: View) -> Quote | None:
    return first(reversed(_before_failure(view, Trait.ONE_SHOT_READ, Trait.UNAWAITED)))


@signal
def test_draws_random_data(view: View) -> Quote | None:
    if marked(view.test_code, Trait.PINNED):
        return None
    delays = {at.line for at in marked(view.test_code, Trait.SLEEP)}
    return first(at for at in marked(view.test_code, Trait.RANDOM) if at.line not in delays)


@signal
def test_reads_the_clock(view: View) -> Quote | None:
    return (
        None if marked(view.test_code, Trait.PINNED) else first(_before_failure(view, Trait.CLOCK))
    )


@signal
def test_relies_on_set_order(view: View) -> Quote | None:
    returned = same_items_in_other_order(view) and marked(view.bundle.product, Trait.RETURNS_SET)
    return first(_before_failure(view, Trait.UNORDERED)) or (view.statement if returned else None)


@signal
def selector_matches_several(view: View) -> Quote | None:
    return view.says(_AMBIGUOUS)


@signal
def earlier_test_writes_shared_state(view: View) -> Quote | None:
    for neighbour in view.bundle.neighbours:
        for mark in neighbour.marks:
            return (
                mark.at
                if mark.at.path == neighbour.path
                else Quote(neighbour.name, neighbour.path, neighbour.start)
            )
    return None


@signal
def fixture_outlives_a_test(view: View) -> Quote | None:
    return (
        first(marked(view.bundle.helpers, Trait.SHARED_FIXTURE)) if view.bundle.neighbours else None
    )
