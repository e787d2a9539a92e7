"""Puts a note for each cause on its suspect line, or else where its error was raised."""

from collections.abc import Iterator, Sequence

from ...plumbing.text import count, shorten
from ...schemas.ci import Annotation
from .causes import Blame, Cause

_LEVELS = {Blame.MINE: "error", Blame.UNKNOWN: "error", Blame.OLDER: "notice"}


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
        yield Annotation(_LEVELS.get(cause.blame, "warning"), title, message, path, line)
