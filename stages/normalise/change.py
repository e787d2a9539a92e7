"""Finds the change under test, or says why it can't and what would help."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ...checkout import patches
from ...checkout.files import Checkout
from ...checkout.git import DEFAULT_BRANCHES, Git, GitError
from ...checkout.patches import DiffError, Patch
from ...plumbing.sanitise import sanitise
from ...plumbing.text import count, decode, shorten
from ...schemas.change import Change, Hunk, NoDiff
from ...schemas.ci import Ci, ForgeDiff
from . import diff

_DEPTH = "fetch-depth"  # Another forge's name for it takes its place in these messages.
_SHALLOW = "the clone is too shallow to hold the base. Check out with `fetch-depth: 2` or more"
_EARLIER_COMMITS = "the clone is too shallow to hold the base. Check out with `fetch-depth: 0`"
_UNRELATED = (
    "the clone shares no commit with the base branch. Use `fetch-depth: 0`, or `--base REF`"
)
_MAYBE_MERGED = (
    "the clone lacks the base branch. If the checkout is your change merged into it, pass"
    " `--base HEAD^1`. Otherwise use `fetch-depth: 0`"
)


class _OnlyLastCommit(NoDiff):
    """The clone has the last commit's parent, but the change may begin before it."""


@dataclass(frozen=True)
class ChangeSource:
    base: str | None = None
    diff: Path | None = None
    ci: Ci | None = None
    fetch_diff: Callable[[], ForgeDiff] | None = None  # for when the checkout can't give it

    def find(self, checkout: Checkout) -> Change:
        if self.diff:
            return _from_file(self.diff, checkout)
        try:
            return _from_git(checkout, self.base, self.ci)
        except NoDiff as local:
            setting = self.ci.depth_setting if self.ci else ""
            why = str(local).replace(_DEPTH, setting or _DEPTH)
            if self.base or not self.fetch_diff or not self.ci or not _may_fetch(checkout, self.ci):
                return _last_commit(checkout, local, why)
            try:
                return _from_forge(self.fetch_diff(), checkout, self.ci)
            except NoDiff as remote:
                return _last_commit(checkout, local, f"{remote}, and {why}")


def _may_fetch(checkout: Checkout, ci: Ci) -> bool:
    """Whether the forge knows more than the checkout does, and about the same code."""
    git = checkout.git
    if ci.pull_request or isinstance(git, GitError):
        return True
    return git.is_shallow() and git.resolve("HEAD") == ci.key.commit


def _last_commit(checkout: Checkout, lack: NoDiff, why: str) -> Change:
    """The last resort. It has no base commit, since a test that fails there acquits nothing."""
    if not isinstance(lack, _OnlyLastCommit):
        raise NoDiff(why) from lack
    last = _from_git(checkout, "HEAD~1", None)
    gap = f"Only the last commit is taken as the change, which may have more: {why}."
    return replace(last, base=last.base_commit, base_commit="", opaque=True, gaps=(gap, *last.gaps))


def _from_forge(fetched: ForgeDiff, checkout: Checkout, ci: Ci) -> Change:
    git = checkout.git
    if not ci.pull_request and isinstance(git, Git) and git.resolve(fetched.base):
        with suppress(NoDiff):  # The clone has the base after all, and so experiments can run.
            return _from_git(checkout, None, replace(ci, base=fetched.base))
    return replace(
        _realigned(_from_text(fetched.diff, checkout.filters.sealed), checkout),
        messages=_fit_to_show(fetched.messages),
        base=fetched.base or None,
        base_commit=fetched.base,
        head=ci.key.commit,
    )


def _from_file(file: Path, checkout: Checkout) -> Change:
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise NoDiff(f"`{file}` can't be read ({error.strerror}). Check `--diff`") from error
    # `git diff` decrypts, and may have run where the key is.
    return _from_text(text, checkout.filters.filtered)


def _from_text(text: str, withhold: Callable[[set[str]], set[str]]) -> Change:
    try:
        files = patches.split(text)
        return _change(diff.parse(files, withhold(_names(files))))
    except DiffError as error:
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
        if base_ref:
            base = _named_base(git, base_ref, head)
        else:
            base = _ci_base(git, ci, head) if ci else _default_base(git, head)
        files = _edits(checkout, git, base)
        if base == head and not base_ref and not files:
            base = _parent(git)
            files = _edits(checkout, git, base)
        found = diff.parse(files, checkout.filters.sealed(_names(files)))
        # A change can mark its own files as binary in `.gitattributes`.
        hidden = [path for path in found.binary if "\0" not in (checkout.read(path) or "\0")]
        shown = _as_text(git, base, hidden)
        found.hunks.extend(shown.hunks)
        found.unread.update(shown.unread)
        messages = _fit_to_show(git.messages(base, head))
    except (GitError, DiffError) as error:
        raise NoDiff(f"{error}. Run in a git checkout, or pass `--diff FILE`") from error
    return replace(
        _change(found), messages=messages, base=base_ref or base, head=head, base_commit=base
    )


def _as_text(git: Git, base: str, paths: list[str]) -> diff.Parsed:
    """Trouble with these files costs no others."""
    try:
        return diff.parse(patches.split(git.diff_as_text(base, paths)))
    except (GitError, DiffError) as error:
        return diff.Parsed([], [], [], dict.fromkeys(paths, str(error)))


def _edits(checkout: Checkout, git: Git, base: str) -> list[Patch]:
    files = patches.split(git.diff(base))
    unchanged = checkout.filters.unchanged(base, _names(files))
    return [each for each in files if each.path not in unchanged]


def _names(files: Iterable[Patch]) -> set[str]:
    return {name for each in files for name in (each.old_path, each.path)}


def _fit_to_show(messages: Sequence[str]) -> tuple[str, ...]:
    return tuple(sanitise(message, 1000) for message in messages[:20])


def _change(found: diff.Parsed) -> Change:
    def gap(why: str) -> str:
        paths = [path for path, cause in found.unread.items() if cause == why]
        named = shorten(", ".join(paths), 200)
        return sanitise(f"The change lacks {count(len(paths), 'file')} (`{named}`): {why}.")

    return Change(
        tuple(found.hunks),
        withheld=tuple(found.withheld),
        opaque=bool(found.binary or found.withheld or found.unread),
        gaps=tuple(map(gap, sorted(set(found.unread.values())))),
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
        return head if isinstance(git, Git) and head and not _edits(checkout, git, head) else ""
    except (GitError, DiffError):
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
    if is_branch := not ci.head and not ci.on_default_branch and not ci.pull_request:
        bases.insert(0, f"origin/{ci.default_branch}")  # All of the branch, not its last push.
    commits = filter(None, map(git.resolve, filter(None, bases)))
    shared = [base for commit in commits if (base := git.merge_base(commit, head))]
    if base := next((each for each in shared if each != head), None):
        return base
    if ci.head:
        raise NoDiff(_UNRELATED if git.resolve("HEAD~1") else _SHALLOW)
    parent = _parent(git)
    if (ci.base or is_branch) and not shared and git.is_shallow():
        raise _OnlyLastCommit(_EARLIER_COMMITS)
    return parent


def _default_base(git: Git, head: str) -> str:
    branch = next(filter(None, map(git.resolve, DEFAULT_BRANCHES)), None)
    if base := branch and git.merge_base(branch, head):
        return base
    if not git.resolve("HEAD~1") and git.is_shallow():
        raise NoDiff(_EARLIER_COMMITS)
    is_a_merge = git.is_detached() and git.resolve("HEAD^2")
    raise NoDiff(_MAYBE_MERGED if is_a_merge and not branch else _UNRELATED)


def _parent(git: Git) -> str:
    if parent := git.resolve("HEAD~1"):
        return parent
    raise NoDiff(_SHALLOW if git.is_shallow() else "this is the first commit. Pass `--diff FILE`")
