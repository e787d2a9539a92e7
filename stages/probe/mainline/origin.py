"""What a search of the default branch needs to be told, and what it finds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from msgspec.structs import replace

from ....sandbox.conditions import Interventions
from ....schemas.proof import Findings, OnMain
from ..hunks import Hunk


class State(Enum):
    RED = auto()  # It has the failure in question.
    GREEN = auto()
    ABSENT = auto()  # The version lacks the test, or the file that a check names.
    UNCLEAR = auto()  # It has another error, does not load, or was not run.


class Witness(Protocol):
    """A witness tells what one test, or one finding of a check, does in a version of the code."""

    @property
    def file(self) -> str: ...

    @property
    def marks(self) -> Collection[str]:
        """A commit that removes one of these texts has moved the test, and has not added it."""
        ...

    @property
    def near(self) -> Collection[str]:
        """These files had a part in the failure."""
        ...

    @property
    def has_time(self) -> bool: ...

    def state(self, purpose: str, version: Interventions) -> State: ...

    def confirms(self, failing: Interventions, passing: Interventions) -> bool | None:
        """Says whether the outcome follows these versions, or None if the time ran out."""
        ...


@dataclass(frozen=True)
class Origin:
    """The versions are kept so that other failures can be checked against them."""

    main: OnMain = field(default_factory=OnMain)
    commit: str = ""
    failing: Interventions = ()
    passing: Interventions | None = None  # or lacking the test, if the commit has added that
    without: Interventions | None = None  # all of the commit, where `passing` undoes only a part
    rebased: Interventions | None = None  # if it passes so
    hunks: Sequence[Hunk] = ()  # The commit passes with these of its hunks undone.
    is_proved_twice: bool = False  # that it is broken twice, where `main` says so

    def added_to(self, findings: Findings) -> Findings:
        main = replace(self.main, is_mended=self.rebased is not None)
        if main == OnMain() and not self.commit:
            return findings
        proof = replace(findings.proof, commit=self.commit or None, main=main)
        if self.main.is_skew:
            return replace(findings, proof=replace(proof, stopped=None), mine=True)
        if self.main.is_broken_twice:
            mine = self.is_proved_twice or None
            return replace(findings, proof=replace(proof, base=None), mine=mine)
        return replace(findings, proof=proof)
