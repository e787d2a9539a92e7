"""Decides which failures share a question, and whose question comes first."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from ..schemas.analysis import Origin
from ..schemas.run import Status
from ..schemas.state import Bundled

_T = TypeVar("_T")
_RANKS = {
    Origin.NEW: 0,
    Origin.UNKNOWN: 0,
    Origin.SEEN_INTERMITTENTLY: 1,
    Origin.ALREADY_FAILING: 2,
}


def error_or_culprits(value: Bundled) -> Hashable:
    return value.bundle.culprits or value.analysis.keys.cluster


def alike(
    items: Iterable[_T],
    value_of: Callable[[_T], Bundled],
    urgency: Callable[[Bundled], float] = lambda _: 0,
    cause: Callable[[Bundled], Hashable] = error_or_culprits,
) -> list[list[_T]]:
    """Group failures with one past and one error or culprit. New ones come first."""
    groups: defaultdict[object, list[_T]] = defaultdict(list)
    for item in sorted(items, key=lambda item: value_of(item).failure.id):
        analysis, status = value_of(item).analysis, value_of(item).failure.test.status
        groups[cause(value_of(item)), status, analysis.origin, analysis.rerun].append(item)
    return sorted(
        groups.values(),
        key=lambda group: (*_priority(value_of(group[0])), -urgency(value_of(group[0]))),
    )


def _priority(value: Bundled) -> tuple[int, bool]:
    retried = value.failure.test.status is Status.FLAKY
    return _RANKS[value.analysis.origin], retried
