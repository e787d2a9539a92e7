"""Finds today's error among a test's stored errors, also where their signatures differ.

It reads only the stored sample and site, so that it works on a history of any age.
"""

import re
from collections.abc import Sequence

from ..plumbing.same_error import shape_of, without_dates_and_tokens, words_in
from ..plumbing.text import single_spaced
from ..schemas.analysis import ErrorKeys
from ..schemas.history import PastError

_COMPARED_LENGTH = 200  # A long sample is cut, at a place that depends on its values.
_FEWEST_TO_LEARN_FROM = 3
_ASSERTION = re.compile(r"(?i)assert|expect|\b(?:want(?:ed)?|got|should)\b")
_WHOLE_NUMBER = re.compile(r"(?<![\w.:/-])-?\d{1,6}(?![\d.:/-]|[a-f]| ?ms)")


def same_errors(today: ErrorKeys, stored: Sequence[PastError], *, moved: bool) -> list[PastError]:
    """Return the stored errors that are today's error.

    If the test has `moved`, they were stored under another id, and may name another file.
    """
    if moved:
        sample = single_spaced(today.sample)
        stored = [e for e in stored if e.site == today.site or single_spaced(e.sample) == sample]
    at_same_site = [each for each in stored if each.sample and (moved or each.site == today.site)]
    ours, theirs = words_of(today.sample), [words_of(each.sample) for each in at_same_site]
    steady = _steady_positions(theirs, len(ours))
    alike = [
        error
        for error, words in zip(at_same_site, theirs, strict=True)
        if len(words) == len(ours) and all(words[n] == ours[n] for n in steady)
    ]
    return [each for each in stored if each.signature == today.signature or each in alike]


def same_values(today: ErrorKeys, stored: PastError) -> bool:
    """Say whether two assertions that are the same error also compared the same whole numbers."""
    has_same_numbers = _whole_numbers(today.sample) == _whole_numbers(stored.sample)
    if stored.is_rough and not same_errors(today, [stored], moved=False):
        # Its sample may hold the test's name, or one value of two.
        return has_same_numbers and words_of(today.sample) == words_of(stored.sample)
    return has_same_numbers or not _ASSERTION.search(today.sample)


def words_of(sample: str) -> list[str]:
    """Return the words by which a sample is compared with others."""
    return words_in(shape_of(single_spaced(sample))[:_COMPARED_LENGTH])


def _whole_numbers(sample: str) -> list[str]:
    return sorted(_WHOLE_NUMBER.findall(without_dates_and_tokens(single_spaced(sample))))


def _steady_positions(messages: list[list[str]], length: int) -> list[int]:
    """Return the positions at which messages of this length must have the same word.

    One or two positions are left out if their word was new in every stored error.
    """
    distinct = {tuple(words) for words in messages if len(words) == length}
    varying = {
        n
        for n in range(length)
        if len({words[n] for words in distinct}) == len(distinct) >= _FEWEST_TO_LEARN_FROM
    }
    if len(varying) > min(2, length // 3):
        return list(range(length))
    return [n for n in range(length) if n not in varying]
