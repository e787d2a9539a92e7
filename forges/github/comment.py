"""The comments on a pull request."""

from contextlib import suppress
from dataclasses import dataclass

from ..comment import Posted, Thread, keep
from ..forge import ForgeError
from .api import Api


def publish(github: Api, report: str, *, red: bool, slug: str, head: str, run: str) -> str:
    """Keep the pull request's comment for this slug. Returns what was done."""
    return keep(_Comments(github, head), report, red=red, slug=slug, run=run)


def own_comments(github: Api, start: str) -> list[Posted]:
    """The comments by the token's author that begin with `start`, oldest first."""
    marked = [each for each in github.comments() if (each.body or "").startswith(start)]
    author = github.author() if marked else ""
    logins = (author, f"{author}[bot]")
    return [each for each in marked if each.user and each.user.login in logins]


@dataclass(frozen=True)
class _Comments(Thread):
    github: Api
    head: str

    def ours(self, marker: str) -> Posted | None:
        return next(iter(own_comments(self.github, marker)), None)

    def why_outdated(self, *, overtaken: bool) -> str | None:
        is_outdated = overtaken
        if self.head:
            with suppress(ForgeError):
                is_outdated = self.github.head() != self.head
        return "the pull request has a newer commit" if is_outdated else None

    def post(self, body: str) -> None:
        self.github.post(body)

    def edit(self, comment: Posted, body: str) -> None:
        self.github.edit(comment, body)
