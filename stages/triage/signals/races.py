"""These signals show that the nondeterminism lies in the product itself."""

import re
from collections import Counter

from ....ecosystems.languages import in_any_language
from ....ecosystems.runners import runner_named
from ....schemas.bundle import Quote, Trait
from ....schemas.change import text_of
from .breakage import no_edited_logic_is_in_sight, product_code_crashed
from .registry import diff_signal, signal, source_signal
from .repetition import has_come_and_gone
from .view import TIMED_OUT, View, first, marked, quote

_SHARED = re.compile(r"(?i)queue|thread|(?<![bc])lock\b")
_CONCURRENCY = (Trait.CONCURRENT, Trait.ARRIVAL_ORDER, Trait.UNAWAITED)
_NONDETERMINISM = (*_CONCURRENCY, Trait.UNORDERED, Trait.POLL, Trait.RANDOM)
_VARYING = tuple(set(Trait) - {Trait.PINNED, Trait.SHARED_WRITE, Trait.RETURNS_SET})
_NEAR = 2  # calls from the test
_COLLISION = re.compile(
    r"(?i:no such file).{0,400} -> |FileExistsError|EEXIST|ConcurrentModification"
    r"|(?i:unique constraint|duplicate key|(?:changed size|mutated) during iteration"
    r"|database is locked|concurrent map|optimistic.?lock)"
)
_GUARD_AGAINST_OVERLAP = re.compile(
    r"(?i:(?<![bc])lock|mutex|semaphore|queue)\b|\bsynchronized\b|\bawait\b|\.then\("
    r"|\.(?:join\(\)|[wW]ait\()|FOR UPDATE|\btransaction\b"
)
_GUARD = in_any_language(
    lambda each: each.guards,
    r"(?i:(?<![bc])lock|mutex|semaphore|queue)\b|ORDER BY|uuid|UUID|BEGIN ",
)


@diff_signal
def diff_adds_nondeterminism(view: View) -> Quote | None:
    had = text_of(line for each in view.nearby for line in each.hunk.removed)
    return first(
        mark.at
        for mark in view.varying(view.product, *_NONDETERMINISM)
        if view.is_added(mark.at) and not (mark.subject and mark.subject in had)
    )


@diff_signal
def diff_removes_a_guard(view: View) -> Quote | None:
    """Where the source can't show that the code is concurrent, only a guard that says so counts."""
    may_race = view.is_concurrent or view.is_reordered
    guard = _GUARD if may_race else _GUARD_AGAINST_OVERLAP
    edits = view.possibly_reached[:4] if may_race or not view.has_source else []
    kept = Counter(guard.findall(text_of(line for each in view.nearby for line in each.hunk.added)))
    lost = (
        Counter(guard.findall(text_of(line for each in edits for line in each.hunk.removed))) - kept
    )
    lines = ((each, line) for each in edits for line in each.hunk.removed)
    return first(
        quote(each, line) for each, line in lines if lost.keys() & guard.findall(line.text)
    )


@diff_signal
def diff_edits_concurrent_code(view: View) -> Quote | None:
    edited = {(each.hunk.path, each.definition): each.at for each in view.possibly_reached[:3]}
    traits = (*_CONCURRENCY, Trait.LOCK)
    timing = (code for code in view.product if marked([code], *traits) or _SHARED.search(code.text))
    return (
        first(edited.get((code.path, code.name)) for code in timing) if view.is_concurrent else None
    )


@source_signal
def test_runs_calls_concurrently(view: View) -> Quote | None:
    return first(marked(view.test_code[:1], Trait.CONCURRENT))


@signal
def test_is_named_for_concurrency(view: View) -> Quote | None:
    is_news = view.is_named_for_concurrency and not test_runs_calls_concurrently(view)
    return Quote(view.test.title) if is_news else None


@signal
def error_is_what_overlapping_calls_cause(view: View) -> Quote | None:
    may_overlap = view.is_concurrent or not view.has_source
    return view.machine_says(_COLLISION) if may_overlap else None


@signal
def product_crashes_now_and_then(view: View) -> Quote | None:
    """A slip in the code crashes every time, so a crash that comes and goes is a race."""
    return product_code_crashed(view) if has_come_and_gone(view) else None


@signal
def right_items_came_in_another_order(view: View) -> Quote | None:
    """If the change rewrites what the test runs, the new order may well be a steady one."""
    return Quote(view.bundle.comparison.actual) if view.is_reordered and not view.edited else None


@source_signal
def product_iterates_over_set(view: View) -> Quote | None:
    found = first(marked(view.product, Trait.UNORDERED))
    return found if view.is_reordered and not test_relies_on_set_order(view) else None


@source_signal
def test_relies_on_set_order(view: View) -> Quote | None:
    returned = view.statement if marked(view.product, Trait.RETURNS_SET) else None
    found = first(view.before_failure(Trait.UNORDERED)) or returned
    return found if view.is_reordered else None


@diff_signal
def untouched_code_can_vary(view: View) -> Quote | None:
    """No edited logic explains the failure, and the test runs code whose result can vary."""
    code = (*view.test_code, *view.product) if no_edited_logic_is_in_sight(view) else ()
    return first(each.at for each in view.varying(code, *_VARYING))


@source_signal
def product_in_sight_is_steady(view: View) -> Quote | None:
    """If such a failure comes and goes, what varies is in the test or in the tests before it."""
    is_read = (
        view.has_source and view.product and not runner_named(view.test.runner).drives_a_server
    )
    return view.headline if is_read and not view.varying(view.product, *_VARYING) else None


@source_signal
def nothing_in_sight_varies(view: View) -> Quote | None:
    """The test, and the product near it, use no clock, chance, concurrency or shared state."""
    near = (*view.test_code, *(each for each in view.product if each.distance <= _NEAR))
    is_read = view.bundle.test or (view.has_source and not view.test.names)
    is_known = is_read and not view.says(TIMED_OUT)
    is_browser = runner_named(view.test.runner).drives_a_server
    is_plain = not (view.varying(near, *_VARYING) or is_browser)
    return view.headline if is_known and is_plain and not view.is_reordered else None
