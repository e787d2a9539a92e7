"""The values that a run knows to be secret, and a search for them that thousands don't slow."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from . import secrets

_FEW = 100  # Up to so many spellings, it is quickest to look for each in turn.
_PARAMETERS = re.compile(r"\[.*\]")


class KnownSecrets:
    """A text is cut into pieces of one size, and only spellings that share a piece are tried.

    A spelling of 2n-1 characters covers a whole piece of size n, wherever it stands.
    """

    def __init__(self, given: Iterable[str] = ()) -> None:
        self.has_learnt = False  # whether it knows more than it was given
        self._met: set[str] = set()
        self._patterns: dict[str, str] = {}  # by a spelling that every match holds
        self._by_piece: defaultdict[str, list[str]] = defaultdict(list)
        self._sizes: set[int] = set()
        self._test_names: list[str] = []
        for value in given:
            self._met.add(value)
            self._add(secrets.patterns_of(value))

    def spare(self, test_ids: str) -> None:
        """Take the plain words in these ids, one a line, for ordinary ones. Parameters aren't."""
        self._test_names.append(test_ids)

    def learn(self, value: str) -> None:
        """Remember a value that a rule has hidden, unless it is an ordinary word."""
        if value in self._met:
            return
        self._met.add(value)
        patterns = secrets.patterns_of_found(value)
        if patterns and (secrets.is_odd(value) or not self._names_a_test(value)):
            self._add(patterns)
            self.has_learnt = True

    def may_be_in(self, text: str) -> bool:
        return any(self._spellings_in(text))

    def hide(self, text: str) -> str:
        for spelling in sorted(set(self._spellings_in(text)), key=lambda e: (-len(e), e)):
            if spelling not in text:  # It was part of a longer one.
                continue
            if (pattern := self._patterns[spelling]) == re.escape(spelling):
                text = text.replace(spelling, secrets.REDACTED)
            else:
                text = re.sub(pattern, secrets.REDACTED, text)
        return text

    def _names_a_test(self, word: str) -> bool:
        return any(word in ids and word in _PARAMETERS.sub("", ids) for ids in self._test_names)

    def _add(self, patterns: dict[str, str]) -> None:
        for spelling in patterns.keys() - self._patterns.keys():
            self._patterns[spelling] = patterns[spelling]
            size = min((len(spelling) + 1) // 2, 4)
            self._sizes.add(size)
            for start in range(size):
                self._by_piece[spelling[start : start + size]].append(spelling)

    def _spellings_in(self, text: str) -> Iterator[str]:
        if len(self._patterns) <= _FEW:
            return filter(text.__contains__, self._patterns)
        return (
            spelling
            for size in self._sizes
            for start in range(0, len(text), size)
            for spelling in self._by_piece.get(text[start : start + size], ())
            if spelling in text[max(start - size, 0) : start + len(spelling)]
        )
