"""Recognises the CI system. Adding one takes a function here, and its place in `detect`."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..schemas.ci import Ci, PullRequest
from ..schemas.history import RunKey
from .environment import variable

# Under other events, such as `workflow_run`, the ref is the default branch but the code may not be.
_EVENTS_THAT_TEST_THEIR_REF = ("push", "schedule", "workflow_dispatch")


class _Commit(Struct):
    sha: str = ""


class _Pull(Struct):
    number: int = 0
    base: _Commit = field(default_factory=_Commit)
    head: _Commit = field(default_factory=_Commit)


class _Queue(Struct):
    base_sha: str = ""
    head_ref: str = ""


class _Repository(Struct):
    default_branch: str = ""


class _Event(Struct):
    number: int = 0
    before: str = ""
    forced: bool = False
    pull_request: _Pull | None = None
    merge_group: _Queue | None = None
    repository: _Repository = field(default_factory=_Repository)


def detect() -> Ci | None:
    return _github() or _gitlab()


def on_github() -> bool:
    return variable("GITHUB_ACTIONS") == "true"


def _github() -> Ci | None:
    if not on_github():
        return None
    event = _Event()
    with suppress(OSError, msgspec.DecodeError):
        event = msgspec.json.decode(Path(variable("GITHUB_EVENT_PATH")).read_bytes(), type=_Event)
    name, repository = variable("GITHUB_EVENT_NAME"), variable("GITHUB_REPOSITORY")
    branch = variable("GITHUB_REF").removeprefix("refs/heads/")
    default = event.repository.default_branch or (branch if name == "schedule" else "main")

    base, head, number = "" if event.forced else event.before, "", 0
    if pull := event.pull_request:
        base, head, number = pull.base.sha, pull.head.sha, pull.number or event.number
    elif queue := event.merge_group:
        base, number = queue.base_sha, _integer(*re.findall(r"/pr-(\d+)-", queue.head_ref)[-1:])
    api = variable("GITHUB_API_URL") or "https://api.github.com"
    return Ci(
        key=RunKey(
            variable("GITHUB_RUN_ID"),
            _integer(variable("GITHUB_RUN_ATTEMPT")) or 1,
            variable("GITHUB_SHA"),
        ),
        default_branch=default,
        on_default_branch=name in _EVENTS_THAT_TEST_THEIR_REF and branch == default,
        base=base.strip("0") and base,
        head=head,
        blob_url=f"{variable('GITHUB_SERVER_URL') or 'https://github.com'}/{repository}/blob",
        pull_request=PullRequest(api, repository, number, head) if number else None,
    )


def _gitlab() -> Ci | None:
    if variable("GITLAB_CI") != "true":
        return None
    default, commit = variable("CI_DEFAULT_BRANCH") or "main", variable("CI_COMMIT_SHA")
    proposed = bool(variable("CI_MERGE_REQUEST_IID"))
    base = variable("CI_MERGE_REQUEST_DIFF_BASE_SHA" if proposed else "CI_COMMIT_BEFORE_SHA")
    # GitLab counts no attempts, but a retried job gets a new id. So does each of several shards.
    is_shard = _integer(variable("CI_NODE_TOTAL")) > 1
    return Ci(
        key=RunKey(
            variable("CI_PIPELINE_ID"),
            1 if is_shard else _integer(variable("CI_JOB_ID")) or 1,
            commit,
        ),
        default_branch=default,
        on_default_branch=not proposed and variable("CI_COMMIT_BRANCH") == default,
        base=base.strip("0") and base,
        head=(variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or commit) if proposed else "",
        blob_url=variable("CI_PROJECT_URL") and f"{variable('CI_PROJECT_URL')}/-/blob",
    )


def _integer(text: str = "") -> int:
    return int(text) if text.isdecimal() else 0
