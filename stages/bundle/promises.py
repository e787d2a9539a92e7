"""Finds what the project's docs still promise about the behaviour that a test checks."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from ...schemas.bundle import Quote
from ...schemas.change import Change, Role
from ..shared.checkout.roles import is_changelog, role_of
from ..shared.text.words import words
from .sources import Sources

_PROSE_FILE = re.compile(r"(?:\.(?:mdx?|rst|adoc|txt)|README)$")
_MOST_FILES = 20
_MOST_QUOTES = 3
_FEWEST_SHARED_WORDS = 2


class Promises:
    def __init__(self, sources: Sources, change: Change | None) -> None:
        self._sources = sources
        hunks = change.hunks if change else ()
        self._changed = {(hunk.path, line.number) for hunk in hunks for line in hunk.added}

    def about(self, subject: str) -> tuple[Quote, ...]:
        wanted = words(subject) if self._by_word else frozenset[str]()
        shared = Counter(quote for word in wanted for quote in self._by_word.get(word, ()))
        enough = (quote for quote, number in shared.items() if number >= _FEWEST_SHARED_WORDS)
        best = sorted(enough, key=lambda at: (-shared[at], at.path.count("/"), at.path, at.line))
        return tuple(best[:_MOST_QUOTES])

    @cached_property
    def _by_word(self) -> dict[str, list[Quote]]:
        files = self._sources.checkout.files
        docs = (
            path
            for path in files
            if _PROSE_FILE.search(path) and role_of(path) is Role.DOCS and not is_changelog(path)
        )
        index: defaultdict[str, list[Quote]] = defaultdict(list)
        for path in sorted(docs, key=lambda path: (path.count("/"), path))[:_MOST_FILES]:
            for number, text in enumerate(self._sources.lines(path)[:300], 1):
                for word in words(text) if (path, number) not in self._changed else ():
                    index[word].append(Quote(text.strip(), path, number))
        return index
