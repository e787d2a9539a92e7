"""Computes confidence intervals and measures of calibration."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from ..schemas.evaluation import Bin, OverKinds, Share

Scored = Sequence[tuple[float, bool]]  # each verdict's confidence, and whether it was right

_Z = 1.96
_PRECISION = 0.8
_FEWEST = 5
_BIN_EDGES = (0.5, 0.65, 0.8, 0.9)


def share(hits: Iterable[bool]) -> Share:
    tried = list(hits)
    right, total = sum(tried), len(tried)
    if not total:
        return Share(0, 0, (0, 1))
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
    return Share(right, total, (round(max(centre - margin, 0), 3), round(centre + margin, 3)))


def over_kinds(results: Iterable[tuple[str, bool]]) -> OverKinds:
    """Scores each kind by itself, given each case's kind and whether it was judged rightly."""
    by_kind = groupby(sorted(results), key=lambda each: each[0])
    kinds = {kind: share(right for _, right in cases) for kind, cases in by_kind}
    mean = sum(each.value for each in kinds.values()) / max(len(kinds), 1)
    return OverKinds(round(mean, 3), kinds)


def reliability(scored: Scored) -> list[Bin]:
    bins: dict[int, list[tuple[float, bool]]] = {}
    for confidence, right in sorted(scored):
        bins.setdefault(sum(confidence >= edge for edge in _BIN_EDGES), []).append(
            (confidence, right)
        )
    return [
        Bin(round(sum(c for c, _ in each) / len(each), 3), share(r for _, r in each))
        for each in bins.values()
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """Returns the mean gap between confidence and accuracy."""
    gaps = sum(abs(each.confidence - each.right.value) * each.right.of for each in bins)
    return round(gaps / max(sum(each.right.of for each in bins), 1), 3)


def auroc(scored: Scored) -> float | None:
    """Returns the chance that a right verdict is surer than a wrong one."""
    right, wrong = ([c for c, r in scored if r is wanted] for wanted in (True, False))
    if not right or not wrong:
        return None
    wins = sum((a > b) + (a == b) / 2 for a in right for b in wrong)
    return round(wins / (len(right) * len(wrong)), 3)


def threshold(scored: Scored) -> float | None:
    """Returns the lowest confidence from which verdicts are right often enough."""
    for level in sorted({confidence for confidence, _ in scored}):
        above = [right for confidence, right in scored if confidence >= level]
        if len(above) >= _FEWEST and sum(above) >= _PRECISION * len(above):
            return level
    return None
