"""Finds what the project's docs still promise about the behaviour that a test checks."""

from functools import cached_property

from ...schemas.bundle import Quote
from ...schemas.change import Change, Role
from ..checkout.roles import is_changelog, role_of
from ..words import words
from .sources import Sources

_MOST_FILES = 20
_MOST_QUOTES = 3
_FEWEST_SHARED_WORDS = 2


class Promises:
    def __init__(self, sources: Sources, change: Change | None) -> None:
        self._sources = sources
        hunks = change.hunks if change else ()
        self._changed = {(hunk.path, line.number) for hunk in hunks for line in hunk.added}

    def about(self, subject: str) -> tuple[Quote, ...]:
        wanted = words(subject) if self._lines else frozenset[str]()
        shared = [(len(wanted & own), quote) for quote, own in self._lines]
        best = sorted(
            (pair for pair in shared if pair[0] >= _FEWEST_SHARED_WORDS), key=lambda p: -p[0]
        )
        return tuple(quote for _, quote in best[:_MOST_QUOTES])

    @cached_property
    def _lines(self) -> list[tuple[Quote, frozenset[str]]]:
        docs = [
            path
            for path in self._sources.checkout.files
            if role_of(path) is Role.DOCS and not is_changelog(path)
        ]
        return [
            (Quote(text.strip(), path, number), words(text))
            for path in sorted(docs, key=lambda path: (path.count("/"), path))[:_MOST_FILES]
            for number, text in enumerate(self._sources.lines(path)[:300], 1)
            if text.strip() and (path, number) not in self._changed
        ]
