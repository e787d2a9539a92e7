"""A pull request's comments, as a second workflow keeps them in place of the first."""

import re
from dataclasses import dataclass

from ..wire import with_retries
from .comment import own_comments, publish
from .run import Run, digest_of

_STAMP = re.compile(r"<!-- whyred:(\S*) run (\d{1,19}) -->\s*(.*)", re.DOTALL)
_RELAYED = "<!-- relayed -->"
_LINKING = re.compile(r"\[(?=`)|(?<=`)\]\([^\s()]*\)")


@dataclass(frozen=True)
class _Written:
    run: int
    text: str

    @property
    def is_red(self) -> bool:
        return self.text.startswith("### ")

    def is_first_hand(self, run: int, report: str) -> bool:
        """Whether the comment is the report as that run itself posted it.

        A run that finds its text already posted edits nothing, so the stamp may be an older run's.
        """
        if not self.is_red or self.text.endswith(_RELAYED):
            return False
        return self.run == run or _unlinked(self.text) == _unlinked(report)


class Relayed:
    def __init__(self, run: Run, pull_request: int) -> None:
        self._run, self._api = run, run.connect(pull_request)
        found = with_retries(lambda: own_comments(self._api, "<!-- whyred:"))
        stamps = (_STAMP.match((each.body or "").replace("\r\n", "\n")) for each in found[::-1])
        self._written = {e[1]: _Written(int(e[2]), e[3].strip()) for e in stamps if e}
        self.slugs = frozenset(self._written)  # of the comments that there are

    def slug_of(self, digest: str) -> str:
        """The slug of the comment whose name has this digest, or else the digest itself.

        A slug is either its name, or ends in a part of that name's digest.
        """
        fitting = (
            slug
            for slug in ("", *self._written)
            if digest_of(slug) == digest or slug.endswith(f"-{digest[:6]}")
        )
        return next(fitting, digest)

    def is_answered_by_run(self, slug: str) -> bool:
        """Whether a comment is of this run's workflow, and so is this run's to rewrite.

        Where that can't be learnt, only a green comment is, and only after a run that did not pass.
        """
        old = self._written[slug]
        is_ours = self._run.shares_workflow(old.run)
        return not (self._run.has_passed or old.is_red) if is_ours is None else is_ours

    def keep(self, slug: str, report: str, *, red: bool) -> str:
        """Keep the comment for this slug, unless a better one stands. Returns what was done."""
        run, old = self._run, self._written.get(slug)
        if not (old or red):
            return "none is needed"
        if old and old.run > run.id and run.shares_workflow(old.run):
            return "left alone, since a later run wrote it"
        if old and old.is_first_hand(run.id, report):
            return "left alone, since the run wrote it itself"
        if old and old.is_red and not red and not run.shares_workflow(old.run):
            return "left alone, since only the workflow that wrote it may clear it"
        text = f"{report}\n{_RELAYED}"
        return publish(self._api, text, red=red, slug=slug, head=run.head, run=str(run.id))


def _unlinked(report: str) -> str:
    return _LINKING.sub("", report.strip())
