"""The questions, asked of a simulated project in which the true cause is known."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulation import SimulatedProject

SEEDS, WIDTHS = st.integers(0, 10**6), st.integers(1, 4)


def numbers(places):
    return {int(each.path.removeprefix("app/m").removesuffix(".py")) for each in places}


def is_proof(findings):
    return bool(findings.proof.culprits or findings.proof.after or findings.proof.trigger)


@pytest.mark.slow
@given(st.sets(st.integers(0, 11), min_size=1, max_size=3), SEEDS, WIDTHS)
def test_hunks_that_each_break_it_are_all_proved(planted, seed, width):
    project = SimulatedProject(lambda run: bool(planted - run.undone), seed=seed, width=width)
    found = project.investigate()
    assert (numbers(found.proof.culprits), found.mine, found.repeats) == (planted, True, True)


@pytest.mark.slow
@given(st.sets(st.integers(0, 11), min_size=2, max_size=3), SEEDS)
def test_of_hunks_that_break_it_only_together_one_is_enough(planted, seed):
    found = SimulatedProject(lambda run: not planted & run.undone, seed=seed).investigate()
    (culprit,) = numbers(found.proof.culprits)
    assert culprit in planted


@pytest.mark.slow
@given(st.integers(0, 39), st.integers(0, 11), SEEDS)
def test_a_polluter_is_named_with_the_hunk_that_made_it_one(polluter, hunk, seed):
    def fails(run):
        return polluter in run.earlier and hunk not in run.undone

    proof = SimulatedProject(fails, earlier=40, seed=seed).investigate().proof
    assert (proof.after, numbers(proof.culprits)) == (
        (f"tests/test_it.py::test_{polluter}",),
        {hunk},
    )


@pytest.mark.slow
@given(SEEDS)
def test_a_failure_that_no_hunk_affects_is_acquitted(seed):
    found = SimulatedProject(lambda _: True, seed=seed).investigate()
    assert (found.mine, found.proof.base.failed, found.proof.culprits) == (False, 2, ())


def test_a_hash_seed_makes_a_flake_steady_so_that_its_hunk_is_found():
    def fails(run):
        return int(run.variables.get("PYTHONHASHSEED", run.number)) % 2 and 7 not in run.undone

    found = SimulatedProject(fails).investigate()
    assert (found.proof.trigger.kind, numbers(found.proof.culprits)) == ("hash-seed", {7})
    assert (found.variables, found.repeats) == ({"PYTHONHASHSEED": "1"}, False)


@pytest.mark.slow
@pytest.mark.parametrize("period", [2, 3, 4])
def test_a_failure_that_comes_in_a_pattern_is_blamed_on_nothing(period):
    for seed in range(20):
        found = SimulatedProject(lambda run: run.number % period == 1, seed=seed).investigate()
        assert (is_proof(found), found.mine, found.repeats) == (False, None, False)


@pytest.mark.slow
def test_fewer_than_one_proof_in_a_thousand_is_false():
    """Each project's test fails by chance alone, at its own rate, so every proof would be false."""
    projects = 4000
    rates = Random(1)
    false = 0
    for seed in range(projects):
        rate = rates.uniform(0.05, 0.95)
        project = SimulatedProject(lambda run, rate=rate: run.chance < rate, 4, 3, 2 * seed)
        false += is_proof(project.investigate())
    assert false < projects / 1000


@given(st.floats(0.2, 0.8), SEEDS)
def test_once_the_same_code_has_passed_and_failed_it_never_says_that_it_repeats(rate, seed):
    seen = set()

    def fails(run):
        if not (run.undone or run.variables or run.earlier):
            seen.add(run.chance < rate)
        return run.chance < rate

    found = SimulatedProject(fails, seed=seed).investigate()
    assert len(seen) < 2 or found.repeats is not True


def test_when_time_runs_out_the_narrowest_pass_is_a_lead_and_no_proof():
    found = SimulatedProject(lambda run: 5 not in run.undone).investigate(seconds=9.5)
    assert (found.proof.culprits, numbers(found.proof.leads)) == ((), {5})
    assert (found.mine, found.is_lead) == (True, True)
    assert "9.5 seconds" in found.proof.stopped


@given(st.integers(1, 30))
def test_only_the_time_in_runs_counts_and_it_is_never_overspent(seconds):
    project = SimulatedProject(lambda run: 5 not in run.undone)
    found = project.investigate(seconds)
    assert project.runs == found.proof.runs <= seconds
    assert found.proof.culprits or project.runs >= seconds - 2


@pytest.mark.slow
@given(st.integers(0, 11), st.sampled_from(["fail", "pass", "blame another hunk"]), SEEDS)
def test_forks_that_behave_unlike_the_whole_command_cost_only_time(planted, forks, seed):
    def fails(run):
        if run.is_fork:
            return forks == "fail" or (forks != "pass" and (planted + 1) % 12 not in run.undone)
        return planted not in run.undone

    found = SimulatedProject(fails, seed=seed).investigate()
    assert (numbers(found.proof.culprits), found.repeats) == ({planted}, True)
