"""The interventions that several questions use."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...plumbing.text import count
from ...sandbox.conditions import Conditions
from ...sandbox.content import Content
from ...schemas.run import TestResult
from .hunks import Hunk, undone


@dataclass(frozen=True)
class UndoHunks:
    hunks: frozenset[Hunk]
    label: str = field(compare=False)

    @staticmethod
    def of(hunks: Sequence[Hunk]) -> "UndoHunks":
        at = hunks[0].place
        more = f" and {len(hunks) - 1:,} more" if len(hunks) > 1 else ""
        return UndoHunks(frozenset(hunks), f"{at.path}:{at.line}{more} undone")

    @staticmethod
    def all_of(hunks: Collection[Hunk]) -> "UndoHunks":
        return UndoHunks(frozenset(hunks), "the whole change undone")

    @cached_property
    def edits(self) -> dict[str, Content | None]:
        return undone(self.hunks)

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, edits={**conditions.edits, **self.edits})


@dataclass(frozen=True)
class ReplaceFiles:
    """Gives files another content, or removes them. The label must tell it from all others."""

    label: str
    edits: Mapping[str, Content | None] = field(compare=False)

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, edits={**conditions.edits, **self.edits})


@dataclass(frozen=True)
class RunAfter:
    """Runs these tests first, in the same process."""

    ids: tuple[str, ...]
    tests: tuple[TestResult, ...] = field(compare=False)

    @staticmethod
    def of(tests: Sequence[TestResult]) -> "RunAfter":
        return RunAfter(tuple(each.id for each in tests), tuple(tests))

    @property
    def label(self) -> str:
        return f"after {count(len(self.tests), 'test')}"

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, earlier=self.tests)


@dataclass(frozen=True)
class CollectAll:
    label: str = "with all files of tests loaded"

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, collects_all=True)


@dataclass(frozen=True)
class RunAll:
    label: str = "among all tests"

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, runs_all=True)


@dataclass(frozen=True)
class Build:
    """Runs a command in each version before it is tested. An empty one builds nothing."""

    command: str

    @property
    def label(self) -> str:
        return f"after `{self.command}`" if self.command else "with nothing built"

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, setup=self.command)


@dataclass(frozen=True)
class ClearHome:
    """Takes entries out of the run's private home folder, as on a fresh machine."""

    entries: tuple[str, ...]

    @property
    def label(self) -> str:
        first, *others = self.entries
        return f"without ~/{first} and {len(others):,} more" if others else f"without ~/{first}"

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, absent_from_home=(*conditions.absent_from_home, *self.entries))
