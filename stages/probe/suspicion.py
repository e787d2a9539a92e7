"""Which pieces to undo first, and which can only be undone together."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...schemas.bundle import Bundle, Link
from ...schemas.change import Role
from ..shared.checkout.roles import named_as_test, role_of
from ..shared.languages import in_any_language, language_of
from ..shared.text.words import tokens
from .pieces import Piece

_BY_ROLE = {
    Role.PRODUCT: 1,
    Role.TEST: 0.3,
    Role.SETUP: 0.1,
    Role.DEPENDENCIES: 0.05,
    Role.DOCS: 0.01,
}
_OF_ANOTHER_TEST = 0.02
_OF_THE_BEST_SUSPECT = 30
_NO_CODE = re.compile(rb"(?:\s*+(?:(?:#|//|/\*|\*)[^\n]*+)?\n)*+")
_DEFINES = in_any_language(lambda each: each.defines)


def weights(pieces: Sequence[Piece], bundle: Bundle) -> dict[Piece, float]:
    """The chance, up to a factor, that each piece is the culprit. The likeliest come first."""
    ranked = [
        each
        for each in (bundle.diff.hunks if bundle.diff else ())
        if each.link or each.bears_on_failure
    ]
    best = max((each.score for each in ranked), default=1)

    def weight(piece: Piece) -> float:
        at = piece.culprit
        is_other_test = named_as_test(at.path) and at.path != bundle.failure.test.file
        found = _OF_ANOTHER_TEST if is_other_test else _BY_ROLE[role_of(at.path)]
        if language_of(at.path).is_parsed and _NO_CODE.fullmatch(piece.removed + piece.added):
            return found / 50
        if not piece.removed:  # New code matters less than changed code: something must call it.
            found /= 2
        scores = [
            e.score / (1 + (e.link < Link.REACHED))
            for e in ranked
            if e.hunk.overlaps(at.path, at.line, at.end)
        ]
        return found * (1 + _OF_THE_BEST_SUSPECT * (max(scores, default=0) / best) ** 3)

    weighed = {piece: weight(piece) for piece in pieces}
    return dict(sorted(weighed.items(), key=lambda each: -each[1]))


class Ties:
    """Undoing a new definition breaks its users, and undoing a use may need an old definition."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        gains = {piece: _names(piece.added) - _names(piece.removed) for piece in pieces}
        losses = {piece: _names(piece.removed) - _names(piece.added) for piece in pieces}
        new_users: defaultdict[str, list[Piece]] = defaultdict(list)
        old_homes: defaultdict[str, list[Piece]] = defaultdict(list)
        for piece in (each for each in pieces if language_of(each.file.path).is_parsed):
            for name in gains[piece]:
                new_users[name].append(piece)
            for name in _defined(piece, old=True):
                old_homes[name].append(piece)
        self._needs = {
            piece: [
                *(user for name in _defined(piece, old=False) for user in new_users[name]),
                *(home for name in losses[piece] for home in old_homes[name]),
            ]
            for piece in pieces
        }

    def with_needs(self, pieces: Iterable[Piece]) -> list[Piece]:
        found = list(pieces)
        seen = set(found)
        for piece in found:
            fresh = [each for each in dict.fromkeys(self._needs[piece]) if each not in seen]
            seen.update(fresh)
            found += fresh
        return found


def _names(code: bytes) -> frozenset[str]:
    return tokens(code.decode(errors="replace"))


def _defined(piece: Piece, *, old: bool) -> set[str]:
    """The names that only one side of its file has, and that the piece defines or imports there."""
    file = piece.file
    path, code, other = (
        (file.old_path, piece.removed, file.new) if old else (file.path, piece.added, file.old)
    )
    if not language_of(path).is_parsed:
        return set()
    module = (
        {posixpath.basename(path).partition(".")[0]}
        if piece.is_move or other is None
        else set[str]()
    )
    found = (each[each.lastindex or 0] for each in _DEFINES.finditer(code.decode(errors="replace")))
    names = {name for text in found for name in tokens(text)} - _names(other.data if other else b"")
    return module | (names if other else set())
