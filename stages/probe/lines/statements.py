"""Cuts a long hunk into statements, each with the old text that it replaced."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from io import BytesIO
from itertools import pairwise

from ..hunks import Hunk

_MOST_PAIRS = 40_000  # of lines, that are compared
_ALIKE = 0.6
_GOES_ON = (b")", b"]", b"}", b".", b"else", b"elif", b"except", b"finally", b"catch")


def statements(hunk: Hunk) -> list[Hunk]:
    """Returns its parts in their order. An old line takes the indentation of its successor."""
    old, new = BytesIO(hunk.removed).readlines(), BytesIO(hunk.added).readlines()
    if hunk.lines is None or len(old) * len(new) > _MOST_PAIRS:
        return [hunk]
    parts: list[Hunk] = []
    first, shift = hunk.lines.start, (b"", b"")

    def add(removed: Sequence[bytes], start: int, stop: int) -> None:
        text = b"".join(shift[1] + e.removeprefix(shift[0]) if e.strip() else e for e in removed)
        if removed or start < stop:
            added = b"".join(new[start:stop])
            parts.append(Hunk(hunk.file, range(first + start, first + stop), text, added))

    pairs = [(-1, -1), *_pairs(old, new, range(len(old)), range(len(new))), (len(old), len(new))]
    for (last_old, last_new), (at_old, at_new) in pairwise(pairs):
        removed = old[last_old + 1 : at_old]
        cuts = [] if any(map(bytes.strip, removed)) else _starts(new, last_new + 1, at_new)
        for start, stop in pairwise([last_new + 1, *cuts, at_new]):
            add(removed, start, stop)
            removed = []
        if at_old < len(old):
            shift = _indentation(old[at_old]), _indentation(new[at_new])
            add(old[at_old : at_old + 1], at_new, at_new + 1)
    return parts


def joined(parts: Sequence[Hunk]) -> Hunk:
    """Makes one hunk of parts that follow each other."""
    first, last = parts[0].lines, parts[-1].lines
    assert first is not None
    assert last is not None
    removed, added = b"".join(e.removed for e in parts), b"".join(e.added for e in parts)
    return Hunk(parts[0].file, range(first.start, last.stop), removed, added)


def _pairs(
    old: Sequence[bytes], new: Sequence[bytes], among_old: range, among_new: range
) -> Iterator[tuple[int, int]]:
    """Pairs the two lines that are most alike, and then those on either side of them."""
    best, least = None, (_ALIKE, 0)
    for at_new in among_new:
        matcher = SequenceMatcher(None, b"", new[at_new].strip(), autojunk=False)
        for at_old in (each for each in among_old if old[each].strip()):
            matcher.set_seq1(line := old[at_old].strip())
            if matcher.real_quick_ratio() >= least[0] and matcher.quick_ratio() >= least[0]:
                likeness = matcher.ratio(), len(line)
                best, least = ((at_old, at_new), likeness) if likeness > least else (best, least)
    if best:
        yield from _pairs(
            old, new, range(among_old.start, best[0]), range(among_new.start, best[1])
        )
        yield best
        yield from _pairs(
            old, new, range(best[0] + 1, among_old.stop), range(best[1] + 1, among_new.stop)
        )


def _starts(lines: Sequence[bytes], start: int, stop: int) -> list[int]:
    """Finds where each statement but the first begins. One with a block counts as a whole."""
    depths = {n: len(_indentation(lines[n])) for n in range(start, stop) if lines[n].strip()}
    outermost = min(depths.values(), default=0)
    return [
        number
        for number, depth in list(depths.items())[1:]
        if depth == outermost and not lines[number].lstrip().startswith(_GOES_ON)
    ]


def _indentation(line: bytes) -> bytes:
    return line[: len(line) - len(line.lstrip(b" \t"))]
