"""Verifying a fix, in a simulated project in which the truth is known."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from msgspec.structs import replace
from simulation import FAILED, NO_HINTS, SimulatedProject

from whyred.checkout.files import Checkout
from whyred.checkout.surroundings import surroundings_of
from whyred.sandbox.content import Content
from whyred.sandbox.settings import ProbeSettings
from whyred.schemas.disturbance import Disturbance, Pause, Record, Site
from whyred.schemas.known import Quarantine
from whyred.schemas.proof import Count, Findings, Proof, Setup, Trigger
from whyred.schemas.run import Status
from whyred.schemas.triage import Entry
from whyred.stages.probe.verify.judgement import Judgement, Standing, Verified, with_excuses
from whyred.stages.probe.verify.session import Verification

JOBS = "app/jobs.py"
SOURCE = "".join(f"step_{n}()\n" for n in range(1, 41))
ENTRY = Entry(FAILED.id, FAILED.file, FAILED.title, Status.FAILED, "", "", "")


@dataclass
class EditedProject(SimulatedProject):
    path: str = JOBS
    source: str = SOURCE
    seconds: float = 0.001  # that the test takes
    folder = ""

    def __post_init__(self):
        super().__post_init__()
        lines = range(1, self.source.count("\n") + 1)
        self.record = Record(tuple(Site(self.path, n, "work#1") for n in lines), ("threads",))

    def read(self, path):
        return Content(self.source.encode()) if path == self.path else super().read(path)

    def run(self, trials, seconds):
        observations = super().run(trials, seconds)
        for results in filter(None, (each.results for each in observations)):
            results[0] = replace(results[0], seconds=self.seconds)
        return observations

    def verify(self, findings, seconds=None, entry=ENTRY, **more):
        verification = Verification(
            entries=[replace(entry, proof=findings and findings.proof)],
            bundles={FAILED.id: replace(NO_HINTS, findings=findings)},
            settings=ProbeSettings(
                command="pytest", folder=Path.cwd(), environment={}, seconds=seconds
            ),
            words=("pytest",),
            checkout=Checkout(Path()),
            **more,
        )
        (verified,) = verification.run_in(self)
        return verified.judgement


def flake(kind, disturbance=None, usual_seconds=0.001, **more):
    proof = Proof(Count(0, 3), trigger=Trigger(kind, "", disturbance=disturbance))
    setup = Setup(surroundings=(surroundings_of(SOURCE, 20),), usual_seconds=usual_seconds)
    return Findings(proof, repeats=False, setup=setup, **more)


PAUSE = Disturbance((Pause(JOBS, 20, 0.05),))
RACE = flake("pause", PAUSE)


def held(line, seconds=0.03):
    return lambda run: run.pause_at(line, "work#1") >= seconds


def test_a_failure_is_tried_after_the_tests_that_it_needed():
    def fails(run):
        return 3 in run.earlier

    findings = SimulatedProject(fails, earlier=8).investigate()
    assert EditedProject(fails).verify(findings).standing is Standing.STILL_FAILS
    assert EditedProject(lambda _: False).verify(findings).standing is Standing.FIXED


@pytest.mark.parametrize(
    ("path", "source", "line"),
    [
        (JOBS, SOURCE, 20),
        (JOBS, "more()\n" * 100 + SOURCE, 120),
        (JOBS, SOURCE.replace("step_20()", "rewritten()"), 20),
        (JOBS, SOURCE, 23),
        ("app/renamed.py", "more()\n" * 100 + SOURCE, 120),
        ("app/written_anew.py", "more()\n" * 30, 7),
    ],
    ids=["unedited", "pushed down", "rewritten", "nearby", "renamed", "written anew"],
)
def test_a_race_is_found_again_wherever_it_has_moved(path, source, line):
    judgement = EditedProject(held(line), path=path, source=source).verify(RACE)
    assert judgement.standing is Standing.STILL_FAILS
    assert f"--pause {path}:{line}=50ms" in judgement.why


@pytest.mark.parametrize("sleep", [0.1, 1, 10])
def test_a_sleep_of_any_length_only_hides_a_race(sleep):
    project = EditedProject(held(20, sleep), seconds=sleep)
    assert project.verify(RACE).standing is Standing.HIDDEN


def test_a_wait_with_a_timeout_is_a_fix():
    assert EditedProject(held(20, 1), seconds=0.05).verify(RACE).standing is Standing.FIXED


def test_a_sleep_that_the_test_always_had_does_not_undo_a_fix():
    project = EditedProject(held(20, 0.5), seconds=0.5)
    assert project.verify(flake("pause", PAUSE, usual_seconds=0.5)).standing is Standing.FIXED


def test_another_error_counts_under_the_trigger_but_not_under_other_pauses():
    error = "TimeoutError: too slow"
    assert EditedProject(held(20), error=error).verify(RACE).standing is Standing.FAILS_OTHERWISE
    assert EditedProject(held(22), error=error).verify(RACE).standing is Standing.FIXED


def test_a_fix_that_only_moves_the_bad_seed_is_none():
    seeded = EditedProject(lambda run: run.disturbance.seed == 12)
    assert "--seed 12" in seeded.verify(flake("seed", Disturbance(seed=7))).why
    hashed = EditedProject(lambda run: int(run.variables["PYTHONHASHSEED"]) % 4 == 0)
    findings = flake("hash-seed", variables={"PYTHONHASHSEED": "1"})
    assert hashed.verify(findings).standing is Standing.STILL_FAILS


def test_a_trigger_that_only_repeats_the_test_is_tried_too():
    project = EditedProject(lambda run: run.disturbance.repeats > 1)
    assert project.verify(flake("count", Disturbance(repeats=99))).standing is Standing.STILL_FAILS


def test_a_search_that_ran_out_of_time_calls_nothing_fixed():
    assert EditedProject(lambda _: False).verify(RACE, seconds=8).standing is Standing.UNCHECKED


@pytest.mark.parametrize(
    "case",
    [
        {"findings": Findings(Proof(Count(2, 6)), repeats=False)},
        {"findings": Findings(Proof(Count(0, 1)))},
        {"findings": None, "entry": replace(ENTRY, status=Status.FLAKY)},
        {"findings": None, "is_same_tree": True},
    ],
)
def test_a_pass_says_nothing_where_no_failure_was_to_be_expected(case):
    assert EditedProject(lambda _: False).verify(**case).standing is Standing.UNCHECKED


@pytest.mark.parametrize("older", [{"mine": False}, {"known": Quarantine(None, None)}])
def test_what_is_not_the_changes_counts_only_if_it_is_all_or_was_papered_over(older):
    def due(*verified):
        return [each.is_due for each in with_excuses(verified)]

    own = Verified(ENTRY, Judgement(Standing.FIXED))
    failing, hidden, skipped = (
        Verified(replace(ENTRY, **older), Judgement(each))
        for each in (Standing.STILL_FAILS, Standing.HIDDEN, Standing.SILENCED)
    )
    assert due(own, failing, hidden, skipped) == [False, False, True, True]
    assert due(failing) == [True]
