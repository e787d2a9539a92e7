"""Turns bytes into text, and shapes text for people."""

import codecs
import hashlib
import re

_SPACES = " \t\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"


def decode(data: bytes) -> str:
    """Read bytes as UTF-8, or as UTF-16 after its byte order mark, with Unix line ends."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace").replace("\r\n", "\n")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    """Return the text as one line of at most `limit` characters."""
    line = single_spaced(text[: limit * 4])
    return line if len(line) <= limit else line[: limit - 1] + "…"


def excerpt(text: str, limit: int) -> str:
    """Shorten the text as `shorten` does, but keep the spacing within its lines.

    In an error, one more space may be the whole difference between two values.
    """
    gaps = iter(re.findall(r"\s+", text[: limit * 4].lstrip()))

    def as_written(_: re.Match[str]) -> str:
        gap = next(gaps)
        return " " if gap.strip(_SPACES) else gap

    return re.sub(" ", as_written, shorten(text, limit))


def backticks(text: str, fewest: int) -> str:
    """Return a run of backticks that nothing in the text can close."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def fenced(text: str, language: str = "") -> str:
    fence = backticks(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def slug(name: str) -> str:
    """A name that is safe in a path, and differs wherever the names do."""
    safe = re.sub(r"[^a-z0-9_.]+", "-", name.lower())[-60:].strip(".-")
    return (
        safe
        if safe == name
        else f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"
    )
