"""Finds the change under test, or says why it can't and what would help."""

from pathlib import Path

from ...schemas.change import Change
from ..sanitise import sanitise
from ..text import decode
from . import diff
from .files import Checkout
from .git import Git, GitError

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_SHALLOW = "the clone is too shallow to hold the base. Check out with `fetch-depth: 2` or more"


class NoDiff(Exception):
    """Its text names the cause and the remedy."""


def from_file(file: Path) -> Change:
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise NoDiff(f"`{file}` can't be read ({error.strerror}). Check `--diff`") from error
    if text is None:
        raise NoDiff(f"`{file}` is not text. Write it with `git diff`, without `--text`")
    return from_text(text)


def from_text(text: str) -> Change:
    try:
        return Change(tuple(diff.parse(text)[0]))
    except diff.DiffError as error:
        raise NoDiff(f"{error}. Write it with `git diff`") from error


def from_git(checkout: Checkout, base_ref: str | None) -> Change:
    """From the base to the working tree, which is what the tests ran on."""
    git = checkout.git
    try:
        if isinstance(git, GitError):
            raise git
        head = git.resolve("HEAD")
        if head is None:
            raise GitError("the repository has no commit")
        uncommitted = git.diff(head)
        base = _named_base(git, base_ref, head) if base_ref else _default_base(git, head)
        if base == head and not base_ref and not uncommitted:
            base = _parent(git)
        hunks, binary = diff.parse(uncommitted if base == head else git.diff(base))
        # A change can mark its own files as binary in `.gitattributes`.
        if hidden := [path for path in binary if "\0" not in (checkout.read(path) or "\0")]:
            hunks += diff.parse(git.diff(base, as_text=hidden))[0]
        messages = tuple(sanitise(message, 1000) for message in git.messages(base, head))
    except (GitError, diff.DiffError) as error:
        raise NoDiff(f"{error}. Run in a git checkout, or pass `--diff FILE`") from error
    return Change(tuple(hunks), messages)


def tested_commit(checkout: Checkout) -> str:
    """The commit that is checked out, unless the working tree differs from it."""
    git = checkout.git
    try:
        head = git.resolve("HEAD") if isinstance(git, Git) else None
        return head if isinstance(git, Git) and head and not git.diff(head) else ""
    except GitError:
        return ""


def _named_base(git: Git, ref: str, head: str) -> str:
    commit = git.resolve(ref) or git.resolve(f"origin/{ref}")
    if commit is None:
        unknown = f"the base `{ref}` is unknown. Fetch it, or correct `--base`"
        raise NoDiff(_SHALLOW if git.is_shallow() else unknown)
    return git.merge_base(commit, head) or commit


def _default_base(git: Git, head: str) -> str:
    branch = next(filter(None, map(git.resolve, _DEFAULT_BRANCHES)), None)
    if base := branch and git.merge_base(branch, head):
        return base
    if not git.resolve("HEAD~1") and git.is_shallow():
        raise NoDiff(_SHALLOW)
    raise NoDiff(
        "the clone shares no commit with a default branch. Fetch that in full, or pass `--base REF`"
    )


def _parent(git: Git) -> str:
    if parent := git.resolve("HEAD~1"):
        return parent
    raise NoDiff(_SHALLOW if git.is_shallow() else "this is the first commit. Pass `--diff FILE`")
