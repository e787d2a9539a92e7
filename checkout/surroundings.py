"""Finds a line again after its file was edited, with no need of the old file or of its commit."""

from collections import Counter, defaultdict
from typing import NamedTuple
from zlib import crc32

from ..schemas.disturbance import Surroundings

_REACH = 10  # the lines that are kept on each side, not counting blank ones
_SLACK = 6  # the lines that an edit may have added or removed in between
_OWN_WEIGHT = 3  # All its neighbours together weigh twice as much as the line itself.
_LEAST_SCORE = 1.5


class Found(NamedTuple):
    score: float
    line: int


def surroundings_of(text: str, line: int) -> Surroundings:
    """Describes a line by short hashes, from which no source can be read back."""
    marks = _marks(text)
    before = [mark for number, mark in marks if number < line]
    rest = [mark for number, mark in marks if number >= line]
    return Surroundings(" ".join(before[-_REACH:]), " ".join(rest[: _REACH + 1]))


def find(surroundings: Surroundings, text: str) -> Found | None:
    """Returns the line that fits best. If the line was rewritten, that is the one in its place.

    Each known line votes for the place at which it expects the one that is sought. The nearer it
    was, the more its vote counts.
    """
    marks = _marks(text)
    places = defaultdict[str, list[int]](list)
    for place, (_, mark) in enumerate(marks):
        places[mark].append(place)
    before, rest = surroundings.before.split()[-_REACH:], surroundings.rest.split()[: _REACH + 1]
    scores = defaultdict[int, float](float)
    for offset, mark in enumerate([*before, *rest], -len(before)):
        votes = Counter[int]()
        for place in places[mark]:
            votes |= _votes(place, offset)
        for place, vote in votes.items():
            scores[place] += vote / 100
    found = (Found(scores[place], number) for place, (number, _) in enumerate(marks))
    return max((each for each in found if each.score >= _LEAST_SCORE), default=None)


def _votes(place: int, offset: int) -> Counter[int]:
    """Returns, in hundredths, the votes of a line that was `offset` lines after the sought one."""
    if not offset:
        return Counter({place: 100 * _OWN_WEIGHT})
    shifts = (each for each in range(-_SLACK, _SLACK + 1) if (offset - each) * offset > 0)
    return Counter({place - offset + n: 100 // (abs(offset) * (1 + abs(n))) for n in shifts})


def _marks(text: str) -> list[tuple[int, str]]:
    """Hashes each line that is not blank. Its spaces don't count, so it may be indented anew."""
    lines = enumerate(("".join(line.split()) for line in text.split("\n")), 1)
    return [(n, f"{crc32(ascii(line).encode()) & 0xFFFF:04x}") for n, line in lines if line]
