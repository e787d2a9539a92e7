"""Merging histories, against what one history would hold had it seen every run."""

from datetime import UTC, datetime
from pathlib import Path
from random import Random

import pytest
from msgspec import json
from msgspec.structs import replace
from project import ROOT, vitest, whyred

from whyred.checkout.paths import PathMap
from whyred.history import store
from whyred.history.merging import merge
from whyred.history.recording import KEPT_RUNS, empty, record
from whyred.schemas.history import History, PastRun, RunKey
from whyred.stages.normalise.failures import failures
from whyred.stages.normalise.files import read_run

RESULTS = [None, None, None, "Error: no seat", "TypeError: no row", {"status": "skipped"}]
SEEDS = range(25)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Test runs to choose from, each with its failures."""
    random, folder = Random(0), tmp_path_factory.mktemp("runs")
    made = []
    for n in range(30):
        tests = {name: random.choice(RESULTS) for name in random.sample("abcdef", 4)}
        run = read_run([str(vitest(folder / f"{n}.json", **tests))], PathMap(frozenset()))
        made.append((run, failures(run)))
    return made


def counted(n):
    return RunKey(str(n), commit=f"c{n}")


def hashed(n):
    return RunKey(Random(n).randbytes(8).hex(), commit=f"c{n}")


def recorded(runs, numbers, key=counted, history=None):
    history = history or empty()
    for n in numbers:
        history = record(history, key(n), *runs[n % len(runs)])
    return history


def told(history):
    """What a history says, whatever its runs' numbers."""
    assert store.parse(json.encode(history), "it") == history
    numbers = [run.number for run in history.runs]
    assert numbers == sorted(set(numbers))
    keys = {run.number: run.key for run in history.runs}
    errors = {
        (test, error.signature): (error.site, error.sample, [keys[n] for n in error.runs])
        for test, past in history.errors.items()
        for error in past
    }
    return [replace(run, number=0) for run in history.runs], history.tests, errors


def diverged(runs, seed, key):
    """Three histories, as runners leave them that overlap, merge at times, and finish late."""
    random = Random(seed)
    histories = [recorded(runs, range(random.choice([0, 3, 48])), key)] * 3
    for n in sorted(range(50, random.randrange(50, 130)), key=lambda n: n + random.random() * 3):
        one, other = random.sample(range(3), 2)
        if random.random() < 0.1:
            histories[one] = merge(histories[one], histories[other])
        histories[one] = recorded(runs, [n], key, histories[one])
    return histories


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_parts_add_up_to_the_history_that_saw_every_run(runs, seed):
    random = Random(seed)
    every = range(random.choice([5, 60, 120]))
    owners = {n: random.sample(range(3), random.choice([1, 1, 2])) for n in every}
    parts = [recorded(runs, [n for n in every if part in owners[n]]) for part in range(3)]
    assert told(merge(*parts)) == told(recorded(runs, every))
    assert told(merge(parts[0], merge(*parts[1:]))) == told(recorded(runs, every))


@pytest.mark.slow
@pytest.mark.parametrize("key", [counted, hashed])
@pytest.mark.parametrize("seed", SEEDS)
def test_neither_order_nor_repetition_counts(runs, seed, key):
    one, other, third = diverged(runs, seed, key)
    merged = merge(one, other)
    names = {run.key for run in one.runs + other.runs}
    assert len(merged.runs) == min(len(names), KEPT_RUNS)
    assert merge(other, one) == merged == merge(merged, merged) == merge(merged, empty())
    assert told(merge(merged, one)) == told(merged) == told(merge(other, merged))
    assert merge(one, other, third) == merge(third, one, other)


def test_runs_that_no_ci_counted_keep_their_order(runs):
    stale, shared = recorded(runs, range(20), hashed), recorded(runs, range(90), hashed)
    one, other = (recorded(runs, [n], hashed, shared) for n in (90, 91))
    keys = [run.key for run in merge(one, stale, other).runs]
    assert (keys[:-2], set(keys[-2:])) == ([*map(hashed, range(42, 90))], {hashed(90), hashed(91)})

    anew = recorded(runs, [89, 90], hashed)
    assert told(merge(anew, shared)) == told(one)


def test_a_merged_history_goes_on_recording(runs):
    merged = merge(recorded(runs, range(0, 80, 2)), recorded(runs, range(1, 80, 2)))
    assert told(recorded(runs, range(80, 90), history=merged)) == told(recorded(runs, range(90)))


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_the_shards_of_one_run_add_up(runs, seed):
    first, second = Random(seed).sample(runs, 2)
    one, other = (record(empty(), counted(1), *shard) for shard in (first, second))
    merged, together = merge(one, other), record(one, counted(1), *second)
    assert told(merged)[1:] == told(together)[1:]
    assert merged.runs[0].reports == together.runs[0].reports


def test_a_field_that_either_history_has_is_kept():
    class Later(PastRun, frozen=True):
        note: str = ""
        when: datetime | None = None

    when = datetime(2027, 1, 1, tzinfo=UTC)
    one = Later(RunKey("1"), 1, pace=0.1, timed=10, versions={"a": "1"}, note="kept")
    other = Later(RunKey("1", commit="c"), 1, pace=0.9, timed=9, versions={"b": "2"}, when=when)
    (run,) = merge(History(1, [one], {}, {}), History(1, [other], {}, {})).runs
    assert run == replace(one, key=other.key, versions={"a": "1", "b": "2"}, when=when)


def test_the_first_releases_history_is_merged_whole():
    stored = store.load(ROOT / "tests/stored/v1/history.json")
    assert told(merge(stored, empty())) == told(stored)


def test_the_command_merges_what_it_can_and_names_the_rest():
    whyred("history", "add", vitest("1.json", books=None))
    whyred("history", "add", vitest("2.json", books="Error: no"), "--history", "other.json")
    Path("cut.json").write_text('{"version": 1, "runs": [')
    Path("later.json").write_text('{"version": 2}')
    merged = whyred("history", "merge", "cut.json", "other.json", "later.json", "gone.json")
    assert (merged.status, merged.stdout) == (2, "Merged 1 file into .whyred/history.json.\n")
    causes = ["cut.json: it is corrupt", "later.json: it has version 2", "gone.json: it can't be"]
    assert all(f"skipped {cause}" in merged.stderr for cause in causes)
    assert Path("cut.json").exists()

    assert whyred("history", "merge", "other.json").status == 0
    assert [sorted(row) for row in store.load(Path(".whyred/history.json")).tests.values()] == [
        ["F", "P"]
    ]


def test_the_command_leaves_a_newer_whyreds_history_alone():
    (later := Path("later.json")).write_text('{"version": 2}')
    merged = whyred("history", "merge", ROOT / "tests/stored/v1/history.json", "--history", later)
    assert "the history was not written" in merged.stderr
    assert (merged.stdout, later.read_text()) == ("", '{"version": 2}')
