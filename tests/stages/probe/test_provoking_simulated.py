"""The search for a trigger, in a simulated project in which the true cause is known."""

import dataclasses

import pytest
from msgspec.structs import replace
from simulation import NO_HINTS, SimulatedProject

from whyred.sandbox.conditions import conditions_of
from whyred.sandbox.content import Content
from whyred.schemas.bundle import Quote
from whyred.schemas.disturbance import Disturbance, Pause, Record, Site
from whyred.schemas.proof import Race
from whyred.stages.probe.hunks import File, Hunk
from whyred.stages.probe.interventions import Disturb, UndoHunks
from whyred.stages.probe.provoking.owner import is_reordering

MAIN, WORKER = range(10, 14), range(20, 32)
THREADS = Record(
    (
        *(Site("app/jobs.py", line) for line in MAIN),
        *(Site("app/jobs.py", line, "work#1") for line in WORKER),
    ),
    ("threads",),
)


def held(run, line, seconds=0.03):
    return run.pause_at(line, "main" if line in MAIN else "work#1") >= seconds


def pauses(found):
    return [(each.line, each.seconds) for each in found.proof.trigger.disturbance.pauses]


@pytest.mark.parametrize("line", [10, 13, 20, 27, 31])
def test_the_line_of_a_race_is_found_and_the_change_is_acquitted(line):
    found = SimulatedProject(lambda run: held(run, line), record=THREADS).investigate()
    assert (pauses(found), found.mine, found.repeats) == ([(line, 0.05)], False, False)
    assert found.proof.trigger.failed == found.proof.trigger.of >= 5


@pytest.mark.parametrize(("needed", "taken"), [(0.06, 0.1), (0.09, 0.3), (0.4, 0.6), (0.5, 1.5)])
def test_the_shortest_pause_that_has_a_margin_is_taken(needed, taken):
    project = SimulatedProject(lambda run: held(run, 31, needed), record=THREADS)
    assert pauses(project.investigate()) == [(31, taken)]


def test_one_among_many_like_threads_is_found():
    sites = tuple(Site("app/jobs.py", 20, f"work#{n}") for n in range(1, 13))

    def fails(run):
        return run.pause_at(20, "work#4") > run.pause_at(20, "work#5")

    found = SimulatedProject(fails, record=Record(sites, ("threads",))).investigate()
    assert found.proof.trigger.disturbance.pauses == (Pause("app/jobs.py", 20, 0.05, "work#4"),)


@pytest.mark.parametrize(("line", "thread"), [(5, "main"), (39, "result")])
def test_in_node_late_work_of_the_product_and_a_stale_read_are_found(line, thread):
    reads = (Site("tests/test_it.py", n, e) for n in range(30, 40) for e in ("main", "result"))

    def fails(run):
        late = {(each.line, each.thread or "main") for each in run.disturbance.pauses}
        return late == {(line, thread)}

    record = Record((Site("app/jobs.py", 5), *reads), ("tasks",))
    assert pauses(SimulatedProject(fails, record=record, runner="jest").investigate())[0][0] == line


def test_a_race_that_takes_two_pauses_gets_both():
    project = SimulatedProject(lambda run: held(run, 31) and held(run, 13), record=THREADS)
    project.record = Record(
        tuple(e for e in THREADS.sites if e.line in (12, 13, 30, 31)), ("threads",)
    )
    assert {line for line, _ in pauses(project.investigate())} == {13, 31}


def test_the_hunk_that_brought_a_race_is_proved():
    project = SimulatedProject(lambda run: held(run, 25) and 7 not in run.undone, record=THREADS)
    found = project.investigate()
    assert (found.mine, [each.path for each in found.proof.culprits]) == (True, ["app/m7.py"])


def test_a_base_that_has_the_race_at_another_line_clears_the_hunks_of_blame():
    project = SimulatedProject(lambda run: held(run, 22 if 7 in run.undone else 25), record=THREADS)
    found = project.investigate()
    assert (found.mine, found.proof.culprits, found.fails_without_change) == (None, (), True)


@pytest.mark.parametrize(("cure", "race"), [(10, Race.WAITS_TOO_BRIEFLY), (99, Race.NO_WAIT_CURES)])
def test_patience_tells_whose_race_it_is(cure, race):
    def fails(run):
        return held(run, 25) and run.disturbance.patience < cure

    assert SimulatedProject(fails, record=THREADS).investigate().proof.trigger.race is race


@pytest.mark.parametrize("error", ["TimeoutError: no answer", "AssertionError: no answer"])
def test_a_timeout_that_any_long_pause_exceeds_has_no_trigger(error):
    def fails(run):
        return sum(each.seconds for each in run.disturbance.pauses) > run.disturbance.patience

    found = SimulatedProject(fails, record=THREADS, error=error).investigate()
    assert (found.proof.trigger, found.mine) == (None, None)


def test_a_seed_is_found_where_the_hook_tries_one_in_each_run():
    project = SimulatedProject(
        lambda run: run.disturbance.seed == 17, record=Record(uses=("random",))
    )
    assert project.investigate().proof.trigger.disturbance == Disturbance(seed=17)


def test_a_hook_that_seeks_in_vain_is_asked_to_go_on():
    class Seeking(SimulatedProject):
        def _observe(self, trial):
            asked, observation = trial.conditions.disturbance, super()._observe(trial)
            if asked.seeks_seed:
                return dataclasses.replace(observation, record=Record(seed=last_tried(asked)))
            return observation

    def last_tried(asked):
        return min(asked.seed + 99, 250) if asked.seeks_seed else asked.seed

    project = Seeking(
        lambda run: last_tried(run.disturbance) == 250, record=Record(uses=("random",))
    )
    assert project.investigate().proof.trigger.disturbance == Disturbance(seed=250)


def test_a_test_that_uses_nothing_is_not_disturbed():
    disturbances = set()
    SimulatedProject(lambda run: disturbances.add(run.disturbance)).investigate()
    assert disturbances == {Disturbance(), Disturbance(records=True)}


@pytest.mark.slow
def test_a_test_that_fails_by_chance_gets_no_trigger():
    for seed in range(20):
        rate = 0.1 + seed / 27
        project = SimulatedProject(
            lambda run, rate=rate: run.chance < rate, 3, seed=seed, record=THREADS
        )
        assert project.investigate().proof.trigger is None


@pytest.mark.parametrize(("base_fails", "mine"), [(False, True), (True, None)])
def test_without_a_trigger_the_rates_of_both_sides_are_compared(base_fails, mine):
    def fails(run):
        return run.number % 2 and (base_fails or not run.undone)

    found = SimulatedProject(fails).investigate()
    assert (found.mine, found.proof.base_rate.failed, found.proof.base) == (mine, base_fails, None)


@pytest.mark.parametrize(
    ("line", "moved"), [(1, [1]), (2, [2, 3, 4]), (3, [5]), (4, [6]), (5, [6])]
)
def test_a_pause_moves_with_its_line_when_hunks_are_undone(line, moved):
    file = File("a.py", "a.py", Content(b"a\nx\ny\nz\nc\ne\n"), Content(b"a\nb\nc\nd\ne\n"))
    hunks = [Hunk(file, range(1, 2), b"x\ny\nz\n", b"b\n"), Hunk(file, range(3, 4), b"", b"d\n")]
    paused = Disturb(Disturbance((Pause("a.py", line, 0.05),)))
    conditions = conditions_of((paused, UndoHunks.of(hunks)))
    assert [each.line for each in conditions.disturbance.pauses] == moved


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("AssertionError: assert [('b', 2), ('a', 1)] == [('a', 1), ('b', 2)]", True),
        ("AssertionError: Lists differ: ['b', 'a'] != ['a', 'b']", True),
        ("AssertionError: expected [ 'b', 'a' ] to deeply equal [ 'a', 'b' ]", True),
        (
            "expect(received).toEqual(expected)\n- Expected\n+ Received\n-   1,\n    2,\n+   1,",
            True,
        ),
        ("expect(received).toEqual(expected)\n- Expected\n+ Received\n-   1,\n+   2,", False),
        ("assert [1, 1] == [1, 2]", False),
        ("assert 1.2 == 2.1", False),
    ],
)
def test_the_same_items_in_another_order_are_recognised(message, expected):
    assert is_reordering(message) is expected


@pytest.mark.parametrize(("error", "is_found"), [("day is out of range", True), ("no", False)])
def test_an_error_about_a_date_is_sought_on_many_days(error, is_found):
    project = SimulatedProject(
        lambda run: run.disturbance.clock[5:7] == "10", record=Record(uses=("clock",)), error=error
    )
    assert bool(project.investigate().proof.trigger) is is_found


@pytest.mark.parametrize(("threads", "lines"), [(THREADS, [11, 31]), (None, [11])])
def test_the_other_side_of_a_race_is_never_in_the_thread_that_is_held(threads, lines):
    record = threads or Record(THREADS.sites[: len(MAIN)], ("stopwatch",))
    hints = replace(
        NO_HINTS, statement=Quote("run()", "app/jobs.py", 10), crash=Quote("x", "app/jobs.py", 13)
    )
    project = SimulatedProject(lambda run: held(run, 11), record=record, bundle=hints)
    assert [each.line for each in project.investigate().proof.trigger.sides] == lines


@pytest.mark.parametrize(("hunk", "race"), [(7, Race.NO_LONGER_WAITS), (None, Race.DOES_NOT_WAIT)])
def test_a_result_that_the_change_made_late_is_the_products_race(hunk, race):
    def fails(run):
        return held(run, 25) and not run.disturbance.wait and hunk not in run.undone

    bundle = replace(NO_HINTS, statement=Quote("assert saved()", "tests/test_it.py", 5))
    found = SimulatedProject(fails, record=THREADS, bundle=bundle).investigate()
    assert found.proof.trigger.race is race


def test_a_wrong_order_that_repeats_by_luck_still_gets_its_hash_seed():
    def fails(run):
        return run.variables.get("PYTHONHASHSEED") != "3"

    project = SimulatedProject(fails, error="AssertionError: assert ['b', 'a'] == ['a', 'b']")
    assert project.investigate().proof.trigger.kind == "hash-seed"
