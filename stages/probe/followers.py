"""Checks the other failures against what was found for one, all of them in the same runs."""

from collections.abc import Sequence
from dataclasses import replace

from ...sandbox.conditions import Interventions
from ...schemas.run import Status
from .acquittal.build_inputs import BuildInputs
from .case import Case
from .contrast import RUNS, Contrast, contrast
from .experiments import Request, Run, Subject
from .hunks import CutChange
from .outcomes import Outcome, is_whole_run, kind_of_error
from .questions.base import has_same_values, outside_influence

_PURPOSE = "do other failures follow?"


def followers(case: Case, others: Sequence[Subject]) -> Sequence[Subject]:
    """Returns those of which the same is true: the same proofs, and the same acquittal."""
    found = case.found
    if not (found.proofs or found.mine is False) or found.leads or is_whole_run(case.test):
        return []
    if found.provocation and found.provocation.trigger.disturbance:  # Each flake has its own.
        return []
    for proof in reversed(found.proofs):
        others = _sharing_the_proof(case, others, proof)
    if found.mine is False and others and isinstance(change := case.change(), CutChange):
        return _acquitted(case, others, change)
    return others


def _sharing_the_proof(case: Case, others: Sequence[Subject], proof: Contrast) -> list[Subject]:
    """One run picks out those that pass. Each further kind of error is then proved by one test."""
    others = [each for each in others if not _has_passed(case, each, proof.failing)]
    if not others:
        return []
    screening = _run(case, others, proof.passing)
    passing = [each for each in others if screening.results[each].status is Status.PASSED]
    samples = {kind_of_error(each.test): each for each in reversed(passing)}
    proved = {kind_of_error(case.test)}
    unproved = [each for each in passing if each is samples[kind_of_error(each.test)]]
    unproved = [each for each in unproved if kind_of_error(each.test) not in proved]
    if unproved and case.experiments.budget.affords(RUNS):
        shared = contrast(case.experiments, unproved, failing=proof.failing, passing=proof.passing)
        proved |= {kind_of_error(each.test) for each in shared.proved}
    return [each for each in passing if kind_of_error(each.test) in proved]


def _acquitted(case: Case, others: Sequence[Subject], change: CutChange) -> list[Subject]:
    """Returns those that meet every condition of the acquittal, each by its own outcomes."""
    head = Request(_PURPOSE, tuple(others), case.failing)
    base = case.base_of(change)
    at_base = replace(head, interventions=(*case.failing, base))
    audited = replace(at_base, is_audited=True)
    first, *again = case.experiments.run_each([head, head, at_base, audited])
    restored = case.packages().at_base.restored
    inputs = BuildInputs(change, [each.test for each in others], again[-1], restored)
    can_pass = bool(case.found.packages)
    if outside_influence(again[-1], can_pass=can_pass) or inputs.first_that_matters():
        return []
    if case.found.unloaded and inputs.installed_copy(case.found.unloaded):
        return []
    controls = [(_run(case, others, each), wanted) for each, wanted in case.found.controls]

    def is_acquitted(subject: Subject) -> bool:
        failure, *later = (run.results[subject] for run in (first, *again))
        return (
            failure.is_failure_of(subject.test)
            and all(each.against(failure) is Outcome.SAME_ERROR for each in later)
            and all(has_same_values(each, [failure, later[0]]) for each in later[1:])
            and all(
                run.results[subject].against(failure) is wanted and not run.was_cut
                for run, wanted in controls
            )
        )

    return list(filter(is_acquitted, others))


def _has_passed(case: Case, subject: Subject, interventions: Interventions) -> bool:
    runs = case.experiments.runs_of(subject, interventions)
    return any(each.results[subject].status is Status.PASSED for each in runs)


def _run(case: Case, subjects: Sequence[Subject], interventions: Interventions) -> Run:
    return case.experiments.run(Request(_PURPOSE, tuple(subjects), interventions))
