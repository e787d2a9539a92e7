"""Puts a note for each cause on its suspect line, or else where its error was raised."""

from collections.abc import Iterator, Sequence

from ...schemas.ci import Annotation
from ..shared.text import count, shorten
from .causes import Cause, Standing

_LEVELS = {Standing.MINE: "error", Standing.UNKNOWN: "error", Standing.OLDER: "notice"}


def annotations(causes: Sequence[Cause]) -> Iterator[Annotation]:
    for cause in causes:
        entry = cause.first
        if entry.known:
            continue
        title = f"{cause.label} ({count(len(cause.members), 'test')})"
        lines = (entry.title, cause.text.error, f"Next: {cause.text.next_step}")
        message = "\n".join(shorten(line, 300) for line in lines)
        suspects = entry.suspects if entry.mine is not False else ()
        at = next(iter((*cause.culprits, *suspects)), cause.text.raised_at)
        path, line = (at.path, at.line or 1) if at else ("", 1)
        yield Annotation(_LEVELS.get(cause.standing, "warning"), title, message, path, line)
