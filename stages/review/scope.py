"""Which files of a change are reviewed, and how they are shown."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from glob import escape

from ...ecosystems.roles import role_of
from ...schemas.change import Change, DiffLine, Role
from .patterns import blocks, matches

Files = Mapping[str, Sequence[DiffLine]]  # by path

_PRIORITY = (Role.PRODUCT, Role.SETUP, Role.TEST, Role.DEPENDENCIES, Role.DOCS)


@dataclass(frozen=True)
class Scope:
    paths: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()  # from the tools too

    def blocking_moves(self, change: Change) -> "Scope":
        """A blocked file stays blocked under its new name."""
        moved = (
            escape(each.path)
            for each in change.hunks
            if each.moved_from and self.is_blocked(each.moved_from)
        )
        return Scope(self.paths, self.ignored, (*self.blocked, *moved))

    def is_blocked(self, path: str) -> bool:
        return any(blocks(path, pattern) for pattern in self.blocked)

    def idle_blocks(self, paths: Sequence[str]) -> list[str]:
        """The patterns that block none of these files, and so may be mistyped."""
        return [each for each in self.blocked if not any(blocks(path, each) for path in paths)]

    def files(self, change: Change) -> Files:
        lines: defaultdict[str, list[DiffLine]] = defaultdict(list)
        for hunk in change.hunks:
            shown = lines[hunk.path][-3:]  # Neighbouring hunks share their context.
            lines[hunk.path] += (
                line for line in hunk.lines if line.sign != " " or line not in shown
            )
        return {
            path: each
            for path, each in lines.items()
            if (not self.paths or matches(path, self.paths))
            and not (matches(path, self.ignored) or self.is_blocked(path))
        }


def render(files: Files) -> str:
    return "\n".join(_file(*each) for each in files.items())


def size(files: Files) -> int:
    return len(render(files).encode())


def within(files: Files, room: int) -> Files:
    """The whole files that fit: product code before tests and docs, and small before large."""
    sizes = {path: size({path: lines}) + 1 for path, lines in files.items()}
    kept: set[str] = set()
    for path in sorted(files, key=lambda path: (_PRIORITY.index(role_of(path)), sizes[path])):
        if sizes[path] <= room + 1:
            kept.add(path)
            room -= sizes[path]
    return {path: lines for path, lines in files.items() if path in kept}


def _file(path: str, lines: Iterable[DiffLine]) -> str:
    numbered = (
        f"{'' if line.sign == '-' else line.number} {line.sign}{line.text}" for line in lines
    )
    return "\n".join([f"File: {path}", *numbered])
