"""These signals show that the nondeterminism lies in the product itself."""

import re
from collections import Counter

from ....ecosystems.languages import in_any_language
from ....ecosystems.runners import runner_named
from ....schemas.bundle import Quote, Trait
from ....schemas.change import text_of
from .registry import diff_signal, source_signal
from .view import TIMED_OUT, View, first, marked, quote

_SHARED = re.compile(r"(?i)queue|thread|(?<![bc])lock\b")
_CONCURRENCY = (Trait.CONCURRENT, Trait.ARRIVAL_ORDER, Trait.UNAWAITED)
_NONDETERMINISM = (*_CONCURRENCY, Trait.UNORDERED, Trait.POLL, Trait.RANDOM)
_VARYING = tuple(set(Trait) - {Trait.PINNED, Trait.SHARED_WRITE, Trait.RETURNS_SET})
_NEAR = 2  # calls from the test
_GUARD = in_any_language(
    lambda each: each.guards,
    r"(?i:(?<![bc])lock|mutex|semaphore|queue)\b|ORDER BY|uuid|UUID|BEGIN ",
)


@diff_signal
def diff_adds_nondeterminism(view: View) -> Quote | None:
    had = text_of(line for each in view.nearby for line in each.hunk.removed)
    return first(
        mark.at
        for snippet in view.product
        for mark in snippet.marks
        if mark.trait in _NONDETERMINISM
        and view.is_added(mark.at)
        and not (mark.subject and mark.subject in had)
    )


@diff_signal
def diff_removes_a_guard(view: View) -> Quote | None:
    edits = view.reached[:4] if view.concurrency or view.is_reordered else []
    kept = Counter(
        _GUARD.findall(text_of(line for each in view.nearby for line in each.hunk.added))
    )
    lost = (
        Counter(_GUARD.findall(text_of(line for each in edits for line in each.hunk.removed)))
        - kept
    )
    lines = ((each, line) for each in edits for line in each.hunk.removed)
    return first(
        quote(each, line) for each, line in lines if lost.keys() & _GUARD.findall(line.text)
    )


@diff_signal
def diff_edits_concurrent_code(view: View) -> Quote | None:
    edited = {(each.hunk.path, each.definition): each.at for each in view.reached[:3]}
    traits = (*_CONCURRENCY, Trait.LOCK)
    timing = (code for code in view.product if marked([code], *traits) or _SHARED.search(code.text))
    return (
        first(edited.get((code.path, code.name)) for code in timing) if view.concurrency else None
    )


@source_signal
def test_runs_calls_concurrently(view: View) -> Quote | None:
    return first(marked(view.test_code[:1], Trait.CONCURRENT))


@source_signal
def product_iterates_over_set(view: View) -> Quote | None:
    found = first(marked(view.product, Trait.UNORDERED))
    return found if view.is_reordered and not test_relies_on_set_order(view) else None


@source_signal
def test_relies_on_set_order(view: View) -> Quote | None:
    returned = view.statement if marked(view.product, Trait.RETURNS_SET) else None
    found = first(view.before_failure(Trait.UNORDERED)) or returned
    return found if view.is_reordered else None


@source_signal
def nothing_in_sight_varies(view: View) -> Quote | None:
    """The test, and the product near it, use no clock, chance, concurrency or shared state."""
    near = (*view.test_code, *(each for each in view.product if each.distance <= _NEAR))
    is_known = (view.bundle.test or not view.test.names) and not view.says(TIMED_OUT)
    is_plain = not marked(near, *_VARYING) and not runner_named(view.test.runner).drives_a_server
    return view.headline if is_known and is_plain and not view.is_reordered else None
