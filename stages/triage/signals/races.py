"""Evidence that the product itself holds the nondeterminism."""

import re

from ....schemas.bundle import Quote, Trait
from .view import View, first, marked, signal

_ITEM = re.compile(r"\w+")
_CONCURRENCY = (Trait.CONCURRENT, Trait.ARRIVAL_ORDER, Trait.UNAWAITED)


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
    found = marked(view.bundle.product, *_CONCURRENCY, Trait.UNORDERED, Trait.POLL)
    return first(at for at in found if view.is_added(at))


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
