"""Defines what may vary in an error's message while it stays the same error.

The history, the experiments, the signals and the offer of a quarantine all ask here. Only
signatures have a mask of their own, because histories store their hashes.
"""

import re

_ADDRESS = r"(?<= at )0x[0-9a-fA-F]+|\b0x[0-9a-fA-F]{6,}"
_TEMPORARY_PATH = r"/tmp/(?:[^\s'\"/]+/)*|\btmp[\w-]{6,}"
_INCIDENTAL = re.compile(f"{_ADDRESS}|{_TEMPORARY_PATH}")

_DAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_MONTH = r"(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_DATE = re.compile(
    rf"\b(?:{_DAY},? )?(?:\d\d?\w{{0,2}}[ -]{_MONTH}|{_MONTH}\.? +\d\d?\w{{0,2}})\b|\b[AP]M\b"
)
_TOKEN = re.compile(r"(?<![\w-])[\w-]{8,64}+")
_SYLLABLE = re.compile(r"[A-Z][a-z]+|[A-Z]+(?![a-z])|[a-z]+|\d+")
_LONGEST_RANDOM_SYLLABLES = 2.4  # This is a mean length. In a name, each syllable is a word.
_NUMBER = re.compile(
    r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b"
    r"|\b0x[0-9a-fA-F]+|\b(?=[a-fA-F]{0,64}\d)[0-9a-fA-F]{5,}\b|\b[0-9a-f]{8,}\b"
    r"|[-+]?\d+(?:\.\d+)?"
)
_FOLDER_OF_A_FILE = re.compile(
    r"(?<![\w/:])(?:file://)?(?:[A-Za-z]:)?(?:[/\\][\w.@~-]+){2,}[/\\](?=[\w.-]+\.[a-z]{1,4}\b)"
)
_BRACKETED_ITEMS = re.compile(r"[\[{(<][^\[\]{}()<>]*[\]})>]")
_WORD = re.compile(r"[\w#]+")
_VARYING_WORD = re.compile(r"\S*[\d/\\]\S*|\[redacted\]")


def has_incidentals(message: str) -> bool:
    """Say whether a message has an address or a temporary path, which no two runs share."""
    return bool(_INCIDENTAL.search(message))


def without_incidentals(message: str) -> str:
    """Mask addresses and temporary paths, and keep every value that a test may have compared."""
    return _INCIDENTAL.sub("#", message)


def without_dates_and_tokens(message: str, mask: str = "#") -> str:
    """Mask the dates that are written in words, and the tokens that look random."""
    masked = _TOKEN.sub(lambda token: mask if _is_random(token[0]) else token[0], message)
    return _DATE.sub(mask, masked)


def shape_of(message: str) -> str:
    """Mask all that may vary: folders, incidentals, dates, random tokens and numbers."""
    message = _FOLDER_OF_A_FILE.sub("", without_dates_and_tokens(message))
    return _NUMBER.sub("#", without_incidentals(message))


def words_in(shape: str) -> list[str]:
    """Split a shape into words. Items in brackets are sorted, since a set has no order."""

    def in_order(items: re.Match[str]) -> str:
        return f" {' '.join(sorted(_WORD.findall(items[0])))} "

    return _WORD.findall(_BRACKETED_ITEMS.sub(in_order, shape))


def is_same_error(one: str, other: str) -> bool:
    """Say whether two messages differ only in what may vary."""
    return words_in(shape_of(one)) == words_in(shape_of(other))


def steady_parts(message: str) -> list[str]:
    """Return the stretches of a message between its words that may vary, exactly as written."""
    return _VARYING_WORD.split(without_dates_and_tokens(message, mask="0"))


def _is_random(token: str) -> bool:
    sizes = [len(syllable) for syllable in _SYLLABLE.findall(token)]
    return len(sizes) >= 4 and sum(sizes) / len(sizes) <= _LONGEST_RANDOM_SYLLABLES
