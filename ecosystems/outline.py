"""The outline of a source file, whatever its language."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..schemas.bundle import Trait

MUTATING = re.compile(
    r"(?:set|put|add|append|push|insert|update|save|write|store|remove|delete|pop|shift|splice"
    r"|clear|extend|discard|register|replace_?[cC]hildren|setdefault|assign|cache_clear)(?![a-z])"
)

# On a name of a module's own, only these surely write. Others, as `fs.writeFile`, are mere calls.
CONTAINER_WRITE = re.compile(
    r"\.(?:set|put|add|append|push|insert|update|remove|delete|pop|shift|splice|clear|extend"
    r"|discard|register|setdefault|cache_clear)\(\)$|[^)]$"
)


class Kind(Enum):
    TEST = auto()
    HOOK = auto()  # runs around every test in its scope
    FUNCTION = auto()
    CLASS = auto()
    VALUE = auto()
    STATEMENT = auto()


class Fact(NamedTuple):
    trait: Trait
    line: int
    subject: str = ""


@dataclass(eq=False, slots=True)
class Definition:
    path: str
    name: str
    kind: Kind
    start: int
    end: int
    owner: "Definition | None" = None  # the class, group or function that it stands in
    is_async: bool = False
    is_decorated: bool = False  # so that it may be called without being named
    names: set[str] = field(default_factory=set[str])
    members: set[str] = field(default_factory=set[str])
    strings: set[str] = field(default_factory=set[str])
    facts: list[Fact] = field(default_factory=list[Fact])
    dropped_calls: list[tuple[str, int]] = field(default_factory=list[tuple[str, int]])

    def encloses(self, other: "Definition") -> bool:
        return self.start <= other.start and other.end <= self.end


ALL = "*"  # as an import's names: whatever the module defines

UNTRACED = "calls by "  # before an import's module: it may run code of the project unnamed


class Import(NamedTuple):
    module: str
    local: str = ""
    original: str = ""


@dataclass(slots=True)
class Outline:
    definitions: list[Definition] = field(default_factory=list[Definition])
    imports: list[Import] = field(default_factory=list[Import])
    is_whole: bool = True  # False for a file that could not be parsed, or only in part
    prose: set[int] = field(default_factory=set[int])  # the lines of docstrings and block comments

    def at(self, line: int) -> Definition | None:
        """The innermost definition around a line."""
        around = (each for each in self.definitions if each.start <= line <= each.end)
        return min(around, key=lambda each: each.end - each.start, default=None)


def call_traits(patterns: dict[Trait, str]) -> Callable[[str], Trait | None]:
    """Makes a lookup from a dotted callee to the first trait whose pattern ends it."""

    @lru_cache(maxsize=8192)
    def trait_of(callee: str) -> Trait | None:
        found = (t for t, end in patterns.items() if re.search(rf"(?:^|\.)(?:{end})$", callee))
        return next(found, None)

    return trait_of
