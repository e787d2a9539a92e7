"""Turns the default branch's commits, and merges with them, into interventions.

Files are merged one by one in a temporary folder, since git's own merge would write objects.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ....checkout.files import Checkout
from ....checkout.git import DEFAULT_BRANCHES, Git
from ....sandbox.conditions import Conditions, Interventions, conditions_of
from ....sandbox.content import Content
from ....sandbox.copy import ScratchCopy
from ..hunks import CutChange, File, Hunk, cut_files, undone

_MOST_COMMITS = 200
_MOST_BRANCHES = 20
_CONFLICTS = tuple(range(1, 128))  # the exit statuses by which `git merge-file` counts them


@dataclass(frozen=True)
class UseFiles:
    """Gives files the content that they have in a commit, or in a merge with it."""

    key: object
    label: str = field(compare=False)
    edits: Mapping[str, Content | None] = field(compare=False)

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, edits={**conditions.edits, **self.edits})


class Fork(NamedTuple):
    """This is what is known of a branch before it was merged with the base."""

    commit: str  # of the default branch, at which it began; empty if a shallow clone lacks that
    tip: str  # its own last commit


class Mainline:
    """Any method may raise `GitError`, as where a partial clone lacks a file."""

    def __init__(
        self, checkout: Checkout, change: CutChange, copy: ScratchCopy, named: str
    ) -> None:
        """`named` is the base as the user has named it, which may be a branch."""
        assert isinstance(checkout.git, Git)
        assert copy.clone
        self.checkout, self.git, self.change = checkout, checkout.git, change
        self._read, self._clone, self._named = copy.read, copy.clone, named
        self.base, self.head = change.base, self.git.resolve("HEAD") or ""
        self.files_between, self.hunks_between = cache(self._files), cache(self._hunks)
        self.line_from, self.merged_with = cache(self._line_from), cache(self._merged_with)
        self.parents = cache(self.git.parents)

    @cached_property
    def tip(self) -> str:
        """This is the default branch's newest commit that follows from the base, if any does."""
        ci, git = self.change.ci, self.git
        names = (f"origin/{self._named}", self._named)
        if ci and ci.on_default_branch:
            return ""
        if re.search(r"^[0-9a-f]{7,}$|[~^]|^$", self._named):  # It names no branch.
            names = (f"origin/{ci.default_branch}",) if ci else DEFAULT_BRANCHES
        commits = (each for each in map(git.resolve, names) if each not in (None, self.base))
        return next((e for e in commits if e and git.merge_base(e, self.base) == self.base), "")

    @cached_property
    def is_own_build(self) -> bool:
        """Says whether the commit under test is itself on the default branch."""
        if ci := self.change.ci:
            return ci.on_default_branch
        tips = filter(None, map(self.git.resolve, DEFAULT_BRANCHES))
        return any(self.git.merge_base(each, self.head) == self.head for each in tips)

    @cached_property
    def fork(self) -> Fork | None:
        """Finds the branch's last merge with the default branch, be it a squash or a rebase."""
        git, ci = self.git, self.change.ci
        merge = git.last_merge(self.base, self.head)
        tips = [e for e in (self.parents(merge) if merge else ()) if not self._is_on_main(e)]
        if not merge and ci and ci.head:
            tips = [ci.head] if ci.head != self.head and git.resolve(ci.head) else []
        elif not merge and (git.is_detached() or (ci and ci.pull_request)):
            tips = [each for each in git.branch_tips(_MOST_BRANCHES) if self._is_squashed(each)]
        if len(tips) != 1 or (commit := git.merge_base(tips[0], self.base) or "") == self.base:
            return None
        return Fork(commit, tips[0])

    def at(self, commit: str, base: Interventions) -> Interventions:
        """Returns what makes the copy this commit. `base` is what makes it the base."""
        if not (edits := {e.path: e.new for e in self.files_between(self.base, commit)}):
            return base
        return *base, UseFiles(("at", commit), f"at {commit[:7]}", edits)

    def undoing(self, hunks: Sequence[Hunk], version: Interventions) -> Interventions | None:
        """Undoes some hunks of a commit in a later version. Returns None if they conflict."""
        files = {each.file.path: each.file for each in hunks}
        steps = (File(path, path, files[path].new, old) for path, old in undone(hunks).items())
        if (edits := self._applied(steps, version)) is None:
            return None
        at = hunks[0].place
        more = f" and {len(hunks) - 1:,} more" if len(hunks) > 1 else ""
        label = f"main's {at.path}:{at.line}{more} undone"
        return *version, UseFiles(frozenset(hunks), label, edits)

    def _merged_with(self, commit: str) -> Interventions | None:
        """Returns what puts the change upon this commit, or None if the two conflict."""
        if (edits := self._applied(self.files_between(self.base, commit), ())) is None:
            return None
        return (UseFiles(("merged", commit), f"merged with {commit[:7]}", edits),) if edits else ()

    def _line_from(self, commit: str, until: str = "") -> list[str]:
        """Lists a commit and its first parents, down to the first that `until` holds too."""
        line = self.git.first_parents(commit, until, _MOST_COMMITS)
        return [*line, *self.parents(line[-1])[:1]] if until and line else line

    def _is_on_main(self, commit: str) -> bool:
        return commit == self.base or self.git.merge_base(commit, self.base) == commit

    def _is_squashed(self, tip: str) -> bool:
        """Says whether another branch, from an older commit, edits just the files of the change."""
        start = self.git.merge_base(tip, self.head)
        if start in (None, tip, self.base, self.head) or not start:
            return False
        ours, theirs = self.git.differences(self.base, self.head), self.git.differences(start, tip)
        return [each.path for each in ours] == [each.path for each in theirs]

    def _files(self, old: str, new: str) -> list[File]:
        """Leaves out the files that git stores through a filter, such as encrypted ones."""
        found = self.git.differences(old, new)
        filtered = self.checkout.filters.filtered([each.path for each in found])
        found = [each for each in found if each.path not in filtered]
        data = self.git.blobs({side.blob for _, *sides in found for side in sides if side})
        return [
            File(path, path, *(side and Content(data[side.blob], side.mode) for side in (a, b)))
            for path, a, b in found
        ]

    def _hunks(self, old: str, new: str) -> list[Hunk]:
        return cut_files(self.files_between(old, new), self._clone)

    def _applied(
        self, steps: Iterable[File], version: Interventions
    ) -> dict[str, Content | None] | None:
        """Takes each file from its old side to its new one, keeping the version's own edits."""
        known = conditions_of(version).edits
        edits: dict[str, Content | None] = {}
        for step in steps:
            ours = known[step.path] if step.path in known else self._read(step.path)
            if ours in (step.old, step.new):
                edits[step.path] = step.new
            elif merged := self._merged(ours, step):
                edits[step.path] = merged
            else:
                return None
        return edits

    def _merged(self, ours: Content | None, step: File) -> Content | None:
        if not (ours and step.old and step.new and step.has_edited_lines) or b"\0" in ours.data:
            return None
        old, new = step.old.data, step.new.data
        if b"\r\n" in ours.data and b"\r" not in old:  # Git has checked it out so.
            old, new = (each.replace(b"\n", b"\r\n") for each in (old, new))
        with TemporaryDirectory() as folder:
            files = [Path(folder, name) for name in ("ours", "old", "new")]
            for file, data in zip(files, (ours.data, old, new), strict=True):
                file.write_bytes(data)
            merging = ("merge-file", "--stdout", "-L", "whyred", *map(str, files))
            merged = self._clone.git(*merging, statuses=(0, *_CONFLICTS))
        return None if b"<<<<<<< whyred" in merged else ours._replace(data=merged)
