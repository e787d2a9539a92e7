"""The conditions of one run, and the values that change them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Protocol

from ..ecosystems.packages import Overlay
from ..schemas.disturbance import Disturbance
from ..schemas.run import TestResult
from .content import Content


@dataclass(frozen=True)
class Conditions:
    """By default, a test runs alone, in the checkout as the first run found it."""

    edits: Mapping[str, Content | None] = field(default_factory=dict[str, Content | None])
    variables: Mapping[str, str] = field(default_factory=dict[str, str])
    earlier: tuple[TestResult, ...] = ()  # the tests that run first, in the same process
    collects_all: bool = False  # The runner loads every file of tests, which can have effects.
    runs_all: bool = False
    command: str = ""  # It runs in place of the user's, and no runner's report ends it.
    keeps_files: bool = False  # The observation has the files that the run wrote.
    setup: str | None = None  # a command that builds first, in place of `--probe-setup`
    absent_from_home: tuple[str, ...] = ()  # paths within the home folder
    covers: tuple[str, ...] = ()  # the files of which the lines that each test runs are recorded
    packages: tuple[Overlay, ...] = ()  # other versions of installed ones
    disturbance: Disturbance = field(default_factory=Disturbance)


class Intervention(Protocol):
    """One change to the conditions. Equal interventions must have the same effect."""

    @property
    def label(self) -> str:
        """Names the intervention in the trace, as in "cart.py:5 undone"."""
        ...

    def apply(self, conditions: Conditions) -> Conditions: ...


Interventions = tuple[Intervention, ...]


def conditions_of(interventions: Interventions) -> Conditions:
    return reduce(lambda conditions, each: each.apply(conditions), interventions, Conditions())
