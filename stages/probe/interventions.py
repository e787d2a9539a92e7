"""The interventions that several questions use."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace as replace_fields

from ...plumbing.text import count
from ...sandbox.conditions import Conditions, Interventions
from ...sandbox.content import Content
from ...schemas.disturbance import Disturbance, Overlap, Pause
from ...schemas.run import TestResult
from .hunks import Hunk, lines_once_undone, undone

_Placed = TypeVar("_Placed", Pause, Overlap)
_MOST_STAND_INS = 5  # lines, that each get the pause of a line which they replace


@dataclass(frozen=True)
class UndoHunks:
    hunks: frozenset[Hunk]
    label: str = field(compare=False)
    packages: Interventions = ()  # that the undone manifests would have installed

    @staticmethod
    def of(hunks: Sequence[Hunk]) -> "UndoHunks":
        at = hunks[0].place
        more = f" and {len(hunks) - 1:,} more" if len(hunks) > 1 else ""
        return UndoHunks(frozenset(hunks), f"{at.path}:{at.line}{more} undone")

    @staticmethod
    def all_of(hunks: Collection[Hunk], packages: Interventions = ()) -> "UndoHunks":
        also = ", with the base's packages" if packages else ""
        return UndoHunks(frozenset(hunks), f"the whole change undone{also}", packages)

    @cached_property
    def edits(self) -> dict[str, Content | None]:
        return undone(self.hunks)

    def apply(self, conditions: Conditions) -> Conditions:
        """The lines that are already disturbed move along with the code."""
        disturbance = conditions.disturbance
        if disturbance.pauses or disturbance.overlap:
            pauses = tuple(moved for each in disturbance.pauses for moved in self._moved(each))
            overlaps = self._moved(disturbance.overlap) if disturbance.overlap else []
            overlap = overlaps[0] if overlaps else disturbance.overlap
            disturbance = replace_fields(disturbance, pauses=pauses, overlap=overlap)
        for each in self.packages:
            conditions = each.apply(conditions)
        edits = {**conditions.edits, **self.edits}
        return replace(conditions, edits=edits, disturbance=disturbance)

    def _moved(self, at: _Placed) -> list[_Placed]:
        path, lines = lines_once_undone(self.hunks, at.path, at.line)
        return [replace_fields(at, path=path, line=line) for line in lines[:_MOST_STAND_INS]]


@dataclass(frozen=True)
class Disturb:
    disturbance: Disturbance

    @staticmethod
    def unless_empty(disturbance: Disturbance) -> Interventions:
        return () if disturbance == Disturbance() else (Disturb(disturbance),)

    @property
    def label(self) -> str:
        how, pauses = self.disturbance, self.disturbance.pauses
        if len(pauses) > 2:
            return f"with a pause spread over {len(pauses):,} lines of {pauses[0].thread}"
        words = (
            *how.flags,
            "with a record" * how.records,
            "and later seeds" * bool(how.seeks_seed),
            f"and {how.patience} times the patience" * (how.patience > 1),
            f"and a wait at {how.wait.path}:{how.wait.line}" if how.wait else "",
        )
        return " ".join(filter(None, words))

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, disturbance=self.disturbance)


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


@dataclass(frozen=True)
class SetVariable:
    name: str
    value: str

    @property
    def label(self) -> str:
        return f"{self.name}={self.value}"

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, variables={**conditions.variables, self.name: self.value})
