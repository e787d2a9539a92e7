"""Each cause, as a note on its suspect line or else where its error was raised."""

from collections.abc import Iterator, Sequence

from ...schemas.ci import Annotation
from ..shared.text import count, shorten
from . import wording
from .causes import Cause, Standing

_LEVELS = {Standing.MINE: "error", Standing.UNKNOWN: "error", Standing.OLDER: "notice"}


def annotations(causes: Sequence[Cause]) -> Iterator[Annotation]:
    for cause in causes:
        entry = cause.first.entry
        if entry.known:
            continue
        title = f"{wording.label(cause)} ({count(len(cause.members), 'test')})"
        lines = (entry.title, wording.error_line(cause.first), f"Next: {wording.next_step(cause)}")
        message = "\n".join(shorten(line, 300) for line in lines)
        suspects = entry.suspects if entry.mine is not False else ()
        culprits = entry.proof.culprits if entry.proof else ()
        at = next(iter((*culprits, *suspects)), wording.raised_at(cause.first))
        path, line = (at.path, at.line or 1) if at else ("", 1)
        yield Annotation(_LEVELS.get(cause.standing, "warning"), title, message, path, line)
