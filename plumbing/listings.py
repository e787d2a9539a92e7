"""Shortens source code without losing count of its lines, and numbers it for a reader.

A line that is cut is left empty, so a text can be shortened again and again. The marker for a cut
is only written at the very end, and so it always has the right count.
"""

from collections.abc import Collection, Iterator
from itertools import groupby

_SHORTEST_CUT = 3  # lines; fewer empty ones in a row are the source's own
_FOR_A_NUMBER = 5  # characters


def shortened(text: str, start: int, limit: int, around: Collection[int] = ()) -> str:
    """Keeps about `limit` characters: the lines nearest to those named, and to the first line.

    `start` is the number of the first line. Where no line is named, both ends stay.
    """
    lines = dict(enumerate(text.split("\n"), start))
    if sum(len(line) + _FOR_A_NUMBER for line in lines.values() if line) <= limit:
        return text
    distances = _distances(range(start, start + len(lines)), around)
    kept: set[int] = set()
    for number in sorted(filter(lines.get, lines), key=distances.__getitem__):
        if (limit := limit - len(lines[number]) - _FOR_A_NUMBER) < 0 and kept:
            break
        kept.add(number)
    shown: list[str] = []
    for is_kept, run in groupby(lines, kept.__contains__):
        own = [lines[number] for number in run]
        shown += own if is_kept or len(own) < _SHORTEST_CUT else [""] * len(own)
    return "\n".join(shown)


def numbered(text: str, start: int, marked: Collection[int] = ()) -> Iterator[str]:
    """Yields each line after its number, and a marker for each cut."""
    for is_empty, run in groupby(enumerate(text.split("\n"), start), lambda each: not each[1]):
        lines = list(run)
        if is_empty and len(lines) >= _SHORTEST_CUT:
            yield f"[… {len(lines):,} lines cut …]"
        else:
            for number, line in lines:
                margin = ("> " if number in marked else "  ") if marked else ""
                yield f"{margin}{number} {line}".rstrip()


def _distances(numbers: range, around: Collection[int]) -> dict[int, float]:
    """The first line counts for less than a named one, since a signature is short."""
    named = {each for each in around if each in numbers}
    found = {n: float(n - numbers.start) * (4 if named else 1) for n in numbers}
    for order in (numbers, reversed(numbers)):
        last = None
        for number in order:
            last = number if number in (named or numbers[-1:]) else last
            if last is not None:
                found[number] = min(found[number], abs(number - last) * (1 if named else 2))
    return found
