"""The few calls that whyred makes to GitHub's API."""

from collections.abc import Callable, Iterator
from time import time
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from msgspec import Struct

from ...plumbing.retry_after import retry_after
from ...schemas.ci import ForgeDiff
from ..comment import Posted
from ..forge import ForgeError, NotFound, Variables, integer
from ..wire import MOST_PAGES, decoded, request

_T = TypeVar("_T")

_WORKFLOW_AUTHOR = "github-actions[bot]"
_DIFF = "application/vnd.github.diff"
_READ = "`contents: read`"
_WRITE = "`pull-requests: write`"


class _User(Struct):
    login: str


class Comment(Posted):
    user: _User | None = None


class _Head(Struct):
    sha: str


class _Pull(Struct):
    head: _Head


class _Message(Struct):
    message: str


class _Commit(Struct):
    commit: _Message
    parents: list[_Head]


class _Compared(Struct):
    merge_base_commit: _Head
    commits: list[_Commit]  # oldest first


class _Viewer(Struct):
    viewer: _User


class _Query(Struct):
    data: _Viewer


class Api:
    def __init__(
        self, url: str, repository: str, token: str, pull_number: int, *, may_be_forked: bool = True
    ) -> None:
        self._api = url.rstrip("/")
        self._repository = f"{self._api}/repos/{repository}"
        self._number = pull_number
        self._write = f"{_WRITE}, as a fork's always does" if may_be_forked else _WRITE
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "X-GitHub-Api-Version": "2022-11-28",  # the one that Enterprise Server knows too
        }

    def diff(self) -> str:
        url = f"{self._repository}/pulls/{self._number}"
        return self._call("GET", url, accept=_DIFF, needs="`pull-requests: read`").text

    def compare(self, base: str, commit: str) -> ForgeDiff:
        """The diff from `base` to a commit or, where there is none, from the commit's parent."""
        if base:
            url = f"{self._repository}/compare/{quote(base)}...{quote(commit)}"
            compared = _decoded(self._call("GET", url, needs=_READ), _Compared)
            if compared.commits:
                return self._diff_at(url, compared.merge_base_commit.sha, compared.commits)
        url = f"{self._repository}/commits/{quote(commit)}"
        own = _decoded(self._call("GET", url, needs=_READ), _Commit)
        if not own.parents:
            raise ForgeError("this is the first commit")
        return self._diff_at(url, own.parents[0].sha, [own])

    def _diff_at(self, url: str, base: str, commits: list[_Commit]) -> ForgeDiff:
        messages = tuple(each.commit.message for each in commits[::-1] if len(each.parents) < 2)
        return ForgeDiff(self._call("GET", url, accept=_DIFF, needs=_READ).text, base, messages)

    def file(self, path: str, commit: str) -> str:
        url = f"{self._repository}/contents/{quote(path)}?ref={quote(commit)}"
        return self._call("GET", url, accept="application/vnd.github.raw+json", needs=_READ).text

    def head(self) -> str:
        return _decoded(
            self._call("GET", f"{self._repository}/pulls/{self._number}"), _Pull
        ).head.sha

    def comments(self) -> Iterator[Comment]:
        url = f"{self._repository}/issues/{self._number}/comments?per_page=100"
        for _ in range(MOST_PAGES):
            response = self._call("GET", url)
            yield from _decoded(response, list[Comment])
            url = response.links.get("next", {}).get("url", "")
            if not url.startswith(f"{self._api}/"):  # The token goes to no other host.
                return
        raise ForgeError(f"the pull request has more than {MOST_PAGES} pages of comments")

    def post(self, body: str) -> None:
        self._call("POST", f"{self._repository}/issues/{self._number}/comments", {"body": body})

    def edit(self, comment: Posted, body: str) -> None:
        self._call("PATCH", f"{self._repository}/issues/comments/{comment.id}", {"body": body})

    def author(self) -> str:
        """Who the token posts as. A person's token can ask REST; an app's only GraphQL."""
        graphql = f"{self._api.removesuffix('/v3')}/graphql"
        ways: tuple[Callable[[], _User], ...] = (
            lambda: _decoded(self._call("GET", f"{self._api}/user"), _User),
            lambda: (
                _decoded(
                    self._call("POST", graphql, {"query": "{ viewer { login } }"}), _Query
                ).data.viewer
            ),
        )
        for way in ways:
            try:
                return way().login
            except ForgeError as error:
                if error.wait is not None:
                    raise
        return _WORKFLOW_AUTHOR

    def get(self, path: str, kind: type[_T], *, needs: str) -> _T:
        """What the repository has at a path. `needs` names the permission, for a refusal."""
        return _decoded(self._call("GET", f"{self._repository}/{path}", needs=needs), kind)

    def ask(self, path: str, *, needs: str) -> None:
        """POST to a path of the repository, without a body."""
        self._call("POST", f"{self._repository}/{path}", needs=needs)

    def location(self, path: str, *, needs: str) -> str:
        """The URL to which a path of the repository redirects."""
        response = self._call("GET", f"{self._repository}/{path}", needs=needs, redirects=True)
        return response.headers["location"]

    def _call(
        self,
        method: str,
        url: str,
        body: Any = None,
        accept: str | None = None,
        needs: str = "",
        *,
        redirects: bool = False,
    ) -> httpx.Response:
        headers = self._headers | ({"Accept": accept} if accept else {})
        response = request("GitHub", method, url, headers, body)
        if not (response.has_redirect_location if redirects else response.is_success):
            raise _failure(response, needs or self._write)
        return response


def connect(variable: Variables, pull_number: int = 0, *, may_be_forked: bool = True) -> Api:
    """A client with the job's token. A `workflow_run` never has a fork's read-only one."""
    if not (token := variable("GITHUB_TOKEN")):
        raise ForgeError("`GITHUB_TOKEN` is not set")
    url = variable("GITHUB_API_URL") or "https://api.github.com"
    return Api(url, variable("GITHUB_REPOSITORY"), token, pull_number, may_be_forked=may_be_forked)


def _failure(response: httpx.Response, needs: str) -> ForgeError:
    status, headers = response.status_code, response.headers
    spent = headers.get("x-ratelimit-remaining") == "0"
    limited = spent or "retry-after" in headers or "rate limit" in response.text.lower()
    if status == 429 or (status == 403 and limited):
        reset = integer(headers.get("x-ratelimit-reset", ""))
        wait = max(reset - time(), 0) if spent and reset else 60
        return ForgeError(
            "GitHub's rate limit was reached",
            retry_after(headers) if "retry-after" in headers else wait,
        )
    if status == 403:
        return ForgeError(f"the token lacks {needs} (HTTP 403)")
    if status == 404:
        return NotFound("GitHub answered HTTP 404")
    return ForgeError(f"GitHub answered HTTP {status}", 0 if status >= 500 else None)


def _decoded(response: httpx.Response, kind: type[_T]) -> _T:
    return decoded("GitHub", response, kind)
