"""Each cause, as a note on its suspect line."""

from collections.abc import Iterator, Sequence

from ...schemas.ci import Annotation
from ..shared.text import count, shorten
from . import entries
from .causes import Cause, Standing

_LEVELS = {
    Standing.BREAKS: "error",
    Standing.SETUP: "error",
    Standing.UNCLEAR: "error",
    Standing.KNOWN: "notice",
}


def annotations(causes: Sequence[Cause]) -> Iterator[Annotation]:
    for cause in causes:
        entry = cause.first.entry
        title = f"{entries.label(cause)} ({count(len(cause.members), 'test')})"
        lines = (entry.title, entries.error_line(cause.first), f"Next: {entries.next_step(cause)}")
        message = "\n".join(shorten(line, 300) for line in lines)
        path, line = next(((each.path, each.line or 1) for each in entry.suspects), ("", 1))
        yield Annotation(_LEVELS.get(cause.standing, "warning"), title, message, path, line)
