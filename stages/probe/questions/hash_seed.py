"""Does the order of a set decide? Python draws a new seed for that order in each process."""

from dataclasses import dataclass, replace

from ....ecosystems.runners import runner_named
from ....sandbox.conditions import Conditions
from ....schemas.proof import Trigger
from ..case import Case, Finding, Provocation
from ..outcomes import Outcome

_SEEDS = range(1, 9)


@dataclass(frozen=True)
class HashSeed:
    variable: str
    seed: int

    @property
    def label(self) -> str:
        return f"{self.variable}={self.seed}"

    def apply(self, conditions: Conditions) -> Conditions:
        variables = {**conditions.variables, self.variable: str(self.seed)}
        return replace(conditions, variables=variables)


def ask(case: Case) -> Finding | None:
    """Looks for one seed under which a flake always fails, and one under which it always passes."""
    variable = runner_named(case.test.runner).seed_variable
    is_fixed = case.settings.environment.get(variable, "").isdecimal()
    if case.is_steady or case.found.provocation or not variable or is_fixed:
        return None
    seeds: dict[Outcome, HashSeed] = {}
    for seed in (HashSeed(variable, each) for each in _SEEDS):
        seeds.setdefault(case.outcome("does the hash seed decide?", seed), seed)
        if Outcome.SAME_ERROR in seeds and Outcome.PASSED in seeds:
            break
    else:
        return None
    failing = seeds[Outcome.SAME_ERROR]
    proof = case.contrast(failing=(failing,), passing=(seeds[Outcome.PASSED],))
    if not proof.proved:
        return None
    trigger = Trigger("hash-seed", f"the hash seed `{failing.label}`")
    return replace(
        case.found,
        failure=case.runs(failing)[0].seen,
        provocation=Provocation((failing,), trigger),
        proofs=(*case.found.proofs, proof),
    )
