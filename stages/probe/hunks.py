"""Cuts the change into hunks that can each be undone, byte for byte."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...checkout.files import Checkout
from ...checkout.git import ChangedFile, Git
from ...checkout.paths import PathMap
from ...ecosystems.roles import is_lock_file
from ...sandbox.clone import Clone
from ...sandbox.content import LINK, Content
from ...sandbox.copy import ScratchCopy
from ...schemas.ci import Ci
from ...schemas.proof import Culprit

_DIFF = ("diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames")
_BARE_HUNKS = ("--text", "--unified=0", "--inter-hunk-context=0", "--no-prefix")
_HEADER = re.compile(
    rb"^diff --git \S+/(\d+) |^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE
)


@dataclass(frozen=True, eq=False)
class File:
    path: str
    old_path: str
    old: Content | None
    new: Content | None

    @property
    def is_text(self) -> bool:
        return not any(b"\0" in side.data for side in (self.old, self.new) if side)

    @property
    def has_edited_lines(self) -> bool:
        """Whether its lines can be undone apart from each other."""
        is_edit = self.old and self.new and self.old.mode == self.new.mode != LINK
        return bool(is_edit) and self.is_text and not is_lock_file(self.path)

    @cached_property
    def lines(self) -> tuple[list[bytes], list[bytes]]:
        """The lines of the old side and of the new, as git divides them."""
        old, new = (BytesIO(side.data if side else b"") for side in (self.old, self.new))
        return old.readlines(), new.readlines()


@dataclass(frozen=True, eq=False)
class Hunk:
    """A run of changed lines; or a file's move; or all of a file that is new, gone or not text."""

    file: File
    lines: range | None = None  # of the new side, from 0
    removed: bytes = field(default=b"", repr=False)
    added: bytes = field(default=b"", repr=False)
    is_move: bool = False

    @cached_property
    def place(self) -> Culprit:
        lines = range(self.added.count(b"\n")) if self.lines is None else self.lines
        return Culprit(self.file.path, lines.start + 1, max(lines.stop, lines.start + 1))


@dataclass(frozen=True)
class CutChange:
    base: str
    hunks: Sequence[Hunk]
    paths: PathMap  # of the checkout
    since: Callable[[str], "CutChange"]  # gives the part of it that came after one of `commits`
    commits: Sequence[str] = ()  # the branch's own, oldest first
    not_undoable: Sequence[str] = ()  # changed submodules and encrypted files
    ci: Ci | None = None  # that runs this job

    @cached_property
    def files(self) -> list[File]:
        return [*dict.fromkeys(each.file for each in self.hunks)]


class NoChange(NamedTuple):
    reason: str


def cut_change(
    checkout: Checkout, base: str, copy: ScratchCopy, outputs: Collection[str], ci: Ci | None = None
) -> CutChange:
    """Untracked files count as new ones, except for `outputs`, which runs leave behind."""
    git, clone = checkout.git, copy.clone
    assert isinstance(git, Git)
    assert clone
    changed = list(git.changed_files(base))
    sealed = checkout.filters.sealed({each.old_path for each in changed if each.old_mode})
    apart = {each.path for each in changed if each.is_submodule or each.old_path in sealed}
    known, kept = {each.path for each in changed}, tuple(f"{each}/" for each in outputs)
    changed = [each for each in changed if each.path not in apart]
    others = dict.fromkeys((*git.untracked(), *copy.rewritten))
    changed += (
        ChangedFile(e, e) for e in others if e not in known and not f"{e}/".startswith(kept)
    )
    files = [file for each in changed if (file := _file(each, base, copy, clone))]
    return CutChange(
        base,
        cut_files(files, clone),
        checkout.paths,
        since=cache(partial(cut_change, checkout, copy=copy, outputs=outputs)),
        commits=git.commits_since(base),
        not_undoable=sorted(apart - checkout.filters.unchanged(base, sealed)),
        ci=ci,
    )


def cut_files(files: Sequence[File], clone: Clone) -> list[Hunk]:
    edited = _edited_lines([each for each in files if each.has_edited_lines], clone)
    hunks: list[Hunk] = []
    for file in files:
        if file.path != file.old_path:
            hunks.append(Hunk(file, None, file.old_path.encode(), file.path.encode(), is_move=True))
        if file.has_edited_lines:
            hunks += edited[file]
        elif file.old != file.new:
            old, new = (
                side.data if side and file.is_text else b"" for side in (file.old, file.new)
            )
            hunks.append(Hunk(file, None, old, new))
    return hunks


def undone(hunks: Collection[Hunk]) -> dict[str, Content | None]:
    """Returns the files that differ from the checkout's once these hunks are undone."""
    by_file: defaultdict[File, list[Hunk]] = defaultdict(list)
    for hunk in hunks:
        by_file[hunk.file].append(hunk)
    edits: dict[str, Content | None] = {}
    for file, own in by_file.items():
        content = file.new
        if any(hunk.lines is None and not hunk.is_move for hunk in own):
            content = file.old
        elif content:
            lines = list(file.lines[1])
            spans = [(hunk.lines, hunk.removed) for hunk in own if hunk.lines is not None]
            for span, removed in sorted(spans, key=lambda each: -each[0].start):
                lines[span.start : span.stop] = [removed]
            content = content._replace(data=b"".join(lines))
        if any(hunk.is_move for hunk in own):
            edits.setdefault(file.path, None)
            edits[file.old_path] = content
        else:
            edits[file.path] = content
    return edits


def lines_once_undone(hunks: Collection[Hunk], path: str, line: int) -> tuple[str, range]:
    """Says where a line is with these hunks undone.

    For a line of theirs, that is the lines that come back, or else the line that follows.
    """
    own = [each for each in hunks if each.file.path == path]
    if any(each.is_move for each in own):
        path = own[0].file.old_path
    shift = 0
    spans = [(each.lines, each.removed) for each in own if each.lines is not None]
    for span, removed in sorted(spans, key=lambda each: each[0].start):
        size = len(BytesIO(removed).readlines())
        if line - 1 in span:
            first = span.start + shift + 1
            return path, range(first, first + max(size, 1))
        if span.stop < line:
            shift += size - len(span)
    return path, range(line + shift, line + shift + 1)


def _file(changed: ChangedFile, base: str, copy: ScratchCopy, clone: Clone) -> File | None:
    """Returns both sides of a file, or None if it was only touched."""
    new = copy.read(changed.path)
    if changed.old_mode:
        old = clone.blob(changed.old_blob, changed.old_mode)
    else:
        old = clone.file(base, changed.path) if changed.path in copy.rewritten else None
    has_crlf = new and 0 < new.data.count(b"\r\n") == new.data.count(b"\n")
    if old and has_crlf and b"\r" not in old.data:  # Git would have checked it out so.
        old = old._replace(data=old.data.replace(b"\n", b"\r\n"))
    is_changed = old != new or changed.path != changed.old_path
    return File(changed.path, changed.old_path, old, new) if is_changed else None


def _edited_lines(files: Sequence[File], clone: Clone) -> defaultdict[File, list[Hunk]]:
    """Lets git compare the two sides of all these files at once."""
    found: defaultdict[File, list[Hunk]] = defaultdict(list)
    with TemporaryDirectory() as folder:
        for side, name in enumerate(("old", "new")):
            Path(folder, name).mkdir()
            for number, file in enumerate(files):
                Path(folder, name, str(number)).write_bytes(b"".join(file.lines[side]))
        patch = clone.git("-C", folder, *_DIFF, *_BARE_HUNKS, "old", "new", statuses=(0, 1))
    for number, old, new in _spans(patch):
        before, after = (file := files[number]).lines
        removed, added = before[old.start : old.stop], after[new.start : new.stop]
        found[file].append(Hunk(file, new, b"".join(removed), b"".join(added)))
    return found


def _spans(patch: bytes) -> Iterator[tuple[int, range, range]]:
    """Yields each hunk's file, by its number, and its lines on both sides, counted from 0."""

    def span(start: bytes, length: bytes) -> range:
        size = int(length or 1)
        first = int(start) - 1 if size else int(start)
        return range(first, first + size)

    number = 0
    for name, old, removed, new, added in _HEADER.findall(patch):
        if name:
            number = int(name)
        else:
            yield number, span(old, removed), span(new, added)
