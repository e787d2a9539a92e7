"""Keeps one comment on a pull request true, and notifies as seldom as it can."""

import re
from contextlib import suppress

from .forge import ForgeError
from .github_api import Api, Comment, with_retries


def publish(github: Api, report: str, *, red: bool, slug: str, head: str, run: str) -> str:
    """Returns what was done."""
    marker = f"<!-- whyred:{slug} "
    text = report.strip() if red else report.partition("\n")[0].removeprefix("### ")

    def attempt() -> str:
        # Listing is part of each attempt, since a POST that timed out may have arrived.
        ours = _ours(github, marker)
        if ours is None and not red:
            return "none is needed"
        stamp, _, old = (
            (ours.body or "").replace("\r\n", "\n").partition("\n") if ours else ("", "", "")
        )
        if old.strip() == text:
            return "unchanged"
        if _is_outdated(github, head, run, stamp):
            return "left alone, since the pull request has a newer commit"
        body = f"{marker}run {run} -->\n{text}"
        if ours:
            github.edit(ours, body)
            return "updated"
        github.post(body)
        return "posted"

    return with_retries(attempt)


def _ours(github: Api, marker: str) -> Comment | None:
    """Anyone can paste the marker, so the author must be ours too."""
    marked = [each for each in github.comments() if (each.body or "").startswith(marker)]
    author = github.author() if marked else ""
    return next(
        (each for each in marked if each.user and each.user.login in (author, f"{author}[bot]")),
        None,
    )


def _is_outdated(github: Api, head: str, run: str, stamp: str) -> bool:
    if head:
        with suppress(ForgeError):
            return github.head() != head
    written_by = re.search(r" run (\d{1,19}) ", stamp)
    return bool(written_by) and run.isdecimal() and int(written_by[1]) > int(run)
