"""Text from bytes, and text for people."""

import math
import re

from charset_normalizer import from_bytes

# By preference, not by how tidy the text looks: tests are full of strange text.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str | None:
    """The text of a file, with Unix line ends; None where the bytes are not text."""
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = min(fits, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    return None if best is None else str(best).replace("\r\n", "\n")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def backticks(text: str, fewest: int) -> str:
    """A run of backticks that nothing in the text can close."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def fenced(text: str, language: str = "") -> str:
    fence = backticks(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"
