"""Finds the few things, among many, that decide an outcome. It knows nothing of tests or files."""

from collections.abc import Callable, Iterator, Sequence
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
    undo: Callable[[Sequence[_T]], Outcome],
) -> list[_T]:
    """Undo ever smaller groups of `suspects`, which are the likeliest first.

    Each step tries the likelier half of the weight. A pass clears all else, and the same error
    clears the group. Another error says nothing, so that group's parts wait their turn by weight.
    From then on, those with one `home` stay together for as long as they can.
    Returns those that were never cleared.
    """
    groups = [suspects] if suspects else []
    unclear: list[_T] = []
    holds_culprit, detours, stake = True, 0, sum(map(weight, suspects))
    while groups and detours < _MOST_DETOURS:
        group = groups.pop(0)
        is_last = holds_culprit and not groups and sum(map(weight, group)) > stake * _PLAUSIBLE
        if len(group) == 1 or not is_last:  # Where all else is cleared, it needs no run.
            outcome = undo(group)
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


def shrink(needed: Sequence[_T], holds: Callable[[Sequence[_T]], bool]) -> Iterator[Sequence[_T]]:
    """Ever smaller parts of `needed` for which something holds, down to one that can spare nothing.

    The last are dropped first. It is known not to hold for none.
    """
    size = len(needed) // 2
    while size:
        end = len(needed)
        while end > 0:
            rest = [*needed[: max(end - size, 0)], *needed[end:]]
            if rest and holds(rest):
                yield (needed := rest)
            end -= size
        size = min(size - 1 if size <= 2 else (size + 1) // 2, len(needed) - 1)
