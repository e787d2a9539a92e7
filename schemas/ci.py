"""Defines what a CI system says about the run."""

from msgspec import Struct

from .history import RunKey


class Ci(Struct, frozen=True, kw_only=True):
    key: RunKey
    default_branch: str
    on_default_branch: bool
    base: str = ""  # a commit, which a shallow clone may lack
    head: str = ""  # the author's commit, which the checkout may have merged; empty in a queue
    blob_url: str = ""  # to which a commit and a path are appended
    run_url: str = ""
    pull_request: int = 0  # its number, if there is one
    workflow: str = ""  # the path of the file that defines this run
    job: str = ""  # this job's key in that file
    depth_setting: str = ""  # the name of the setting for how many commits are fetched
    is_shard: bool = False  # other jobs of this run have the rest of the tests


def how_to_fetch_all(ci: Ci | None) -> str:
    """Says in the forge's own words how to get a clone with all commits."""
    if ci and ci.depth_setting:
        return f"Check out with `{ci.depth_setting}: 0`"
    return (
        "Run `git fetch --unshallow` or, in CI, check out with `fetch-depth: 0` or `GIT_DEPTH: 0`"
    )


class ForgeDiff(Struct, frozen=True):
    """This is the change as the forge reports it."""

    diff: str
    base: str = ""  # a commit, which the clone may have after all
    messages: tuple[str, ...] = ()  # newest first


class Annotation(Struct, frozen=True):
    level: str  # "error", "warning" or "notice"
    title: str
    message: str
    path: str = ""
    line: int = 1
