"""Evidence that the product itself holds the nondeterminism."""

import re
from collections import Counter

from ....schemas.bundle import Quote, Trait
from .view import View, first, marked, quote, signal, text_of

_ITEM = re.compile(r"\w+")
_CONCURRENCY = (Trait.CONCURRENT, Trait.ARRIVAL_ORDER, Trait.UNAWAITED)
_NONDETERMINISM = (*_CONCURRENCY, Trait.UNORDERED, Trait.POLL, Trait.RANDOM)
_GUARD = re.compile(
    r"(?i:lock|mutex|semaphore|queue)\b|\.then\(|\.join\(\)|\.wait\(|\bsorted\(|\.sort\(|ORDER BY"
)


@signal
def same_items_in_other_order(view: View) -> Quote | None:
    comparison = view.bundle.comparison
    expected, actual = _ITEM.findall(comparison.expected), _ITEM.findall(comparison.actual)
    return (
        Quote(comparison.actual)
        if expected != actual and sorted(expected) == sorted(actual)
        else None
    )


@signal
def diff_adds_nondeterminism(view: View) -> Quote | None:
    had = text_of(line for each in view.nearby for line in each.hunk.removed)
    return first(
        mark.at
        for snippet in view.bundle.product
        for mark in snippet.marks
        if mark.trait in _NONDETERMINISM
        and view.is_added(mark.at)
        and not (mark.subject and mark.subject in had)
    )


@signal
def diff_removes_a_guard(view: View) -> Quote | None:
    kept = Counter(
        _GUARD.findall(text_of(line for each in view.reached for line in each.hunk.added))
    )
    lost = (
        Counter(
            _GUARD.findall(text_of(line for each in view.reached for line in each.hunk.removed))
        )
        - kept
    )
    lines = ((each, line) for each in view.reached for line in each.hunk.removed)
    return first(
        quote(each, line) for each, line in lines if lost.keys() & _GUARD.findall(line.text)
    )


@signal
def test_waits_for_the_work(view: View) -> Quote | None:
    return first(marked(view.test_code[:1], Trait.WAIT, Trait.POLL))


@signal
def test_runs_calls_concurrently(view: View) -> Quote | None:
    return first(marked(view.test_code[:1], Trait.CONCURRENT))


@signal
def product_iterates_over_set(view: View) -> Quote | None:
    return first(marked(view.bundle.product, Trait.UNORDERED))


@signal
def product_takes_results_as_they_arrive(view: View) -> Quote | None:
    return first(marked(view.bundle.product, Trait.ARRIVAL_ORDER))


@signal
def concurrent_calls_meet_unguarded_update(view: View) -> Quote | None:
    concurrent = marked((*view.test_code, *view.bundle.product), Trait.CONCURRENT)
    return first(marked(view.bundle.product, Trait.STALE_WRITE)) if concurrent else None


@signal
def product_runs_concurrently(view: View) -> Quote | None:
    return first(marked(view.bundle.product, *_CONCURRENCY))


@signal
def product_applies_late_response(view: View) -> Quote | None:
    return first(marked(view.bundle.product, Trait.LATE_WRITE))
