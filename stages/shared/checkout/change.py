"""Finds the change under test, or says why it can't and what would help."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ....schemas.change import Change, Hunk
from ....schemas.ci import Ci
from ..text import decode
from ..text.sanitise import sanitise
from . import diff
from .files import Checkout
from .git import Git, GitError

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_SHALLOW = "the clone is too shallow to hold the base. Check out with `fetch-depth: 2` or more"
_UNRELATED = (
    "the clone shares no commit with the base branch. Use `fetch-depth: 0`, or `--base REF`"
)


class NoDiff(Exception):
    """Its text names the cause and the remedy."""


@dataclass(frozen=True)
class ChangeSource:
    base: str | None = None
    diff: Path | None = None
    ci: Ci | None = None
    fetch_diff: Callable[[], str] | None = None  # for when the checkout can't give it

    def find(self, checkout: Checkout) -> Change:
        if self.diff:
            return _from_file(self.diff)
        try:
            return _from_git(checkout, self.base, self.ci)
        except NoDiff as local:
            if self.base or not self.fetch_diff or not self.ci or not self.ci.pull_request:
                raise
            try:
                fetched = _realigned(_from_text(self.fetch_diff()), checkout)
            except NoDiff as error:
                raise NoDiff(f"{error}, and {local}") from error
            return replace(
                fetched,
                base=self.ci.base or None,
                base_commit=self.ci.base,
                head=self.ci.key.commit,
            )


def _from_file(file: Path) -> Change:
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise NoDiff(f"`{file}` can't be read ({error.strerror}). Check `--diff`") from error
    if text is None:
        raise NoDiff(f"`{file}` is not text. Write it with `git diff`, without `--text`")
    return _from_text(text)


def _from_text(text: str) -> Change:
    try:
        hunks, binary, withheld = diff.parse(text)
        return Change(tuple(hunks), withheld=tuple(withheld), opaque=bool(binary or withheld))
    except diff.DiffError as error:
        raise NoDiff(f"{error}. Write it with `git diff`") from error


def _from_git(checkout: Checkout, base_ref: str | None, ci: Ci | None) -> Change:
    """From the base to the working tree, which is what the tests ran on."""
    git = checkout.git
    try:
        if isinstance(git, GitError):
            raise git
        head = git.resolve("HEAD")
        if head is None:
            raise GitError("the repository has no commit")
        uncommitted = git.diff(head)
        if base_ref:
            base = _named_base(git, base_ref, head)
        else:
            base = _ci_base(git, ci, head) if ci else _default_base(git, head)
        if base == head and not base_ref and not uncommitted:
            base = _parent(git)
        hunks, binary, withheld = diff.parse(uncommitted if base == head else git.diff(base))
        # A change can mark its own files as binary in `.gitattributes`.
        if hidden := [path for path in binary if "\0" not in (checkout.read(path) or "\0")]:
            hunks += diff.parse(git.diff(base, as_text=hidden)).hunks
        messages = tuple(sanitise(message, 1000) for message in git.messages(base, head))
    except (GitError, diff.DiffError) as error:
        raise NoDiff(f"{error}. Run in a git checkout, or pass `--diff FILE`") from error
    return Change(
        tuple(hunks),
        messages,
        base_ref or base,
        head,
        tuple(withheld),
        base,
        bool(binary or withheld),
    )


def _realigned(change: Change, checkout: Checkout) -> Change:
    """A pull request's own diff, renumbered for the checkout, which is its merge with the base."""

    def moved(hunk: Hunk) -> Hunk:
        kept = [line for line in hunk.lines if line.sign != "-"]
        lines, texts = (checkout.read(hunk.path) or "").split("\n"), [line.text for line in kept]
        starts = (
            n
            for n, line in enumerate(lines)
            if texts[:1] == [line] and lines[n : n + len(texts)] == texts
        )
        shift = min((start + 1 - kept[0].number for start in starts), key=abs, default=0)
        return replace(hunk, lines=tuple(replace(e, number=e.number + shift) for e in hunk.lines))

    return replace(change, hunks=tuple(map(moved, change.hunks)))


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


def _ci_base(git: Git, ci: Ci, head: str) -> str:
    if ci.head and ci.head != head and git.resolve("HEAD^2") == ci.head:
        return _parent(git)  # The checkout is the change merged into its base.
    bases = [ci.base]
    if not ci.head and not ci.on_default_branch and not ci.pull_request:
        bases.insert(0, f"origin/{ci.default_branch}")  # All of the branch, not its last push.
    for commit in filter(None, map(git.resolve, filter(None, bases))):
        if (base := git.merge_base(commit, head)) and base != head:
            return base
    if ci.head:
        raise NoDiff(_UNRELATED if git.resolve("HEAD~1") else _SHALLOW)
    return _parent(git)


def _default_base(git: Git, head: str) -> str:
    branch = next(filter(None, map(git.resolve, _DEFAULT_BRANCHES)), None)
    if base := branch and git.merge_base(branch, head):
        return base
    if not git.resolve("HEAD~1") and git.is_shallow():
        raise NoDiff(_SHALLOW)
    raise NoDiff(_UNRELATED)


def _parent(git: Git) -> str:
    if parent := git.resolve("HEAD~1"):
        return parent
    raise NoDiff(_SHALLOW if git.is_shallow() else "this is the first commit. Pass `--diff FILE`")
