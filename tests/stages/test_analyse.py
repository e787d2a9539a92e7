import json
from pathlib import Path

import pytest
from project import vitest, whyred

from whyred.history.outcomes import flakiness, streak

HISTORY = Path(".whyred/history.json")
TIMEOUT = "Error: job 4f9a1c22 took 120ms\n    at wait (/ci/src/jobs.js:10:3)"
TIMEOUT_AGAIN = "Error: job b7e3d901 took 87ms\n    at wait (/elsewhere/src/jobs.js:14:3)"
CRASH = "TypeError: x is not a function\n    at wait (/ci/src/jobs.js:10:3)"


def remember(*errors):
    reports = [vitest(f"old/{n}.json", waits=error) for n, error in enumerate(errors)]
    assert whyred("history", "add", *reports).status == 0


def rows():
    return list(json.loads(HISTORY.read_bytes())["tests"].values())


@pytest.mark.parametrize(
    ("outcomes", "score"),
    [
        ("", 0),
        ("FFFF", 0),
        ("PPPP", 0),
        ("PFPF", 1),
        ("PSF-P", 1),
        ("R", 1),
        ("PPF", 0.517),
        ("FPP", 0.483),
    ],
)
def test_flakiness_is_recent_alternation(outcomes, score):
    assert flakiness(outcomes) == score


def test_a_streak_passes_over_skips():
    assert streak("FPFSF-") == 2


@pytest.mark.parametrize(
    ("past", "origin"),
    [
        ([None, None], "new"),
        ([None, TIMEOUT], "already_failing"),
        ([TIMEOUT, None], "seen_intermittently"),
        ([TIMEOUT, None, TIMEOUT], "seen_intermittently"),
        ([TIMEOUT, None, TIMEOUT, TIMEOUT, TIMEOUT], "already_failing"),
        ([TIMEOUT, TIMEOUT, TIMEOUT, None], "new"),
        ([CRASH, None, CRASH], "new"),
    ],
)
def test_origin_follows_the_signature(past, origin):
    remember(*past)
    assert whyred("run", vitest(waits=TIMEOUT_AGAIN)).failure["origin"] == origin


def test_a_new_test_is_not_degraded():
    remember(None)
    result = whyred("run", vitest(other=CRASH))
    assert result.failure["origin"] == "new"
    assert "missing_history" not in result.degraded


def test_a_missing_history_is_stated_and_lowers_confidence():
    without = whyred("run", vitest(waits=CRASH))
    assert without.failure["origin"] == "unknown"
    assert "missing_history" in without.failure["states"]
    assert "No history" in without.report
    lower = without.failure["verdict"]["confidence"]
    remember(None)
    assert whyred("run", "report.json").failure["verdict"]["confidence"] > lower


def test_failures_cluster_by_cause():
    bare = "AssertionError: expected 1 to be 2\n    at /ci/tests/a.test.js:{}:1"
    result = whyred("run", vitest(a=TIMEOUT, b=TIMEOUT_AGAIN, c=bare.format(5), d=bare.format(9)))
    a, b, c, d = (each["cluster"] for each in result.failures)
    assert a == b
    assert len({a, c, d}) == 3


def test_a_generic_first_line_takes_its_locator_into_the_signature():
    error = "Error: expect(locator).toBeVisible() failed\n\nLocator: getByText('{}')"
    remember(error.format("Paid"), None)
    assert (
        whyred("run", vitest(waits=error.format("Paid"))).failure["origin"] == "seen_intermittently"
    )
    assert whyred("run", vitest(waits=error.format("Sent"))).failure["origin"] == "new"


def test_recording_a_run_twice_doubles_nothing():
    remember(None, CRASH)
    before = HISTORY.read_bytes()
    remember(None, CRASH)
    assert HISTORY.read_bytes() == before
    assert rows() == ["PF"]


def test_a_run_is_not_its_own_past():
    remember(None)
    whyred("run", vitest(waits=CRASH), "--write-history")
    assert whyred("run", "report.json").failure["origin"] == "new"


def test_an_earlier_run_of_this_commit_is_rerun_evidence(shop):
    remember(None)
    whyred("run", vitest("report-1.json", waits=CRASH), "--write-history")
    assert whyred("run", vitest(waits=CRASH)).failure["origin"] == "new"
    whyred("run", vitest("report-2.json", waits=None), "--write-history")
    assert whyred("run", "report.json").failure["verdict"]["determinism"] == "intermittent"


def test_a_pass_before_an_uncommitted_edit_is_no_rerun(shop):
    whyred("run", vitest("report-1.json", waits=None), "--write-history")
    shop.edit("shop/prices.py", ">=", ">")
    assert whyred("run", vitest(waits=CRASH)).failure["verdict"]["determinism"] == "deterministic"


def test_only_the_last_fifty_runs_are_kept():
    remember(CRASH, *[None] * 50)
    stored = json.loads(HISTORY.read_bytes())
    assert (len(stored["runs"]), rows(), stored["errors"]) == (50, ["P" * 50], {})


def test_a_run_writes_no_history_unless_asked():
    whyred("run", vitest(waits=CRASH))
    assert not HISTORY.exists()


def test_each_name_has_its_own_history():
    whyred(
        "run", vitest("report-1.json", waits=CRASH), "--name", "py 3.12/linux", "--write-history"
    )
    assert (
        whyred("run", vitest(waits=CRASH), "--name", "py 3.12/linux").failure["origin"]
        == "already_failing"
    )
    assert whyred("run", "report.json", "--name", "py 3.12 linux").failure["origin"] == "unknown"


@pytest.mark.parametrize(
    "damage",
    ['{"version": 1, "ru', "", "[]", '{"version":1,"runs":[],"tests":{"a":"P"},"errors":{}}'],
)
def test_a_corrupt_history_is_named_and_set_aside(damage):
    HISTORY.parent.mkdir()
    HISTORY.write_text(damage)
    result = whyred("run", vitest(waits=CRASH), "--write-history")
    assert "corrupt" in result.degraded["missing_history"]
    assert Path(f"{HISTORY}.corrupt").read_text() == damage
    assert rows() == ["F"]


def test_a_newer_history_is_never_overwritten():
    HISTORY.parent.mkdir()
    HISTORY.write_text('{"version": 99}')
    result = whyred("run", vitest(waits=CRASH), "--write-history")
    assert (result.status, HISTORY.read_text()) == (0, '{"version": 99}')
    assert "newer" in result.degraded["missing_history"]


def test_history_show_tells_flaky_from_broken():
    runs = [
        vitest(f"{n}.json", flaps=CRASH if n % 2 == 0 else None, stuck=CRASH, fine=None)
        for n in range(4)
    ]
    whyred("history", "add", *runs)
    flaky, broken = whyred("history", "show").stdout.split("Broken longest")
    assert [name for name in ("flaps", "stuck", "fine") if name in flaky] == ["flaps"]
    assert [name for name in ("flaps", "stuck", "fine") if name in broken] == ["stuck"]


def test_history_show_lists_only_the_worst_under_a_limit():
    runs = [vitest(f"{n}.json", recent=CRASH if n else None, stuck=CRASH) for n in range(3)]
    whyred("history", "add", *runs)
    assert "recent" in whyred("history", "show").stdout
    shown = whyred("history", "show", "--limit", 1).stdout
    assert [name for name in ("recent", "stuck") if name in shown] == ["stuck"]


def test_each_command_takes_the_history_that_is_named():
    named = ("--history", "elsewhere/past.json")
    whyred("history", "add", vitest("old.json", waits=CRASH), *named)
    report = vitest(waits=CRASH)
    assert whyred("batch", report, *named).status == 0
    (batched,) = Path(".whyred/runs").glob("*/triage.json")
    assert json.loads(batched.read_bytes())["failures"][0]["origin"] == "already_failing"
    assert whyred("run", report, "--write-history", *named).failure["origin"] == "already_failing"
    assert "2 runs, 1 test." in whyred("history", "show", *named).stdout
    assert not HISTORY.exists()


@pytest.mark.slow
def test_a_file_that_failed_to_load_and_was_mended_no_longer_fails_on_main(shop):
    shop.edit("shop/cart.py", "def label", "def def label")
    broken = [shop.pytest(f"broken{n}.xml") for n in range(4)]
    shop.edit("shop/cart.py", "def def label", "def label")
    whyred("history", "add", *broken[:3], shop.pytest())
    assert whyred("run", broken[3]).failure["origin"] == "new"
