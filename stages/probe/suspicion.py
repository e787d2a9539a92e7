"""Which pieces to undo first."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from ...schemas.bundle import Bundle, Link
from ...schemas.change import Role
from ..shared.checkout.roles import named_as_test, role_of
from ..shared.languages import language_of
from ..shared.languages.outline import Kind, Outline
from .pieces import File, Piece, text_of

_BY_ROLE = {
    Role.PRODUCT: 1,
    Role.TEST: 0.3,
    Role.SETUP: 0.1,
    Role.DEPENDENCIES: 0.05,
    Role.DOCS: 0.005,
}
_OF_ANOTHER_TEST = 0.02
_OF_THE_BEST_SUSPECT = 20
_IF_IDLE, _IF_CALLED = 0.01, 4
_NO_CODE = re.compile(rb"(?:\s*+(?:(?:#|//|/\*|\*)[^\n]*+)?(?:\n|\Z)){0,500}+")


def weights(
    pieces: Sequence[Piece], bundle: Bundle, ran: Mapping[str, Sequence[str]]
) -> dict[Piece, float]:
    """The chance, up to a factor, that each piece is the culprit. The likeliest come first.

    `ran` is what the failing test was seen to run. A piece that it lacks is only put last, since
    another process may have run it.
    """
    hunks = bundle.diff.hunks if bundle.diff else ()
    ranked = [each for each in hunks if each.link or each.bears_on_failure]
    best = max((each.score for each in ranked), default=0) or 1
    test_file = bundle.failure.test.file

    @cache
    def outline(file: File) -> Outline:
        return language_of(file.path).outline(file.path, text_of(file.new))

    def by_running(piece: Piece) -> float:
        at, language = piece.culprit, language_of(piece.file.path)
        if language.is_parsed and _NO_CODE.fullmatch(piece.removed + piece.added):
            return _IF_IDLE
        if not ran or language is not language_of(test_file) or not piece.file.new:
            return 1
        if at.path not in ran:
            return _IF_IDLE
        if not ran[at.path] or piece.lines is None:
            return 1
        if piece.lines and outline(piece.file).prose.issuperset(range(at.line, at.end + 1)):
            return _IF_IDLE
        lines = range(at.line - (not piece.lines), at.end + 1)
        around = {outline(piece.file).at(line) for line in lines[:200]}
        functions = [
            each for each in around if each and each.kind in (Kind.FUNCTION, Kind.TEST, Kind.HOOK)
        ]
        if any(each.name in ran[at.path] for each in functions):
            return _IF_CALLED
        is_within = len(functions) == len(around) and all(
            each.start < at.line for each in functions
        )
        return _IF_IDLE if is_within else 0.5

    def weight(piece: Piece) -> float:
        at = piece.culprit
        is_other_test = named_as_test(at.path) and at.path != test_file
        found = _OF_ANOTHER_TEST if is_other_test else _BY_ROLE[role_of(at.path)]
        if not piece.removed:  # New code matters less than changed code: something must call it.
            found /= 2
        scores = (
            e.score / (1 + (e.link < Link.REACHED))
            for e in ranked
            if e.hunk.overlaps(at.path, at.line, at.end)
        )
        return (
            found
            * by_running(piece)
            * (1 + _OF_THE_BEST_SUSPECT * (max(scores, default=0) / best) ** 3)
        )

    return dict(sorted(((piece, weight(piece)) for piece in pieces), key=lambda each: -each[1]))
