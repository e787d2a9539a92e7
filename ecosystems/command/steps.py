"""A command is a tree of steps. The tree says what follows from the failure of each."""

import posixpath
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self


@dataclass(frozen=True, eq=False)
class Step:
    """A step is one program that the command starts."""

    words: tuple[str, ...]  # without the wrappers before it
    folder: str | None = None  # within the checkout, if that is known
    runner: str = ""  # the test runner that it is
    is_unknown: bool = False  # it may start further steps, which whyred could not read
    wrappers: tuple[str, ...] = ()  # their words, without the variables that they set
    entry: tuple[str, ...] = ()  # the words that start a program in its environment, as under tox
    is_unrun: bool = False  # The log shows that it never started.
    heading: str = ""  # the script that holds it, which a package manager prints as it starts

    @property
    def text(self) -> str:
        program, *arguments = (*self.wrappers, *self.words)
        return shlex.join([posixpath.basename(program), *arguments])


@dataclass(frozen=True)
class Chain:
    """The parts run in turn, and the first that fails ends the chain."""

    parts: Sequence["Tree"]


@dataclass(frozen=True)
class Together:
    """All parts run, and the whole fails if any of them does."""

    parts: Sequence["Tree"]


@dataclass(frozen=True)
class Ignored:
    """The part runs, and its failure changes nothing."""

    part: "Tree"


@dataclass(frozen=True)
class Exits:
    """The part's failure comes out as this exit status, whatever its own was."""

    part: "Tree"
    status: int


Tree = Step | Chain | Together | Ignored | Exits
NOTHING = Chain(())


class Unreadable(Exception):
    """A script or a recipe uses something that whyred does not read."""


@dataclass(frozen=True)
class Place:
    """A place is where a part of the command runs, with the means to read what it starts."""

    folder: str | None  # within the checkout, if that is known
    read_file: Callable[[str], str | None]
    unfold: Callable[[Sequence[str], "Place"], Tree]
    keeps_going: bool = False  # `make` goes on after a failure here, or runs recipes in parallel
    wrappers: tuple[str, ...] = ()  # of the program that is being unfolded
    log: str = ""  # of the whole command, without colour
    heading: str = ""  # of the steps in this place

    def path(self, name: str) -> str | None:
        if self.folder is None or "$" in name:
            return None
        path = posixpath.normpath(posixpath.join(self.folder, name))
        return "" if path == "." else path

    def read(self, name: str) -> str | None:
        path = self.path(name)
        return self.read_file(path) if path else None

    def within(self, folder: str) -> Self:
        return replace(self, folder=self.path(folder))


class Role(NamedTuple):
    """A role is what one step means to the whole command."""

    step: Step
    needs: frozenset[Step]  # it starts only if all of these have passed
    counts: bool  # its failure makes the command fail
    status: int | None  # the command's exit status then, unless that is the step's own


def roles(tree: Tree) -> Iterator[Role]:
    """Yields the role of each step, in the order in which they start."""
    match tree:
        case Step():
            yield Role(tree, frozenset(), True, None)
        case Ignored(part):
            yield from (role._replace(counts=False) for role in roles(part))
        case Exits(part, status):
            yield from (role._replace(status=status) for role in roles(part))
        case Together(parts):
            for part in parts:
                yield from roles(part)
        case Chain(parts):
            passed = frozenset[Step]()
            for part in parts:
                own = [role._replace(needs=role.needs | passed) for role in roles(part)]
                passed |= {role.step for role in own if role.counts}
                yield from own
