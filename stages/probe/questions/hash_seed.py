"""Does the order of a set decide? Python draws a new seed for that order in each process."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ....ecosystems.runners import runner_named
from ....schemas.bundle import Trait
from ....schemas.proof import Trigger
from ..case import Case, Finding, Provocation
from ..interventions import SetVariable
from ..outcomes import Outcome
from ..provoking.owner import is_reordering

_SEEDS, _SEEDS_WHERE_SUSPECTED = 8, 24
_SHARE = 0.6  # of the time that is free
_SET = re.compile(r"\b(?:frozen)?set\(|\bhash\(|(?<![\w\"'])\{[^:{}\n]+(?:,| for )[^:{}\n]+\}")


def ask_with_the_stored_seed(case: Case) -> Finding | None:
    """A seed from the history is tried before any search."""
    seed = case.stored_trigger.hash_seed if case.stored_trigger else None
    if seed is None or case.is_steady:
        return None
    return _among(case, [seed, *range(1, _SEEDS + 1)])


def ask_where_only_the_order_is_wrong(case: Case) -> Finding | None:
    """Two items are in the wrong order under half of all seeds, so a few failures prove little."""
    is_due = case.is_steady and is_reordering(case.test.error.message)
    return _among(case, range(1, _SEEDS + 1)) if is_due else None


def ask(case: Case) -> Finding | None:
    return None if case.is_steady else _among(case, range(1, _worth_trying(case) + 1))


def _among(case: Case, numbers: Sequence[int]) -> Finding | None:
    """Looks for one seed under which a flake always fails, and one under which it always passes."""
    variable = runner_named(case.test.runner).seed_variable
    is_fixed = case.settings.environment.get(variable, "").isdecimal()
    if case.found.provocation or not variable or is_fixed:
        return None
    seeds: dict[Outcome, SetVariable] = {}
    ends_at = case.experiments.budget.seconds_left - case.free_seconds * _SHARE
    for seed in (SetVariable(variable, str(each)) for each in numbers):
        if case.experiments.budget.seconds_left < ends_at:
            return None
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


def _worth_trying(case: Case) -> int:
    """Each seed takes a whole run, so many are tried only where the order of a set may show."""
    bundle = case.bundle
    code = [*filter(None, [bundle.test]), *bundle.helpers, *bundle.product]
    traits = {mark.trait for each in code for mark in each.marks}
    if traits & {Trait.UNORDERED, Trait.RETURNS_SET} or is_reordering(case.test.error.message):
        return _SEEDS_WHERE_SUSPECTED
    may_use_a_set = not bundle.test or bundle.unfollowed or any(_SET.search(e.text) for e in code)
    return _SEEDS if may_use_a_set or case.comes_and_goes() else 0
