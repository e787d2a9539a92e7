"""Tells which of a test's stored errors are today's, beyond those with its signature.

It reads only the stored sample and site, so that it works on a history of any age.
"""

import re
from collections.abc import Sequence

from ...schemas.analysis import ErrorKeys
from ...schemas.history import PastError
from .signature import masked

_FEWEST_TO_LEARN_FROM = 3
_WORD = re.compile(r"[\w#]+")
_DAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_MONTH = r"(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_DATE = re.compile(
    rf"\b(?:{_DAY},? )?(?:\d\d?\w{{0,2}}[ -]{_MONTH}|{_MONTH}\.? +\d\d?\w{{0,2}})\b|\b[AP]M\b"
)
_TOKEN = re.compile(r"(?<![\w-])[\w-]{8,64}+")
_SYLLABLE = re.compile(r"[A-Z][a-z]+|[A-Z]+(?![a-z])|[a-z]+|\d+")
_LONGEST_RANDOM_SYLLABLES = 2.4  # on average; in names they are words
_ASSERTION = re.compile(r"(?i)assert|expect|\b(?:want(?:ed)?|got|should)\b")
_COUNT = re.compile(r"(?<![\w.:/-])-?\d{1,6}(?![\d.:/-]|[a-f]| ?ms)")
_ITEMS = re.compile(r"[\[{(<][^\[\]{}()<>]*[\]})>]")


def same_errors(today: ErrorKeys, stored: Sequence[PastError], *, moved: bool) -> list[PastError]:
    """`moved` is for errors stored under another id, whose frames may name another file."""
    if moved:
        stored = [e for e in stored if e.site == today.site or e.sample == today.sample]
    here = [each for each in stored if each.sample and (moved or each.site == today.site)]
    ours, theirs = words_of(today.sample), [words_of(each.sample) for each in here]
    fixed = _fixed_places(theirs, len(ours))
    alike = [
        error
        for error, words in zip(here, theirs, strict=True)
        if len(words) == len(ours) and all(words[n] == ours[n] for n in fixed)
    ]
    return [each for each in stored if each.signature == today.signature or each in alike]


def same_values(today: ErrorKeys, stored: PastError) -> bool:
    """Whether two assertions that are the same error also compared the same whole numbers."""

    def numbers(sample: str) -> list[str]:
        return sorted(_COUNT.findall(_steady(sample)))

    if stored.is_rough and not same_errors(today, [stored], moved=False):
        # Its sample may hold the test's name, or one value of two.
        is_whole = words_of(today.sample) == words_of(stored.sample)
        return is_whole and numbers(today.sample) == numbers(stored.sample)
    return not _ASSERTION.search(today.sample) or numbers(today.sample) == numbers(stored.sample)


def _steady(sample: str) -> str:
    return _DATE.sub(
        "#", _TOKEN.sub(lambda found: "#" if _is_random(found[0]) else found[0], sample)
    )


def words_of(sample: str) -> list[str]:
    """A message without its dates and random tokens, and with the items in brackets sorted."""
    text = _ITEMS.sub(
        lambda found: " ".join(["", *sorted(_WORD.findall(found[0])), ""]),
        masked(_steady(sample)),
    )
    return _WORD.findall(text)


def _is_random(token: str) -> bool:
    sizes = [*map(len, _SYLLABLE.findall(token))]
    return len(sizes) >= 4 and sum(sizes) / len(sizes) <= _LONGEST_RANDOM_SYLLABLES


def _fixed_places(messages: list[list[str]], length: int) -> list[int]:
    """All places in a message, but for one or two whose word was new in every stored error."""
    alike = {tuple(words) for words in messages if len(words) == length}
    varying = {
        n
        for n in range(length)
        if len({words[n] for words in alike}) == len(alike) >= _FEWEST_TO_LEARN_FROM
    }
    is_minor = len(varying) <= min(2, length // 3)
    return [n for n in range(length) if not (is_minor and n in varying)]
