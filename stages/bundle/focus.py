"""Chooses the code that whoever mends a failure must read first: whole functions, best first."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from ...ecosystems.outline import Kind
from ...ecosystems.roles import role_of
from ...plumbing.listings import shortened
from ...schemas.bundle import Bundle, Listing
from ...schemas.change import Change, Role
from .sources import Sources

_MOST_LISTINGS = 8
_BEST_RANKED = 3  # lines
_LONGEST = 6000  # characters of one listing
_ROOM = 16_000  # characters of them all
_MOST_LINES = 2000  # of one hunk that are looked at
_WINDOW = 12  # lines on each side, where no function is known
_NEAR = 3  # lines; two listings that are no further apart become one


class _Span(NamedTuple):
    path: str
    start: int
    end: int
    name: str = ""


class Focus:
    def __init__(self, sources: Sources, change: Change | None) -> None:
        self._sources = sources
        self._changed: dict[str, set[int]] = {}
        for hunk in change.hunks if change else ():
            lines = (each.number for each in hunk.lines if each.sign != " ")
            self._changed.setdefault(hunk.path, set()).update(lines)
        self._span, self._listing = cache(self._span_at), cache(self._cut_out)

    def of(self, bundle: Bundle) -> tuple[Listing, ...]:
        spans: list[_Span] = []
        for path, line in _places(bundle):
            if len(spans) < _MOST_LISTINGS and (span := self._span(path, line)):
                spans = _with(spans, span)
        found: list[Listing] = []
        room = _ROOM
        for span in spans:
            telling = (n for path, n in _telling(bundle) if path == span.path)
            listing = self._listing(span, tuple(n for n in telling if span.start <= n <= span.end))
            if len(listing.text) <= room:
                found.append(listing)
                room -= len(listing.text)
        return tuple(found)

    def _span_at(self, path: str, line: int) -> _Span | None:
        """Finds the outermost function around a line, or else the lines near it."""
        lines = self._sources.lines(path)
        if not 0 < line <= len(lines):
            return None
        around = [
            each
            for each in self._sources.outline(path).definitions
            if each.start <= line <= each.end and each.kind is not Kind.CLASS
        ]
        if widest := max(around, key=lambda each: each.end - each.start, default=None):
            return _Span(path, widest.start, widest.end, widest.name)
        return _Span(path, max(line - _WINDOW, 1), min(line + _WINDOW, len(lines)))

    def _cut_out(self, span: _Span, telling: tuple[int, ...]) -> Listing:
        """A long function is cut around its changed lines, unless those alone would be too long."""
        text = "\n".join(self._sources.lines(span.path)[span.start - 1 : span.end])
        changed = sorted(n for n in self._changed.get(span.path, ()) if span.start <= n <= span.end)
        are_few = len(changed) * 4 < span.end - span.start or not telling
        around = tuple(dict.fromkeys((*telling, *(changed if are_few else ()))))
        text = shortened(text, span.start, _LONGEST, around)
        return Listing(span.path, span.name, span.start, span.end, text, around)


def _telling(bundle: Bundle) -> Iterator[tuple[str, int]]:
    """Yields the single lines that the evidence points at."""
    yield from ((each.path, each.line) for each in bundle.ranked[:_BEST_RANKED])
    yield from ((each.path, each.line) for each in bundle.culprits or bundle.leads)
    yield from ((each.path, each.line) for each in bundle.frames)
    yield from ((each.at.path, each.at.line) for each in bundle.hunks[:1])


def _places(bundle: Bundle) -> Iterator[tuple[str, int]]:
    """Yields the lines whose functions matter, the likeliest to need mending first."""
    blamed = bundle.culprits or bundle.leads
    product = [each for each in bundle.hunks if each.hunk.role is Role.PRODUCT]
    hunks = [each for each in product if each.bears_on_failure] or product
    frames = [each for each in bundle.frames if role_of(each.path) is not Role.TEST]
    yield from ((each.path, each.line) for each in bundle.ranked[:_BEST_RANKED])
    for at in blamed:
        told = (e.at.line for e in bundle.hunks if e.hunk.overlaps(at.path, at.line, at.end))
        yield at.path, next((line for line in told if at.line <= line <= at.end), at.line)
    yield from ((each.at.path, each.at.line) for each in hunks[:1])
    yield from ((each.path, each.line) for each in frames[:1])
    yield from ((each.path, each.line) for each in bundle.ranked)
    for at in blamed:
        yield from ((at.path, line) for line in islice(range(at.line, at.end + 1), _MOST_LINES))
    yield from ((each.at.path, each.at.line) for each in hunks)
    yield from ((each.path, each.line) for each in frames)
    for each in hunks:
        yield from ((each.hunk.path, line.number) for line in each.hunk.added[:_MOST_LINES])


def _with(spans: Sequence[_Span], new: _Span) -> list[_Span]:
    """Adds a span, which is joined to the first that it overlaps or nearly touches."""
    for number, each in enumerate(spans):
        if (
            each.path == new.path
            and new.start - _NEAR <= each.end
            and each.start - _NEAR <= new.end
        ):
            joined = each._replace(start=min(each.start, new.start), end=max(each.end, new.end))
            return [*spans[:number], joined, *spans[number + 1 :]]
    return [*spans, new]
