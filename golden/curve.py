"""Draws the reliability curve as SVG: how often verdicts of each confidence were right."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import cycle

from ..schemas.evaluation import Scores

_SIDE, _MARGIN = 320, 55
_COLOURS = ("#8c959f", "#9a6700", "#0969da", "#bf3989", "#1a7f37")


def render(every: Sequence[Scores]) -> str:
    size = _SIDE + 2 * _MARGIN
    series = (
        line for n, pair in enumerate(zip(every, cycle(_COLOURS))) for line in _series(n, *pair)
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}"'
            ' font-family="sans-serif" font-size="12">',
            f'<rect width="{size}" height="{size}" fill="white"/>',
            *_axes(),
            *series,
            "</svg>\n",
        ]
    )


def _x(confidence: float) -> int:
    return round(_MARGIN + confidence * _SIDE)


def _y(accuracy: float) -> int:
    return round(_MARGIN + (1 - accuracy) * _SIDE)


def _axes() -> Iterator[str]:
    for tick in (0, 0.25, 0.5, 0.75, 1):
        yield f'<path d="M{_x(tick)} {_y(0)}V{_y(1)}M{_x(0)} {_y(tick)}H{_x(1)}" stroke="#eaeef2"/>'
        yield f'<text x="{_x(tick)}" y="{_y(0) + 16}" text-anchor="middle">{tick:.0%}</text>'
        yield f'<text x="{_x(0) - 5}" y="{_y(tick) + 4}" text-anchor="end">{tick:.0%}</text>'
    yield f'<path d="M{_x(0)} {_y(0)}L{_x(1)} {_y(1)}" stroke="#afb8c1" stroke-dasharray="4"/>'
    yield f'<text x="{_x(0.5)}" y="{_y(0) + 38}" text-anchor="middle">Stated confidence</text>'
    yield f'<text x="{_x(0)}" y="{_y(1) - 16}">Right on both axes, with 95% intervals</text>'


def _series(index: int, scores: Scores, colour: str) -> Iterator[str]:
    points = " ".join(
        f"{_x(each.confidence)},{_y(each.right.value)}" for each in scores.reliability
    )
    yield f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
    for each in scores.reliability:
        x, (low, high) = _x(each.confidence), each.right.interval
        yield f'<path d="M{x} {_y(low)}V{_y(high)}" stroke="{colour}" opacity="0.5"/>'
        yield f'<circle cx="{x}" cy="{_y(each.right.value)}" r="4" fill="{colour}"/>'
    x, y = _x(0) + 8, _y(1) + 18 + 16 * index
    yield f'<text x="{x}" y="{y}" fill="{colour}">{escape(scores.classifier)}</text>'
