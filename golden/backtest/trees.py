"""Reads commits, and builds new trees from them, in the scratch copy's own repository."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import fsdecode, fsencode
from pathlib import Path
from typing import NamedTuple

from ...sandbox.clone import Clone
from ...sandbox.content import Content
from ...schemas.change import Role
from ...stages.shared.checkout.git import GitError
from ...stages.shared.checkout.roles import role_of

_SUBMODULE = 0o160000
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


@dataclass(frozen=True, eq=False)
class Commit:
    hash: str
    parent: str  # the first, so that a merge stands for its whole branch
    message: str
    edits: Sequence[Edit]

    def edits_to(self, role: Role) -> list[Edit]:
        return [each for each in self.edits if role_of(each.path) is role]


class Trees:
    """Every method that asks for a tree also takes a commit."""

    def __init__(self, clone: Clone, folder: Path) -> None:
        clone.own_objects()
        self._clone, self._git, self._folder = clone, clone.git, folder
        self.commit = lru_cache(maxsize=512)(self._commit)
        self.files = lru_cache(maxsize=8)(self._files)

    def line(self, *revisions: str) -> list[str]:
        """Lists commits along the first parents, newest first. A root commit is left out."""
        return self._text("rev-list", "--first-parent", "--min-parents=1", *revisions).split()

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
            patch = self._git("diff", *_PLAIN, "-U0", commit.parent, commit.hash, "--", path)
            spans = [
                f"-L{max(int(start), 1)},+{max(int(length or 1), 1)}"
                for start, length in _REMOVED_LINES.findall(patch)
            ]
            if spans and not patch.count(b"\n@@ -0,0 "):
                blame = ("blame", "--first-parent", "--no-textconv", "--ignore-revs-file=", "-wls")
                lines = self._text(*blame, *spans, commit.parent, "--", path).split("\n")
                blamed.update(line.partition(" ")[0] for line in lines if line[:1].isalnum())
        return [author for author, _ in blamed.most_common()]

    def patch(self, old: str, new: str) -> bytes:
        options = ("--patch", "--binary", "--ignore-submodules", "--find-renames")
        return self._git("diff-tree", "-r", *_PLAIN, *options, old, new)

    def patched(self, tree: str, patch: bytes) -> str:
        self._git("read-tree", tree)
        if patch:
            self._git("apply", "--cached", "--whitespace=nowarn", given=patch)
        return self._text("write-tree").strip()

    def pose_as(self, base: str, tree: str, message: str) -> None:
        """Make the repository's HEAD a commit of `tree` upon `base`. No file changes."""
        author = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
        parents: list[str] = []
        for each, text in ((base, "Earlier work"), (tree, message)):
            command = ("commit-tree", "--no-gpg-sign", *parents, f"{each}^{{tree}}")
            parents = ["-p", self._git(*author, *command, given=text.encode()).decode().strip()]
        self._git("update-ref", "--no-deref", "HEAD", parents[1])
        self._git("read-tree", "HEAD")

    def _commit(self, name: str) -> Commit:
        own, parent = self._text("rev-parse", name, f"{name}^").split()
        options = ("-z", "--no-merges", "--no-show-signature", "--format=%B", f"-{_MOST_MESSAGES}")
        messages = self._git("log", *options, f"{parent}..{own}").decode(errors="replace")
        message = "\n\n".join(each.strip() for each in reversed(messages.split("\0"))).strip()
        return Commit(own, parent, message, self.edits(parent, own))

    def _files(self, tree: str) -> dict[str, Entry]:
        rows = (row.split("\t", 1) for row in self._text("ls-tree", "-rz", tree).split("\0")[:-1])
        entries = ((path, Entry(int(head[:6], 8), head.split()[2])) for head, path in rows)
        return {path: entry for path, entry in entries if entry.mode != _SUBMODULE}

    def _merged(self, tree: str, edits: Iterable[Edit], *options: str) -> str:
        files, rows = self.files(tree), b""
        for path, old, new in edits:
            ours = files.get(path)
            if ours and old and new and ours != old:
                new = Entry(ours.mode, self._merged_blob((ours, old, new), options) or new.blob)
            row = (
                f"{new.mode:o} {new.blob}" if new else f"0 {'0' * len((old or Entry(0, '')).blob)}"
            )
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
