"""Keeps one comment on a proposed change true, and notifies as seldom as it can."""

import re
from abc import ABC, abstractmethod

from msgspec import Struct

from .wire import with_retries


class Posted(Struct):
    id: int
    body: str | None = None


class Thread(ABC):
    """The comments on one proposed change."""

    @abstractmethod
    def ours(self, marker: str) -> Posted | None:
        """The comment that starts with the marker. Anyone can paste it: we must be the author."""

    @abstractmethod
    def why_outdated(self, *, overtaken: bool) -> str | None:
        """Why this run must not write. It is `overtaken` if a later run wrote the comment."""

    @abstractmethod
    def post(self, body: str) -> None: ...

    @abstractmethod
    def edit(self, comment: Posted, body: str) -> None: ...

    def escaped(self, markdown: str) -> str:
        """The report, made safe from what only this forge reads into it."""
        return markdown


def keep(thread: Thread, report: str, *, red: bool, slug: str, run: str) -> str:
    """Post, update or leave the thread's comment for this slug. Returns what was done."""
    marker = f"<!-- whyred:{slug} "
    text = thread.escaped(report.strip() if red else report.partition("\n")[0].removeprefix("### "))

    def attempt() -> str:
        # Listing is part of each attempt, since a POST that timed out may have arrived.
        ours = thread.ours(marker)
        if ours is None and not red:
            return "none is needed"
        stamp, _, old = (
            (ours.body or "").replace("\r\n", "\n").partition("\n") if ours else ("", "", "")
        )
        if old.strip() == text.strip():
            return "unchanged"
        if why := thread.why_outdated(overtaken=_is_later(stamp, run)):
            return f"left alone, since {why}"
        body = f"{marker}run {run} -->\n{text}"
        if ours:
            thread.edit(ours, body)
            return "updated"
        thread.post(body)
        return "posted"

    return with_retries(attempt)


def _is_later(stamp: str, run: str) -> bool:
    written_by = re.search(r" run (\d{1,19}) ", stamp)
    return bool(written_by) and run.isdecimal() and int(written_by[1]) > int(run)
