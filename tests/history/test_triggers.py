"""The triggers of flakes in the history."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from histories import drawn, store
from msgspec import json
from msgspec.structs import replace
from project import vitest, whyred

from whyred.checkout.paths import PathMap
from whyred.history import triggers
from whyred.history.merging import merge
from whyred.history.recording import empty, record
from whyred.history.store import parse
from whyred.schemas.disturbance import Disturbance, Pause, Surroundings
from whyred.schemas.history import PastError, RunKey, StoredTrigger
from whyred.schemas.proof import Findings, Proof, Setup, Trigger
from whyred.stages.normalise.failures import failures
from whyred.stages.normalise.files import read_run

PAUSE, AROUND = Pause("app/seats.js", 4, 0.05), (Surroundings("00aa", "11bb"),)
STORED = StoredTrigger("a 50 ms pause at `app/seats.js:4`", Disturbance((PAUSE,)), AROUND)


def with_run(history, number, found=""):
    run = read_run([vitest(books="Error: no seat")], PathMap(frozenset()))
    (failure,) = failures(run)
    trigger = Trigger("pause", found, disturbance=STORED.disturbance) if found else None
    findings = Findings(Proof(trigger=trigger), setup=Setup(surroundings=AROUND))
    run = replace(run, time=datetime(2031, 1, number, tzinfo=UTC))
    history = record(history, RunKey(str(number)), run, [failure], {failure.id: findings})
    return parse(json.encode(history), "it")


def kept(history):
    ((error,),) = history.errors.values()
    return triggers.to_try([error]).description


def test_a_trigger_stays_until_a_later_run_finds_another():
    history = with_run(with_run(empty(), 1, "the first"), 2)
    assert kept(history) == "the first"
    assert kept(with_run(history, 3, "the second")) == "the second"


def test_merging_keeps_the_trigger_that_worked_last():
    start = with_run(empty(), 1, "the older")
    one, other, without = with_run(start, 2, "the newer"), with_run(start, 3), with_run(empty(), 4)
    assert kept(merge(one, other, without)) == kept(merge(without, other, one)) == "the newer"


@pytest.mark.parametrize(
    "wrong",
    [
        Disturbance((replace(PAUSE, seconds=3600),)),
        Disturbance((replace(PAUSE, seconds=-1),)),
        Disturbance((replace(PAUSE, path="../secrets.js"),)),
        Disturbance((replace(PAUSE, thread="a\nb"),)),
        Disturbance((PAUSE, PAUSE)),
        Disturbance((PAUSE,), zone=":/etc/passwd"),
        Disturbance((PAUSE,), clock="$(date)"),
        Disturbance((PAUSE,), seed=-1),
        Disturbance((PAUSE,), patience=1000),
        Disturbance((PAUSE,), seeks_seed=3600),
    ],
)
def test_a_trigger_that_no_search_would_find_is_not_tried(wrong):
    error = PastError("", "", "", (1,), trigger=STORED)
    assert triggers.to_try([error]) == STORED
    assert not triggers.to_try([replace(error, trigger=replace(STORED, disturbance=wrong))])


def test_the_health_of_the_suite_shows_a_trigger_as_text():
    history = drawn({"a.test.js::books": "PRPRP"})
    (error,) = history.errors["a.test.js::books"]
    trigger = replace(STORED, description=f"{STORED.description}\n::error::<img src=x>")
    history.errors["a.test.js::books"] = [replace(error, trigger=trigger)]
    store(history)
    shown = "a 50 ms pause at app/seats.js:4 ::error::"
    assert f"fails on demand with {shown}<img" in whyred("history", "show").stdout
    whyred("history", "show", "--html", "health.html")
    assert f"{shown}&lt;img" in Path("health.html").read_text()
