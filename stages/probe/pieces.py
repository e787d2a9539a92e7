"""Cuts the change into pieces that can each be undone, byte for byte."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from io import BytesIO

from ...schemas.proof import Culprit
from ..shared.checkout.filters import Filters
from ..shared.checkout.git import ChangedFile, Git
from ..shared.checkout.roles import is_lock_file
from ..shared.checkout.scratch import LINK, Content, Scratch

_MOST_LINES = 20_000  # A longer file is one piece.


@dataclass(frozen=True, eq=False)
class File:
    path: str
    old_path: str
    old: Content | None
    new: Content | None


@dataclass(frozen=True, eq=False)
class Piece:
    """A run of changed lines; or a file's move; or all of a file that is new, gone or not text."""

    file: File
    lines: range | None = None  # of the new side, from 0
    removed: bytes = field(default=b"", repr=False)
    added: bytes = field(default=b"", repr=False)
    is_move: bool = False

    @property
    def culprit(self) -> Culprit:
        lines = range(self.added.count(b"\n")) if self.lines is None else self.lines
        return Culprit(self.file.path, lines.start + 1, max(lines.stop, lines.start + 1))


class Pieces:
    def __init__(self, git: Git, base: str, scratch: Scratch, outputs: Collection[str]) -> None:
        """Untracked files count as new ones, but for `outputs`, which runs leave behind."""
        self.base, self.commits = base, git.commits_since(base)
        changed = list(git.changed_files(base))
        known, filters = {each.path for each in changed}, Filters(git.root, git)
        sealed = filters.sealed({each.old_path for each in changed if each.old_mode})
        apart = {each.path for each in changed if each.is_submodule or each.old_path in sealed}
        self.not_undoable = sorted(apart - filters.unchanged(base, sealed))
        changed = [each for each in changed if each.path not in apart]
        kept = tuple(f"{each}/" for each in outputs)
        untracked = (
            path
            for path in git.untracked()
            if path not in known and not f"{path}/".startswith(kept)
        )
        changed += (ChangedFile(path, path) for path in untracked)
        self.all = [piece for file in _files(changed, scratch) for piece in _cut(file)]


def text_of(content: Content | None) -> str:
    return content.data.decode(errors="replace") if content else ""


def undone(pieces: Collection[Piece]) -> dict[str, Content | None]:
    """The files that differ from the checkout's once these pieces are undone."""
    by_file: defaultdict[File, list[Piece]] = defaultdict(list)
    for piece in pieces:
        by_file[piece.file].append(piece)
    edits: dict[str, Content | None] = {}
    for file, own in by_file.items():
        content = file.new
        if any(piece.lines is None and not piece.is_move for piece in own):
            content = file.old
        elif content:
            lines = content.data.splitlines(keepends=True)
            spans = [(piece.lines, piece.removed) for piece in own if piece.lines is not None]
            for span, removed in sorted(spans, key=lambda each: -each[0].start):
                lines[span.start : span.stop] = [removed]
            content = content._replace(data=b"".join(lines))
        if any(piece.is_move for piece in own):
            edits.setdefault(file.path, None)
            edits[file.old_path] = content
        else:
            edits[file.path] = content
    return edits


def _files(changed: Sequence[ChangedFile], scratch: Scratch) -> Iterator[File]:
    wanted = "".join(f"{each.old_blob}\n" for each in changed if each.old_mode)
    blobs = BytesIO(scratch.read_git("cat-file", "--batch", given=wanted.encode()))
    for each in changed:
        old, new = None, scratch.read(each.path)
        if each.old_mode:
            data = blobs.read(int(blobs.readline().split()[2]) + 1)[:-1]
            if new and b"\r" not in data and 0 < new.data.count(b"\r\n") == new.data.count(b"\n"):
                data = data.replace(b"\n", b"\r\n")  # as git would have checked it out
            old = Content(data, each.old_mode)
        if old != new or each.path != each.old_path:
            yield File(each.path, each.old_path, old, new)


def _cut(file: File) -> Iterator[Piece]:
    if file.path != file.old_path:
        yield Piece(file, removed=file.old_path.encode(), added=file.path.encode(), is_move=True)
    before, after = (side.data if side else b"" for side in (file.old, file.new))
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    is_text = b"\0" not in before + after and len(old) + len(new) < _MOST_LINES
    is_edit = file.old and file.new and file.old.mode == file.new.mode != LINK
    if not (is_edit and is_text) or is_lock_file(file.path):
        if file.old != file.new:
            yield Piece(file, None, before, after) if is_text else Piece(file)
        return
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=len(new) > 4000).get_opcodes():
        if kind != "equal":
            yield Piece(file, range(c, d), b"".join(old[a:b]), b"".join(new[c:d]))
