"""GitHub's workflow commands that put each cause on its suspect line."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..shared.text import count, shorten
from . import entries
from .causes import Cause, Standing

_MOST_OF_A_LEVEL = 10
_LEVELS = {
    Standing.BREAKS: "error",
    Standing.SETUP: "error",
    Standing.UNCLEAR: "error",
    Standing.KNOWN: "notice",
}


def annotations(causes: Sequence[Cause]) -> Iterator[str]:
    used = Counter[str]()
    for cause in causes:
        level, entry = _LEVELS.get(cause.standing, "warning"), cause.first.entry
        used[level] += 1
        if used[level] > _MOST_OF_A_LEVEL - (level == "notice"):  # One is kept for our own notice.
            continue
        properties = {"title": f"{entries.label(cause)} ({count(len(cause.members), 'test')})"}
        for suspect in entry.suspects[:1]:
            properties = {"file": suspect.path, "line": str(suspect.line or 1), **properties}
        lines = (entry.title, entries.error_line(cause.first), f"Next: {entries.next_step(cause)}")
        yield command(level, "\n".join(shorten(line, 300) for line in lines), properties)


def command(name: str, message: str, properties: dict[str, str]) -> str:
    listed = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{name} {listed}::{_escaped(message)}"


def _escaped(text: str) -> str:
    text = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return text.replace("##[", "## [")  # The old form of a command counts anywhere in a line.
