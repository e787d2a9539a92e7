"""What a CI system says about the run."""

from msgspec import Struct

from .history import RunKey


class PullRequest(Struct, frozen=True):
    number: int
    head: str  # the author's commit; empty in a merge queue, which has no such thing


class Ci(Struct, frozen=True, kw_only=True):
    key: RunKey
    default_branch: str
    on_default_branch: bool
    base: str = ""  # a commit, which a shallow clone may lack
    head: str = ""  # of the proposed change, where the checkout may be its merge with the base
    blob_url: str = ""  # to which a commit and a path are appended
    run_url: str = ""
    pull_request: PullRequest | None = None


class Comparison(Struct, frozen=True):
    """The change as the forge has it."""

    diff: str
    base: str = ""  # a commit, which the clone may have after all
    messages: tuple[str, ...] = ()  # newest first


class Annotation(Struct, frozen=True):
    level: str  # "error", "warning" or "notice"
    title: str
    message: str
    path: str = ""
    line: int = 1
