"""Reads commits, and builds new trees from them, in the scratch copy's own repository."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import fsdecode, fsencode
from pathlib import Path
from typing import NamedTuple

from git import Blob, Tree

from ...checkout.git import GitError
from ...ecosystems.roles import role_of
from ...plumbing.sanitise import sanitise
from ...plumbing.text import shorten
from ...sandbox.clone import Clone
from ...sandbox.content import Content
from ...sandbox.settings import CannotRun
from ...schemas.change import Role

_MOST_MESSAGES = 20
_REMOVED_LINES = re.compile(rb"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color")


class Entry(NamedTuple):
    mode: int
    blob: str


class Edit(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None


class Version(NamedTuple):
    """This is one commit of a history that is made up of real commits' trees."""

    tree: str
    message: str
    breaks: bool = False  # The case's test turns red here.


@dataclass(frozen=True, eq=False)
class Commit:
    hash: str
    parent: str  # the first, so that a merge stands for its whole branch
    message: str
    edits: Sequence[Edit]

    @property
    def title(self) -> str:
        subject = sanitise(self.message, 2000).partition("\n")[0]
        return f'{self.hash[:10]} "{shorten(subject, 50)}"'

    def edits_to(self, role: Role) -> list[Edit]:
        return [each for each in self.edits if role_of(each.path) is role]


class Trees:
    """Every method that asks for a tree also takes a commit."""

    def __init__(self, clone: Clone, folder: Path) -> None:
        if clone.git("rev-parse", "--show-object-format").strip() == b"sha256":
            raise CannotRun("GitPython can't read the history of a SHA-256 repository")
        clone.own_objects()
        self._clone, self._git, self._folder = clone, clone.git, folder
        self.commit = lru_cache(maxsize=512)(self._commit)
        self.files = lru_cache(maxsize=8)(self._files)
        self._roots = set(self._text("rev-list", "--max-parents=0", "--all").split())

    def line(self, *revisions: str) -> list[str]:
        """Lists commits along the first parents, newest first. A root commit is left out."""
        return self._text("rev-list", "--first-parent", "--min-parents=1", *revisions).split()

    def line_after(self, commit: str, head: str) -> list[str]:
        """Lists the commits of head's line whose first parent holds this commit, oldest first."""
        heirs = {commit, *self._text("rev-list", "--ancestry-path", f"{commit}..{head}").split()}
        rows = self._text("rev-list", "--first-parent", "--parents", f"{commit}..{head}")
        pairs = (row.split() for row in reversed(rows.splitlines()))
        return [own for own, *parents in pairs if heirs.intersection(parents[:1])]

    def branch_of(self, merge: Commit) -> list[str]:
        """Lists the commits that a merge brought, if there are several. Newest first."""
        span = f"{merge.parent}..{merge.hash}"
        own = self._text("rev-list", "--min-parents=1", "--max-parents=1", span).split()
        return own[:_MOST_MESSAGES] if len(own) > 1 else []

    def has(self, commit: str) -> bool:
        return bool(self._git("rev-parse", "-q", "--verify", f"{commit}^{{tree}}", statuses=(0, 1)))

    def edits(self, old: str, new: str) -> list[Edit]:
        before, after = self.files(old), self.files(new)
        paths = sorted({path for path, _ in before.items() ^ after.items()})
        return [Edit(path, before.get(path), after.get(path)) for path in paths]

    def contents(self, entries: Mapping[str, Entry]) -> dict[str, Content]:
        return {path: self._clone.blob(each.blob, each.mode) for path, each in entries.items()}

    def undoing(self, tree: str, edits: Iterable[Edit]) -> str | None:
        """Returns the tree with these edits undone, or None if later work conflicts."""
        try:
            return self._merged(tree, (Edit(path, new, old) for path, old, new in edits))
        except GitError:
            return None

    def grafting(self, tree: str, edits: Iterable[Edit]) -> str:
        """Returns the tree with later edits applied to it. In a conflict, the edits win."""
        return self._merged(tree, edits, "--theirs")

    def authors_of(self, commit: Commit, edits: Iterable[Edit]) -> list[str]:
        """Lists the commits that wrote the lines which these edits change, most lines first."""
        blamed = Counter[str]()
        for path in (each.path for each in edits if each.old):
            for author, lines in self._blame(commit, path):
                if author not in self._roots:  # No test can have passed before such a commit.
                    blamed[author] += lines
        return [author for author, _ in blamed.most_common()]

    def patch(self, old: str, new: str) -> bytes:
        options = ("--patch", "--binary", "--ignore-submodules", "--find-renames")
        return self._git("diff-tree", "-r", *_PLAIN, *options, old, new)

    def patched(self, tree: str, patch: bytes) -> str:
        self._git("read-tree", tree)
        if patch:
            self._git("apply", "--cached", "--whitespace=nowarn", given=patch)
        return self._text("write-tree").strip()

    def pose_as(self, history: Iterable[Version]) -> None:
        """Commits these trees in turn, and makes the last the HEAD. No file changes."""
        author = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
        parents: list[str] = []
        for each, text, _ in history:
            command = ("commit-tree", "--no-gpg-sign", *parents, f"{each}^{{tree}}")
            parents = ["-p", self._git(*author, *command, given=text.encode()).decode().strip()]
        self._git("update-ref", "--no-deref", "HEAD", parents[1])
        self._git("read-tree", "HEAD")

    def _commit(self, name: str) -> Commit:
        own = self._clone.repo.commit(name)
        parent = own.parents[0].hexsha
        branch = self._clone.repo.iter_commits(
            f"{parent}..{own.hexsha}", no_merges=True, max_count=_MOST_MESSAGES
        )
        message = "\n\n".join(reversed([str(each.message).strip() for each in branch])).strip()
        return Commit(own.hexsha, parent, message, self.edits(parent, own.hexsha))

    def _files(self, tree: str) -> dict[str, Entry]:
        repo = self._clone.repo
        root = Tree(repo, repo.tree(tree).binsha, path="")  # Found by its hash, it has no path.
        return dict(_files_in(root))

    def _blame(self, commit: Commit, path: str) -> list[tuple[str, int]]:
        """Says who wrote each run of lines that a commit changes in a file, and how long it is."""
        patch = self._git("diff", *_PLAIN, "-U0", commit.parent, commit.hash, "--", path)
        spans = [
            f"{max(int(start), 1)},+{max(int(length or 1), 1)}"
            for start, length in _REMOVED_LINES.findall(patch)
        ]
        if not spans or b"\n@@ -0,0 " in patch:
            return []
        runs = self._clone.repo.blame_incremental(
            commit.parent,
            path,
            allow_unsafe_options=True,  # It only clears the user's `blame.ignoreRevsFile`.
            ignore_revs_file="",
            L=spans,
            first_parent=True,
            no_textconv=True,
            w=True,
        )
        in_order = sorted(runs, key=lambda run: run.linenos.start)
        return [(run.commit.hexsha, len(run.linenos)) for run in in_order]

    def _merged(self, tree: str, edits: Iterable[Edit], *options: str) -> str:
        files, rows = self.files(tree), b""
        for path, old, new in edits:
            ours = files.get(path)
            if ours and old and new and ours != old:
                new = Entry(ours.mode, self._merged_blob((ours, old, new), options) or new.blob)
            row = f"{new.mode:o} {new.blob}" if new else f"0 {Blob.NULL_HEX_SHA}"
            rows += fsencode(f"{row}\t{path}\0")
        self._git("read-tree", tree)
        self._git("update-index", "-z", "--replace", "--index-info", given=rows)
        return self._text("write-tree").strip()

    def _merged_blob(self, sides: Sequence[Entry], options: Sequence[str]) -> str | None:
        """Merges three versions of a file into a new blob. Returns None for a binary file."""
        named = self.contents({str(self._folder / f"side-{n}"): e for n, e in enumerate(sides)})
        if any(b"\0" in each.data for each in named.values()):
            return None
        for file, content in named.items():
            Path(file).write_bytes(content.data)
        merged = self._git("merge-file", "--stdout", *options, *named)
        return self._git("hash-object", "-w", "--stdin", given=merged).decode().strip()

    def _text(self, *command: str) -> str:
        return fsdecode(self._git(*command))


def _files_in(tree: Tree) -> Iterator[tuple[str, Entry]]:
    """Yields every file at any depth. Submodules are left out."""
    for each in tree:
        if isinstance(each, Tree):
            yield from _files_in(each)
        elif isinstance(each, Blob):
            yield str(each.path), Entry(each.mode, each.hexsha)
