"""Finds the hunks that must be undone together, so that no run is spent on broken code."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from ...ecosystems.languages import in_any_language, language_of
from ...plumbing.words import tokens
from ...sandbox.content import text_of
from .hunks import File, Hunk, undone

_DEFINES = in_any_language(lambda each: each.defines)
_BINDS = in_any_language(lambda each: each.binds).pattern
# After a word that binds; as the target of an assignment; or alone on a line of a longer list.
_BOUND = re.compile(
    rf"\b(?:{_BINDS})\b([^=\n]*)|^\s*([\w., ]+?)\s*(?::[^=\n]*)?=(?!=)|^\s*(\w+)(?::[^=\n]*)?,?$",
    re.MULTILINE,
)
_COMMENT = re.compile(r"(?m)(?:^|\s)(?:#|//|/?\*) .*")
_MOST_NEIGHBOURS = 12


class HunkDependencies:
    """Undoing a new definition breaks its users, and undoing a use may need an old definition."""

    def __init__(self, hunks: Sequence[Hunk]) -> None:
        self._hunks = hunks
        self._by_file: defaultdict[File, list[Hunk]] = defaultdict(list)
        self._new_users: defaultdict[str, list[Hunk]] = defaultdict(list)
        self._old_homes: defaultdict[str, list[Hunk]] = defaultdict(list)
        self._names = cache(_names)
        self._parses = cache(_parses)
        for hunk in (each for each in hunks if language_of(each.file.path).is_parsed):
            self._by_file[hunk.file].append(hunk)
            for name in self._gained(hunk):
                self._new_users[name].append(hunk)
            for name in self._lost(hunk) & _bound(hunk.removed) | _module(hunk, is_new=False):
                self._old_homes[name].append(hunk)

    def with_needs(self, hunks: Iterable[Hunk]) -> list[Hunk]:
        found = list(hunks)
        seen, checked = set(found), 0
        while checked < len(found):
            for hunk in found[checked:]:
                fresh = [each for each in dict.fromkeys(self._needs(hunk)) if each not in seen]
                seen.update(fresh)
                found += fresh
                checked += 1
            if checked == len(found):
                neighbours = self._to_parse(found)
                seen.update(neighbours)
                found += neighbours
        return found

    def named_in(self, errors: Sequence[str], spared: Collection[Hunk]) -> list[Hunk]:
        """Returns, for each error, the smallest hunk that adds or removes a name in that error.

        That is the import or the declaration, where other hunks hold its uses.
        """
        found: dict[Hunk, None] = {}
        for names in map(tokens, errors):
            named = [
                each
                for each in self._hunks
                if each.file in self._by_file
                and each not in spared
                and names & (self._gained(each) | self._lost(each))
            ]
            found |= dict.fromkeys(sorted(named, key=lambda e: len(e.added + e.removed))[:1])
        return list(found)

    def parse_without(self, hunks: Collection[Hunk]) -> bool:
        return all(
            self._parses(file, frozenset(e for e in hunks if e.file is file))
            for file in {hunk.file for hunk in hunks}
        )

    def _gained(self, hunk: Hunk) -> frozenset[str]:
        """Returns the names that the hunk brings into its file."""
        return tokens(_code(hunk.added.decode(errors="replace"))) - self._names(hunk.file)[0]

    def _lost(self, hunk: Hunk) -> frozenset[str]:
        return tokens(_code(hunk.removed.decode(errors="replace"))) - self._names(hunk.file)[1]

    def _needs(self, hunk: Hunk) -> Iterable[Hunk]:
        if hunk.file not in self._by_file:
            return
        shared = _defined(hunk.added) | _module(hunk, is_new=True)
        for name in sorted(self._gained(hunk) & _bound(hunk.added) | _module(hunk, is_new=True)):
            yield from (e for e in self._new_users[name] if e.file is hunk.file or name in shared)
        for name in sorted(self._lost(hunk)):
            for home in self._old_homes[name]:
                if home.file is hunk.file or name in _defined(home.removed) | _module(
                    home, is_new=False
                ):
                    yield home

    def _to_parse(self, hunks: list[Hunk]) -> list[Hunk]:
        """Returns the nearest further hunks that must be undone for each file to parse again."""
        found: list[Hunk] = []
        for file in dict.fromkeys(hunk.file for hunk in hunks):
            own = [hunk for hunk in hunks if hunk.file is file]
            if self._parses(file, frozenset(own)):
                continue
            broken = [
                hunk.place.line for hunk in own if not self._parses(file, frozenset([hunk]))
            ] or [own[0].place.line]
            rest = sorted(
                (hunk for hunk in self._by_file[file] if hunk not in own),
                key=lambda hunk: min(abs(hunk.place.line - line) for line in broken),
            )
            sizes = range(1, min(len(rest), _MOST_NEIGHBOURS))
            found += rest[
                : next(
                    (n for n in sizes if self._parses(file, frozenset(own + rest[:n]))), len(rest)
                )
            ]
        return found


def new_names(hunk: Hunk) -> frozenset[str]:
    """Returns the names that a hunk defines, and that its file had nowhere before."""
    defined, old = _defined(hunk.added), text_of(hunk.file.old)
    return frozenset(each for each in defined if not re.search(rf"\b{each}\b", old))


def with_callees(hunks: Sequence[Hunk], among: Sequence[Hunk]) -> list[Hunk]:
    """Adds the hunks that define what these use, and so on."""
    homes: defaultdict[str, list[Hunk]] = defaultdict(list)
    for hunk in among:
        for name in new_names(hunk):
            homes[name].append(hunk)
    found = list(hunks)
    for hunk in found:
        used = tokens(_code(hunk.added.decode(errors="replace"))) - _defined(hunk.added)
        callees = (each for name in sorted(used & homes.keys()) for each in homes[name])
        found += [each for each in dict.fromkeys(callees) if each not in found]
    return found


def _parses(file: File, hunks: frozenset[Hunk]) -> bool:
    """Whether the file parses with these hunks undone. If it never did, brackets are counted."""
    language = language_of(file.path)
    text = text_of(undone(hunks).get(file.path))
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


def _module(hunk: Hunk, *, is_new: bool) -> set[str]:
    """Returns the name by which its file is imported, if the hunk adds or removes that name."""
    file = hunk.file
    path, other = (file.path, file.old) if is_new else (file.old_path, file.new)
    return {posixpath.basename(path).partition(".")[0]} if hunk.is_move or other is None else set()
