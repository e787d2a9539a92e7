"""Finds the few things, among many, that decide an outcome. It knows nothing of tests or files."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import TypeVar

from .outcomes import Outcome

_T = TypeVar("_T")
_MOST_DETOURS = 14


def locate(
    suspects: Sequence[_T],
    weight: Callable[[_T], float],
    undo: Callable[[Sequence[_T]], Outcome],
) -> Iterator[Sequence[_T]]:
    """Ever smaller groups whose undoing makes a test pass. `suspects` are the likeliest first.

    Each step tries the half of the weight that is likelier. The same error clears a group. Another
    error says nothing, so that group's parts are tried after the rest.
    """
    groups, detours = [suspects] if suspects else [], 0
    while groups and detours < _MOST_DETOURS:
        group = groups.pop(0)
        if groups or len(group) == 1:  # Otherwise all else is cleared, and it needs no run.
            outcome = undo(group)
            if outcome is Outcome.SAME_ERROR:
                continue
            if outcome is Outcome.PASSED:
                yield group
                groups = []
            detours += outcome is not Outcome.PASSED
        if len(group) > 1:
            sums = list(accumulate(map(weight, group)))
            middle = min(range(1, len(group)), key=lambda n: abs(sums[n - 1] - sums[-1] / 2))
            groups += [group[:middle], group[middle:]]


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
