"""Runs experiments on the checkout as it would be with a patch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from ....ecosystems.packages import Swap
from ....sandbox.conditions import Interventions
from ....sandbox.content import Content
from ....sandbox.protocol import Observation, Sandbox, Trial
from ....sandbox.settings import ProbeSettings
from ....schemas.proof import Package
from ....schemas.state import Fixed
from ....schemas.triage import Entry
from ...patching.edits import Files
from ..experiments import Experiments, Run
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


class Versions:
    """This gives the experiments of each version of the checkout, under one budget of time."""

    def __init__(
        self,
        sandbox: Sandbox,
        settings: ProbeSettings,
        budget: TimeBudget,
        patience: float,
        pins: Mapping[Package, Swap],
    ) -> None:
        """Every version with a patch has the pinned packages. This may raise CannotFetch."""
        self.settings, self.budget, self.pins = settings, budget, pins
        self._sandbox, self._patience = sandbox, patience
        self._packages = (UsePackages.of([*pins.values()]),) if pins else ()
        self._made: list[tuple[Files, Experiments]] = []

    def with_patch(self, files: Files) -> Experiments:
        packages = self._packages if files else ()
        sandbox = cast("Sandbox", _PatchedSandbox(self._sandbox, files, packages, self._patience))
        lead = "with a fix, " if files else ""
        experiments = Experiments(sandbox, self.budget, lambda e: self.settings.progress(lead + e))
        self._made.append((files, experiments))
        return experiments

    def runs(self) -> list[tuple[Run, bool]]:
        """Returns every run so far, and whether it had a patch."""
        return [(run, bool(files)) for files, each in self._made for run in each.log]

    def require_time(self, run: Run) -> Run:
        if run.was_cut:
            raise Undecided(f"For trying fixes, {self.budget.why_spent}.")
        return run
