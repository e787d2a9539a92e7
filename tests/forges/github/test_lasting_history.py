"""The action's history through evicted caches, other runners, overlapping runs and strangers."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from actions import Actions
from github_server import FORK, TOKEN
from loopback import Response
from project import ROOT, vitest, whyred

from whyred.history import store

ID = "e3b0c44298"  # of the action without a `name`
ARTIFACT = f"whyred-history-{ID}"
ERROR = "Error: no seat\n    at book (/ci/src/seats.js:4:9)"
FILE = Path("history.json")


@pytest.fixture
def actions(tmp_path, hub):
    return Actions(tmp_path, hub)


@pytest.fixture
def build(hub, shop, actions):
    """Plays the action, on a new commit of main unless it is a rerun or a pull request."""
    shop.git("switch", "main")

    def build(event="push", error=None, again=None, **inputs):
        if event == "push" and not again:
            shop.commit()
        checkout, variables = hub.job(event, again=again)
        report = vitest(checkout.root / "report.json", books=error)
        played = actions.play(checkout, variables, reports=str(report), **inputs)
        played.variables = variables
        played.file = Path(played.outputs["out"]).with_name("history.json")
        played.row = "".join(store.load(played.file).tests.values())
        return played

    return build


@pytest.mark.slow
def test_the_history_outlives_the_cache(hub, actions, build):
    build()
    build(error=ERROR)
    assert hub.storage.requests == []

    actions.evict()
    innocent = build("pull_request", ERROR, fail_on="new")
    assert not innocent.failed
    assert innocent.summary.startswith("### Not yours: 1 failure already fails on main")
    assert build().row == "PFP"
    assert len(hub.storage.requests) == 2  # The newest copy holds the older one.
    assert [each["workflow_run"]["id"] for each in hub.artifacts if each["name"] == ARTIFACT] == [
        run for run, told in hub.runs.items() if told["event"] == "push"
    ]


@pytest.mark.slow
def test_overlapping_runs_are_both_in_the_next(hub, actions, build):
    with actions.overlapping():
        assert [build(error=ERROR).row, build().row] == ["F", "P"]
    assert build().row == "FPP"
    assert len(hub.storage.requests) == 1


@pytest.mark.slow
def test_runners_in_different_folders_share_runs_and_reruns(actions, build):
    first = build(error=ERROR)
    actions.runner = "elsewhere"
    assert build(again=first.variables).row == "FP"
    actions.runner = "runner"
    assert build().row == "FPP"


@pytest.mark.slow
def test_a_pull_requests_own_cache_excuses_nothing(actions, build):
    green = build()
    for n in range(2):
        whyred("history", "add", vitest(f"report{n}.json", books=ERROR), "--history", green.file)
    actions.save("refs/pull/7/merge", f"{ARTIFACT}-planted", green.file)
    guilty = build("pull_request", ERROR, fail_on="new")
    assert (guilty.failed, guilty.row) == (True, "P"), guilty.log


@pytest.mark.slow
def test_the_first_releases_cache_serves_a_token_that_may_not_read_actions(
    hub, actions, build, tmp_path
):
    (path := tmp_path / f"runner/whyred-{ID}/history.json").parent.mkdir(parents=True)
    old = store.load(Path(shutil.copy(ROOT / "tests/stored/v1/history.json", path)))
    actions.save("refs/heads/main", f"whyred-history-{ID}-7-1-test", path)
    hub.reads_actions = False
    played = build()
    assert (played.failed, store.load(played.file).runs[:-1]) == (False, old.runs)
    assert [line for line in played.log.splitlines() if "actions: read" in line] == [
        "whyred: the history rests on the cache alone, which seven quiet days erase:"
        " the token lacks `actions: read` (HTTP 403)."
    ]


def history_of(*runs):
    numbered = [{"key": {"id": str(run)}, "number": n} for n, run in enumerate(runs, 1)]
    return json.dumps({"version": 1, "runs": numbered, "tests": {}, "errors": {}})


@pytest.fixture
def leave(hub):
    """Ends a run that uploads a history of itself alone, or else these files."""

    def leave(event="push", files=None, **fields):
        run = hub.start(event, **fields)
        hub.upload(run, ARTIFACT, files or {"history.json": history_of(run)})
        return run

    return leave


@pytest.fixture
def step(hub, monkeypatch):
    """Runs only the step that merges the copies. Returns the runs that the history then holds."""

    def step(event="push", token=TOKEN):
        for name, value in (hub.job(event)[1] | {"GITHUB_TOKEN": token}).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("sys.argv", ["", str(FILE), ARTIFACT])
        runpy.run_path(str(ROOT / "action/merge_copies.py"))
        runs = json.loads(FILE.read_bytes())["runs"] if FILE.exists() else []
        return [int(run["key"]["id"]) for run in runs]

    return step


@pytest.mark.slow
def test_only_the_default_branchs_own_runs_are_trusted(hub, leave, step, capsys):
    own = [leave(event) for event in ("push", "schedule", "workflow_dispatch")]
    leave(head_branch="feature")
    leave(head_repository=FORK)
    leave(repository={"id": None}, head_repository={"id": None})
    for event in ("pull_request", "pull_request_target", "workflow_run", "issue_comment"):
        leave(event, head_branch="main")
    for _ in range(20):  # Nor can a fork crowd them out.
        leave("pull_request", head_branch="main", head_repository=FORK)
    assert step() == own
    assert len(hub.storage.requests) == len(own)
    assert "a `workflow_run` event started that run" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "listed", "cause"),
    [
        ({"history.json": '{"version": 1, "runs": ['}, {}, "it is corrupt"),
        ({"history.json": '{"version": 2}'}, {}, "it has version 2, from a newer whyred"),
        (b"no zip", {}, "the artifact is not a readable zip file"),
        (None, {"size_in_bytes": 10**9}, "the artifact is larger than 200,000,000 bytes"),
    ],
    ids=["damaged", "newer", "no zip", "huge"],
)
def test_an_unfit_copy_gives_way_to_an_older_one(hub, leave, step, capsys, files, listed, cause):
    good, unfit = leave(), leave(files=files)
    hub.artifacts[-1].update(listed)
    assert step() == [good]
    assert f"skipped run {unfit}'s copy of the history: {cause}" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(("crowd", "is_found"), [(250, True), (1000, False)])
def test_a_forks_artifacts_do_not_hide_the_copies_unnoticed(
    hub, leave, step, capsys, crowd, is_found
):
    own = [leave(), leave()]
    forked = hub.start("pull_request", head_branch="main", head_repository=FORK)
    for _ in range(crowd):
        hub.upload(forked, ARTIFACT, b"")
    assert step() == own * is_found
    assert ("none of the newest 1,000 copies" in capsys.readouterr().err) != is_found


def test_a_current_cache_costs_one_request(hub, leave, step):
    runs = [leave() for _ in range(12)]
    FILE.write_text(history_of(*runs))
    assert (step(), len(hub.requests)) == (runs, 1)


@pytest.mark.slow
def test_only_the_newest_ten_copies_are_read(leave, step):
    runs = [leave() for _ in range(12)]
    assert step() == runs[2:]


@pytest.mark.slow
def test_an_outage_keeps_what_was_read_before_it(hub, leave, step, capsys):
    *_, newest = (leave() for _ in range(3))
    hub.storage.script = [Response({}, 503), Response(hub.storage.files[-1])]
    hub.storage.script += [Response({}, 503)] * 3
    assert step() == [newest]
    assert capsys.readouterr().err == (
        "whyred: not every copy of the history was read: GitHub's storage answered HTTP 503.\n"
    )


@pytest.mark.slow
def test_a_corrupt_cache_is_replaced_and_a_newer_whyreds_is_not(leave, step):
    run = leave()
    FILE.write_text("{")
    assert step() == [run]
    FILE.write_text('{"version": 2, "runs": []}')
    assert step() == []


@pytest.mark.slow
def test_a_pull_request_keeps_the_cache_until_there_is_a_copy(leave, step):
    FILE.write_text(history_of(7))
    assert step("pull_request") == [7]
    run = leave()
    assert step("pull_request") == [run]


def test_without_a_token_nothing_is_asked(hub, leave, step, capsys):
    leave()
    assert (step(token=""), hub.requests) == ([], [])
    assert "`GITHUB_TOKEN` is not set" in capsys.readouterr().err
