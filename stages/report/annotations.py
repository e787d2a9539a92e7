"""Puts a note for each cause on its suspect line, or else where its error was raised."""

from collections.abc import Iterator, Sequence

from ...plumbing.text import count, excerpt, shorten
from ...schemas.ci import Annotation
from ...schemas.triage import CheckEntry, Entry
from .causes import Blame, Cause

_MESSAGE_LINES = 6
_LEVELS = {Blame.MINE: "error", Blame.UNKNOWN: "error", Blame.OLDER: "notice"}


def annotations(causes: Sequence[Cause]) -> Iterator[Annotation]:
    for cause in causes:
        entry = cause.first
        if entry.known:
            continue
        if entry.check:
            yield _of_finding(cause, entry, entry.check)
            continue
        title = f"{cause.label} ({count(len(cause.members), 'test')})"
        lines = (entry.title, cause.text.error, f"Next: {cause.text.next_step}")
        message = "\n".join(excerpt(line, 300) for line in lines)
        suspects = entry.suspects if entry.mine is not False else ()
        at = next(iter((*cause.culprits, *suspects)), cause.text.raised_at)
        path, line = (at.path, at.line or 1) if at else ("", 1)
        yield Annotation(_LEVELS.get(cause.blame, "warning"), title, message, path, line)
    # A forge shows only so many, so the further findings of a rule wait for all other causes.
    for cause in (each for each in causes if each.first.check and not each.first.known):
        yield from (
            _of_finding(cause, each, each.check) for each in cause.members[1:] if each.check
        )


def _of_finding(cause: Cause, entry: Entry, check: CheckEntry) -> Annotation:
    fix = check.fix_command
    lines = [*entry.message.split("\n")[:_MESSAGE_LINES], *([f"Fix it: {fix}"] if fix else [])]
    message = "\n".join(shorten(line, 300) for line in lines)
    title = f"{cause.label} ({shorten(check.tool, 40)})"
    level = _LEVELS.get(cause.blame, "warning")
    return Annotation(level, title, message, entry.file, check.line or 1)
