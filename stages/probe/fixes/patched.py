"""Runs experiments on the checkout as it would be with a patch."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from msgspec.structs import replace as replace_fields

from ....ecosystems.packages import Swap
from ....sandbox.conditions import Interventions
from ....sandbox.content import Content
from ....sandbox.protocol import Observation, Sandbox, Trial
from ....sandbox.settings import ProbeSettings
from ....schemas.proof import Experiment, Package
from ....schemas.state import Fixed
from ....schemas.triage import Entry
from ...patching.edits import Files
from ...patching.places import Places
from ..experiments import Experiments
from ..findings import as_experiment
from ..packages import UsePackages
from ..time_budget import TimeBudget


class Member(NamedTuple):
    """A member is one failure of the cause that a fix is for."""

    entry: Entry
    value: Fixed


class NotVerified(Exception):
    """A patch was tried, and it did not work. The text says how, in whole sentences."""

    def __init__(self, why: str, error: str = "") -> None:
        super().__init__(why)
        self.error = error  # of the test that failed with the patch


class Undecided(Exception):
    """The sandbox can't show whether a patch works. The text says why, in whole sentences."""


@dataclass(frozen=True)
class _PatchedSandbox:
    sandbox: Sandbox
    files: Files
    packages: Interventions
    patience: float  # seconds, after which a run is taken to hang

    def __getattr__(self, name: str) -> Any:
        return getattr(self.sandbox, name)

    def read(self, path: str) -> Content | None:
        return self.files.get(path) or self.sandbox.read(path)

    def run(self, trials: Sequence[Trial], seconds: float) -> list[Observation]:
        return self.sandbox.run([*map(self._patched, trials)], seconds)

    def _patched(self, trial: Trial) -> Trial:
        conditions = replace(trial.conditions, edits={**self.files, **trial.conditions.edits})
        for each in self.packages:
            conditions = each.apply(conditions)
        return replace(trial, conditions=conditions, seconds=min(trial.seconds, self.patience))


@dataclass(kw_only=True)
class Versions:
    """This gives the experiments of each version of the checkout, under one budget of time."""

    places: Places
    sandbox: Sandbox
    settings: ProbeSettings
    budget: TimeBudget
    patience: float
    pins: Mapping[Package, Swap]  # Every version with a patch has these packages.

    def __post_init__(self) -> None:
        """This may raise CannotFetch."""
        self.checkout = self.places.checkout
        self._packages = (UsePackages.of([*self.pins.values()]),) if self.pins else ()
        self._made: list[tuple[Files, Experiments]] = []

    def with_patch(self, files: Files) -> Experiments:
        packages = self._packages if files else ()
        sandbox = cast("Sandbox", _PatchedSandbox(self.sandbox, files, packages, self.patience))
        lead = "with a fix, " if files else ""
        experiments = Experiments(sandbox, self.budget, lambda e: self.settings.progress(lead + e))
        self._made.append((files, experiments))
        return experiments

    def experiments(self) -> Iterator[Experiment]:
        """Yields every run so far, as the trace shows it."""
        for files, made in self._made:
            for each in map(as_experiment, made.log):
                yield (
                    replace_fields(each, version=each.version + " and the patch") if files else each
                )

    def require_time(self) -> None:
        """A run that was cut short shows nothing."""
        if self.budget.is_spent:
            raise Undecided(f"For trying fixes, {self.budget.why_spent}.")
