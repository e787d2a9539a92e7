"""Which pieces can only be undone together, so that no run is spent on code that can't load."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from ..shared.languages import in_any_language, language_of
from ..shared.text.words import tokens
from .pieces import File, Piece, text_of, undone

_DEFINES = in_any_language(lambda each: each.defines)
_BINDS = in_any_language(lambda each: each.binds).pattern
# After a word that binds; as the target of an assignment; or alone on a line of a longer list.
_BOUND = re.compile(
    rf"\b(?:{_BINDS})\b([^=\n]*)|^\s*([\w., ]+?)\s*(?::[^=\n]*)?=(?!=)|^\s*(\w+)(?::[^=\n]*)?,?$",
    re.MULTILINE,
)
_COMMENT = re.compile(r"(?m)(?:^|\s)(?:#|//|/?\*) .*")
_MOST_NEIGHBOURS = 12


class Ties:
    """Undoing a new definition breaks its users, and undoing a use may need an old definition."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        self._by_file: defaultdict[File, list[Piece]] = defaultdict(list)
        self._new_users: defaultdict[str, list[Piece]] = defaultdict(list)
        self._old_homes: defaultdict[str, list[Piece]] = defaultdict(list)
        self._names = cache(_names)
        self._parses = cache(_parses)
        for piece in (each for each in pieces if language_of(each.file.path).is_parsed):
            self._by_file[piece.file].append(piece)
            for name in self._gained(piece):
                self._new_users[name].append(piece)
            for name in self._lost(piece) & _bound(piece.removed) | _module(piece, is_new=False):
                self._old_homes[name].append(piece)

    def with_needs(self, pieces: Iterable[Piece]) -> list[Piece]:
        found = list(pieces)
        seen, checked = set(found), 0
        while checked < len(found):
            for piece in found[checked:]:
                fresh = [each for each in dict.fromkeys(self._needs(piece)) if each not in seen]
                seen.update(fresh)
                found += fresh
                checked += 1
            if checked == len(found):
                neighbours = self._to_parse(found)
                seen.update(neighbours)
                found += neighbours
        return found

    def named_in(self, errors: Sequence[str], spared: Collection[Piece]) -> list[Piece]:
        """For each error, the smallest piece by which one of its names enters or leaves a file.

        That is the import or the declaration, where other pieces hold its uses.
        """
        found: dict[Piece, None] = {}
        for names in map(tokens, errors):
            named = [
                each
                for each in self._pieces
                if each.file in self._by_file
                and each not in spared
                and names & (self._gained(each) | self._lost(each))
            ]
            found |= dict.fromkeys(sorted(named, key=lambda e: len(e.added + e.removed))[:1])
        return list(found)

    def parse_without(self, pieces: Collection[Piece]) -> bool:
        return all(
            self._parses(file, frozenset(e for e in pieces if e.file is file))
            for file in {piece.file for piece in pieces}
        )

    def _gained(self, piece: Piece) -> frozenset[str]:
        """The names that it brings into its file."""
        return tokens(_code(piece.added.decode(errors="replace"))) - self._names(piece.file)[0]

    def _lost(self, piece: Piece) -> frozenset[str]:
        return tokens(_code(piece.removed.decode(errors="replace"))) - self._names(piece.file)[1]

    def _needs(self, piece: Piece) -> Iterable[Piece]:
        if piece.file not in self._by_file:
            return
        shared = _defined(piece.added) | _module(piece, is_new=True)
        for name in sorted(self._gained(piece) & _bound(piece.added) | _module(piece, is_new=True)):
            yield from (e for e in self._new_users[name] if e.file is piece.file or name in shared)
        for name in sorted(self._lost(piece)):
            for home in self._old_homes[name]:
                if home.file is piece.file or name in _defined(home.removed) | _module(
                    home, is_new=False
                ):
                    yield home

    def _to_parse(self, pieces: list[Piece]) -> list[Piece]:
        """The nearest further pieces with which each file is sound again, as after a rewrite."""
        found: list[Piece] = []
        for file in dict.fromkeys(piece.file for piece in pieces):
            own = [piece for piece in pieces if piece.file is file]
            if self._parses(file, frozenset(own)):
                continue
            broken = [
                piece.culprit.line for piece in own if not self._parses(file, frozenset([piece]))
            ] or [own[0].culprit.line]
            rest = sorted(
                (piece for piece in self._by_file[file] if piece not in own),
                key=lambda piece: min(abs(piece.culprit.line - line) for line in broken),
            )
            sizes = range(1, min(len(rest), _MOST_NEIGHBOURS))
            found += rest[
                : next(
                    (n for n in sizes if self._parses(file, frozenset(own + rest[:n]))), len(rest)
                )
            ]
        return found


def _parses(file: File, pieces: frozenset[Piece]) -> bool:
    """Whether it does with these pieces undone. Of one that never did, the brackets tell."""
    language = language_of(file.path)
    text = text_of(undone(pieces).get(file.path))
    if language.parses(file.path, text) or not language.is_parsed:
        return True
    now = text_of(file.new)
    return not language.parses(file.path, now) and _open_brackets(text) == _open_brackets(now)


def _open_brackets(text: str) -> list[int]:
    return [text.count(opening) - text.count(closing) for opening, closing in ("()", "[]", "{}")]


def _names(file: File) -> tuple[frozenset[str], frozenset[str]]:
    return tokens(_code(text_of(file.old))), tokens(_code(text_of(file.new)))


def _code(text: str) -> str:
    return _COMMENT.sub("", text)


def _bound(code: bytes) -> frozenset[str]:
    found = _BOUND.finditer(_code(code[:100_000].decode(errors="replace")))
    return tokens(" ".join(each[each.lastindex or 0] for each in found))


def _defined(code: bytes) -> frozenset[str]:
    return frozenset(
        each[each.lastindex or 0] for each in _DEFINES.finditer(code.decode(errors="replace"))
    )


def _module(piece: Piece, *, is_new: bool) -> set[str]:
    """The name by which its file is imported, if the piece brings that name or takes it away."""
    file = piece.file
    path, other = (file.path, file.old) if is_new else (file.old_path, file.new)
    return {posixpath.basename(path).partition(".")[0]} if piece.is_move or other is None else set()
