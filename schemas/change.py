"""Defines the change under test."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Role(StrEnum):
    """A role says what a file is for."""

    PRODUCT = "product"
    TEST = "test"
    DOCS = "docs"
    SETUP = "setup"  # workflows, images and the runner's configuration
    DEPENDENCIES = "dependencies"


class DiffLine(Struct, frozen=True, gc=False, array_like=True):
    sign: str  # "+", "-" or " "
    number: int  # on the new side; a removed line has that of the line that follows it
    text: str


def text_of(lines: Iterable[DiffLine]) -> str:
    return "\n".join(line.text for line in lines)


class Hunk(Struct, frozen=True):
    """A hunk is one run of changed lines, with a little context."""

    path: str
    role: Role
    lines: tuple[DiffLine, ...]
    moved_from: str = ""  # set on the hunk that stands for a rename

    @property
    def added(self) -> list[DiffLine]:
        return [line for line in self.lines if line.sign == "+"]

    @property
    def removed(self) -> list[DiffLine]:
        return [line for line in self.lines if line.sign == "-"]

    def overlaps(self, path: str, first: int, last: int) -> bool:
        """Says whether the hunk changes any of these lines of the new side."""
        return path == self.path and any(
            e.sign != " " and first <= e.number <= last for e in self.lines
        )

    @property
    def text(self) -> str:
        return "\n".join(line.sign + line.text for line in self.lines)


class Change(Struct, frozen=True):
    hunks: tuple[Hunk, ...]
    messages: tuple[str, ...] = ()
    base: str | None = None  # as the user named it, else its hash
    head: str | None = None
    withheld: tuple[str, ...] = ()  # changed files that are sensitive or sealed, or were so
    base_commit: str = ""
    opaque: bool = False  # whether some changed file has no hunks: binary, withheld or in a gap
    gaps: tuple[str, ...] = ()  # a sentence for each part of the change that could not be had


class NoDiff(Exception):
    """The change under test could not be found. The text names the cause and the remedy."""
