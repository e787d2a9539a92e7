"""The notes on a merge request, through GitLab's API."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx
from msgspec import Struct

from ...plumbing.retry_after import retry_after
from ..comment import Posted, Thread
from ..forge import ForgeError, integer
from ..wire import MOST_PAGES, decoded, request
from . import markdown as gitlab_markdown

_T = TypeVar("_T")

_REFUSALS = {
    401: "`GITLAB_TOKEN` is wrong, expired or revoked",
    403: "`GITLAB_TOKEN` lacks the `api` scope, or a role that may comment",
    404: "`GITLAB_TOKEN` can't see this merge request",
}


class _User(Struct):
    id: int


class _Note(Posted):
    author: _User | None = None


class _MergeRequest(Struct):
    sha: str | None = None


@dataclass
class Notes(Thread):
    api: str
    merge_request: str  # its path in the API
    token: str = field(repr=False)
    head: str  # the author's commit that this pipeline tested
    _is_post_pending: bool = False  # whether GitLab may still be at work on one

    def ours(self, marker: str) -> Posted | None:
        marked = [each for each in self._all() if (each.body or "").startswith(marker)]
        user = self._get("user", _User) if marked else None
        return next((each for each in marked if each.author == user), None)

    def why_outdated(self, *, overtaken: bool) -> str | None:
        if self._get(self.merge_request, _MergeRequest).sha not in (self.head, None):
            return "the merge request has a newer commit"
        return "a later pipeline wrote it" if overtaken else None

    def post(self, body: str) -> None:
        if self._is_post_pending:
            raise ForgeError("GitLab did not confirm the note, which may yet appear", 0)
        self._is_post_pending = True
        response = self._send("POST", f"{self.merge_request}/notes", {"body": body})
        self._is_post_pending = response.status_code == 504
        _accepted(response)

    def edit(self, comment: Posted, body: str) -> None:
        _accepted(self._send("PUT", f"{self.merge_request}/notes/{comment.id}", {"body": body}))

    def escaped(self, markdown: str) -> str:
        return gitlab_markdown.escaped(markdown)

    def _all(self) -> Iterator[_Note]:
        """Oldest first, so that a new note moves none to another page."""
        path = f"{self.merge_request}/notes?sort=asc&activity_filter=only_comments&per_page=100"
        page = 1
        for _ in range(MOST_PAGES):
            response = _accepted(self._send("GET", f"{path}&page={page}"))
            yield from decoded("GitLab", response, list[_Note])
            # Not the `Link` header, which may name another host than the one that has the token.
            if not (page := integer(response.headers.get("x-next-page", ""))):
                return
        raise ForgeError(f"the merge request has more than {MOST_PAGES} pages of notes")

    def _get(self, path: str, kind: type[_T]) -> _T:
        return decoded("GitLab", _accepted(self._send("GET", path)), kind)

    def _send(self, method: str, path: str, body: Any = None) -> httpx.Response:
        return request("GitLab", method, f"{self.api}/{path}", {"PRIVATE-TOKEN": self.token}, body)


def _accepted(response: httpx.Response) -> httpx.Response:
    status, headers = response.status_code, response.headers
    if response.is_success:
        return response
    if status == 429:
        wait = retry_after(headers) if "retry-after" in headers else 60
        raise ForgeError("GitLab's rate limit was reached", wait)
    if refusal := _REFUSALS.get(status):
        raise ForgeError(f"{refusal} (HTTP {status})")
    raise ForgeError(f"GitLab answered HTTP {status}", 0 if status >= 500 else None)
