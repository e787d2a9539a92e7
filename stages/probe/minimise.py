"""Finds the few things, among many, that decide an outcome. It knows nothing of tests or files."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from typing import TypeVar

from .outcomes import Outcome

_T = TypeVar("_T")
_MOST_DETOURS = 10
_PLAUSIBLE = 0.03  # a share of the weight


def locate(
    suspects: Sequence[_T],
    weight: Callable[[_T], float],
    home: Callable[[_T], object],
    undo: Callable[[Sequence[_T]], Outcome | None],
) -> list[_T]:
    """Undoes ever smaller groups of `suspects`, which are the likeliest first.

    Each step tries the likelier half of the weight. A pass clears all else, and the same error
    clears the group. Another error says nothing, so that group's parts wait their turn by weight.
    From then on, those with one `home` stay together for as long as they can.
    Returns those that were never cleared, or nothing if `undo` gave up by returning None.
    """
    groups = [suspects] if suspects else []
    unclear: list[_T] = []
    holds_culprit, detours, stake = True, 0, sum(map(weight, suspects))
    while groups and detours < _MOST_DETOURS:
        group = groups.pop(0)
        is_last = holds_culprit and not groups and sum(map(weight, group)) > stake * _PLAUSIBLE
        if len(group) == 1 or not is_last:  # Where all else is cleared, it needs no run.
            if (outcome := undo(group)) is None:
                return []
            if outcome is Outcome.SAME_ERROR:
                continue
            holds_culprit = outcome is Outcome.PASSED
            detours += not holds_culprit
            if holds_culprit:
                groups, unclear, stake = [], [], sum(map(weight, group))
        if len(group) == 1:
            unclear += group
            continue
        groups += _halves(group, weight, home if detours else None)
        groups.sort(key=lambda each: -sum(map(weight, each)) if detours else 0)
    return unclear + [each for group in groups for each in group]


def _halves(
    group: Sequence[_T], weight: Callable[[_T], float], home: Callable[[_T], object] | None
) -> list[Sequence[_T]]:
    by_home: dict[object, list[_T]] = {}
    for each in group:
        by_home.setdefault(home and home(each), []).append(each)
    parts = list(by_home.values()) if len(by_home) > 1 else [[each] for each in group]
    sums = list(accumulate(sum(map(weight, part)) for part in parts))
    middle = min(range(1, len(parts)), key=lambda n: abs(sums[n - 1] - sums[-1] / 2))
    return [[*chain(*parts[:middle])], [*chain(*parts[middle:])]]


def minimise(items: Sequence[_T], flips: Callable[[Sequence[_T]], bool | None]) -> Sequence[_T]:
    """Returns a part of `items` that still flips the outcome, and that can spare none of its items.

    All of them together are known to flip it. The last are dropped first. If `flips` gives up by
    returning None, the result is the smallest part so far.
    """
    size = len(items) // 2
    while size > 0:
        for end in range(len(items), 0, -size):
            rest = [*items[: max(end - size, 0)], *items[end:]]
            if (is_enough := bool(rest) and flips(rest)) is None:
                return items
            if is_enough:
                items = rest
        size = min(size - 1 if size <= 2 else (size + 1) // 2, len(items) - 1)
    return items
