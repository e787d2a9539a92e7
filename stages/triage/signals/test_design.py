"""Evidence that the test assumes what was never promised: a speed, an order, a state."""

import re
from collections.abc import Iterator

from ....schemas.bundle import Quote, Trait
from .races import same_items_in_other_order
from .registry import diff_signal, signal, source_signal
from .view import TIMED_OUT, View, first, marked

_UPPER_BOUND = re.compile(r"<|[lL]ess")
_COVERED = re.compile("intercepts pointer events|click intercepted|covered by another element")
_OWN_PAGE = re.compile(r"async \(\{[^}]*\bpage\b")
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
def test_reads_without_waiting(view: View) -> Quote | None:
    waited = max((at.line for at in view.before_failure(Trait.WAIT, Trait.POLL)), default=0)
    unawaited = [at for at in view.before_failure(Trait.UNAWAITED) if at.line > waited]
    return first(reversed(unawaited + view.before_failure(Trait.ONE_SHOT_READ)))


@source_signal
def test_draws_random_data(view: View) -> Quote | None:
    if marked(view.test_code, Trait.PINNED):
        return None
    delays = {at.line for at in marked(view.test_code, Trait.SLEEP, Trait.DELAY)}
    return first(at for at in marked(view.test_code, Trait.RANDOM) if at.line not in delays)


@source_signal
def test_reads_the_clock(view: View) -> Quote | None:
    return None if marked(view.test_code, Trait.PINNED) else first(view.before_failure(Trait.CLOCK))


@source_signal
def test_relies_on_set_order(view: View) -> Quote | None:
    returned = same_items_in_other_order(view) and marked(view.bundle.product, Trait.RETURNS_SET)
    return first(view.before_failure(Trait.UNORDERED)) or (view.statement if returned else None)


@signal
def selector_matches_several(view: View) -> Quote | None:
    return view.says(_AMBIGUOUS)


@source_signal
def element_is_covered_in_shared_page(view: View) -> Quote | None:
    covered = _COVERED.search(f"{view.message}\n{view.test.error.stack}")
    return (
        view.statement
        if covered
        and view.bundle.failure.earlier
        and not _OWN_PAGE.search(view.test_code[0].text if view.test_code else "")
        else None
    )


@source_signal
def test_checks_before_it_waits(view: View) -> Quote | None:
    waits = marked(view.test_code[:1], Trait.WAIT) if view.concurrency else []
    return None if view.before_failure(Trait.WAIT, Trait.POLL) else first(waits)


@source_signal
def earlier_test_writes_shared_state(view: View) -> Quote | None:
    return first(_writes(view, Trait.SHARED_WRITE))


@diff_signal
def diff_adds_test_that_writes_shared_state(view: View) -> Quote | None:
    return first(filter(view.is_added, _writes(view, Trait.SHARED_WRITE, Trait.COMMON_WRITE)))


@source_signal
def tests_share_state_in_the_product(view: View) -> Quote | None:
    return first(_writes(view, Trait.COMMON_WRITE))


@source_signal
def fixture_outlives_a_test(view: View) -> Quote | None:
    shared = marked(view.bundle.helpers, Trait.SHARED_FIXTURE)
    return first(shared) if view.bundle.neighbours else None


def _writes(view: View, *traits: Trait) -> Iterator[Quote]:
    """The write where it stands in the earlier test, else that test."""
    for test in view.bundle.neighbours:
        for at in marked([test], *traits):
            yield at if at.path == test.path else Quote(test.name, test.path, test.start)
