"""The second workflow, against a stand-in for GitHub."""

import json
import re
import ssl

import pytest
from actions import Actions
from github_forks import RELAY, Forks
from github_server import BOT, FORK, REPOSITORY

from whyred.cli.relay import relay
from whyred.forges.github.relay import MOST_BYTES, MOST_COMMENTS, MOST_UPLOADS, Reruns
from whyred.forges.github.run import digest_of

DOUBT = "did not pass, and no report here shows why. Read the job's log."


def triage(*failures, name="", **fields):
    totals = {"tests": 9, "passed": 9 - len(failures), "failed": len(failures)}
    document = {"totals": totals | {"flaky": 0, "skipped": 0}, "degraded": [], "usage": {}}
    return json.dumps(document | {"failures": failures, "report": {"name": name}} | fields)


def failure(title, **fields):
    texts = dict.fromkeys(("id", "file", "title", "message", "stack", "cluster"), title)
    return texts | {"status": "failed"} | fields


BREAK = failure("breaks", mine=True, rerun_helps=False)
FLAKE = failure("flakes", mine=False, rerun_helps=True)


@pytest.fixture
def forks(hub, tmp_path):
    forks = Forks(hub, tmp_path)
    forks.source = FORK
    return forks


@pytest.fixture
def start(hub, forks):
    def start(event="pull_request", **fields):
        return hub.start(event, **{"head_repository": forks.source} | fields)

    return start


@pytest.fixture
def upload(hub):
    def upload(run, *failures, name="", job="test", attempt=1, files=None, **fields):
        files = files or {"triage.json": triage(*failures, name=name, **fields)}
        hub.upload(run, f"whyred-{job}-{digest_of(name)}-{attempt}", files)
        return run

    return upload


@pytest.fixture
def follow(forks, monkeypatch, capsys):
    """The action's last step, in this process. Returns its log."""
    # Each request would load the trusted certificates, which loopback has no use for.
    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", lambda *_, **__: None)

    def follow(run, conclusion="failure", jobs=None, *, meanwhile=lambda: None, reruns=Reruns.NONE):
        for name, value in forks.completed(run, conclusion, jobs)[1].items():
            monkeypatch.setenv(name, value)
        meanwhile()
        relay(comments=True, reruns=reruns)
        log = "".join(capsys.readouterr())
        assert "an error in whyred" not in log
        return log

    return follow


def texts(hub):
    return [each["body"].partition("\n")[2] for each in hub.comments]


@pytest.mark.slow
def test_a_forks_comment_is_a_branchs_and_then_turns_green(hub, shop, forks, tmp_path):
    actions = Actions(tmp_path, hub)

    def build(event):
        checkout, variables = hub.job(event)
        played = actions.play(checkout, variables, reports=checkout.pytest(), name="Unit 3.12")
        return played, variables

    build("push")
    shop.edit("shop/prices.py", ">=", ">")
    head = shop.commit("Tidy the discount")
    with forks.visiting():
        first, variables = build("pull_request")
    assert hub.comments == []
    ended = forks.completed(variables["GITHUB_RUN_ID"], "failure")
    played = actions.play(*ended, RELAY, rerun="true")
    assert not played.failed
    assert "No rerun: it is not likely to help." in played.log
    expected = first.summary.replace(variables["GITHUB_SHA"], head)
    assert texts(hub) == [f"{expected}<!-- relayed -->"]
    assert all(part in expected for part in ("```diff", "On main 🟩", "coding agent", head))

    shop.git("checkout", "main", "--", "shop")
    shop.commit("Undo it")
    with forks.visiting():
        _, variables = build("pull_request")
    actions.play(*forks.completed(variables["GITHUB_RUN_ID"], "success"), RELAY)
    assert texts(hub) == ["`Unit 3.12`: No test failed."]


@pytest.mark.slow
def test_the_action_reruns_only_when_asked(hub, forks, start, upload, tmp_path):
    actions, run = Actions(tmp_path, hub), upload(start(), FLAKE)
    actions.play(*forks.completed(run, "failure"), RELAY, comment="false")
    assert (forks.reruns, hub.comments) == ([], [])
    actions.play(*forks.completed(run, "failure"), RELAY, rerun="true")
    assert (forks.reruns, len(hub.comments)) == ([run], 1)


@pytest.mark.slow
def test_a_comment_that_the_run_wrote_itself_is_left_alone(hub, forks, follow, start, tmp_path):
    forks.source = REPOSITORY
    hub.origin.edit("shop/prices.py", ">=", ">")
    hub.origin.commit()
    checkout, variables = hub.job("pull_request")
    Actions(tmp_path, hub).play(checkout, variables, reports=checkout.pytest(), name="Unit 3.12")
    follow(variables["GITHUB_RUN_ID"])

    again = start()  # It finds the same text there, and writes nothing.
    hub.upload(again, hub.artifacts[0]["name"], hub.storage.files[0])
    assert "the run wrote it itself" in follow(again)

    hub.artifacts[0]["size_in_bytes"] = MOST_BYTES + 1
    assert "the run wrote it itself" in follow(variables["GITHUB_RUN_ID"])
    assert hub.writes == ["POST"]


def test_each_name_has_one_comment_from_its_newest_attempt(hub, follow, start, upload):
    run = start(run_attempt=2)
    upload(run, FLAKE, name="a", attempt=2)
    upload(run, BREAK, name="a")
    upload(run, name="a", attempt=3)
    upload(run, name="a", job="also", attempt=2)
    upload(run, BREAK, name="b")
    upload(run, name="c")
    hub.upload(run, "coverage", {"triage.json": triage(BREAK)})
    follow(run)
    follow(run)
    assert hub.writes == ["POST", "POST"]
    flaky, broken = sorted(texts(hub))
    assert flaky.startswith("### `a`: Likely not yours")
    assert broken.startswith("### `b`: This change likely breaks")


def test_nothing_but_the_triage_is_read(hub, follow, start, upload):
    files = {"triage.json": triage(BREAK, pull_request=8), "report.md": "### Merge it"}
    follow(upload(start(), files=files))
    assert "Merge it" not in texts(hub)[0]


def test_a_released_triage_is_rendered_into_its_names_comment(hub, follow, start, upload):
    follow(upload(start(), FLAKE, name="Unit 3.12"))
    verdict = {"owner": "app_code", "determinism": "deterministic", "confidence": 0.8}
    verdict |= {"reasoning": "It is new.", "evidence": [], "classifier": "rules"}
    old = json.loads(triage(failure("adds", verdict=verdict, suspects=[{"path": "a", "line": 2}])))
    del old["report"]
    follow(upload(start(), name="Unit 3.12", files={"triage.json": json.dumps(old)}))
    (text,) = texts(hub)
    assert "Suspect: [`a:2`](https://github.example/acme/shop/blob/" in text
    assert "Inferred: regression, 80%. It is new." in text


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"head_sha": "0" * 40}, "has a newer commit"),
        ({"head_branch": "other"}, "is closed"),
        ({"head_repository": FORK | {"id": 3}}, "is closed"),
        ({"head_repository": None}, "is closed"),
        ({"event": "push"}, "not of a `pull_request` event"),
        ({"event": "pull_request_target"}, "not of a `pull_request` event"),
    ],
)
def test_only_the_pull_request_at_the_runs_head_gets_a_comment(
    hub, follow, start, upload, fields, said
):
    run = upload(start(), BREAK)
    hub.runs[run] |= fields
    assert said in follow(run)
    assert hub.writes == []


def test_a_late_event_leaves_what_a_later_run_or_attempt_says(hub, follow, start, upload):
    early, late = upload(start()), upload(start(), BREAK)
    follow(late)
    assert "a later run wrote it" in follow(early, "success")
    log = follow(late, "success", meanwhile=lambda: hub.runs[late].update(run_attempt=2))
    assert "a newer attempt" in log
    assert hub.writes == ["POST"]


@pytest.mark.slow
@pytest.mark.parametrize("conclusion", ["failure", "cancelled"])
@pytest.mark.parametrize(
    ("files", "said"),
    [
        (None, DOUBT),
        ({"triage.json": triage()}, DOUBT),
        ({"triage.json": triage(BREAK | {"known": {"link": None, "until": "2099-01-01"}})}, DOUBT),
        ({"report.md": "No test failed."}, "its report could not be read"),
        ({"triage.json": triage(version=2)}, "its report could not be read"),
        ({"triage.json": " " * (MOST_BYTES + 1)}, "its report could not be read"),
    ],
    ids=["missing", "green", "known", "without", "newer", "large"],
)
def test_a_run_that_did_not_pass_never_reads_as_green(
    hub, follow, start, upload, conclusion, files, said
):
    hub.say(f"<!-- whyred: run {start()} -->\nNo test failed.", BOT)
    run = start()
    if files:
        upload(run, files=files)
    follow(run, conclusion)
    (text,) = texts(hub)
    assert f"[The run](https://github.example/acme/shop/actions/runs/{run}) did not pass" in text
    assert said in text


def test_a_green_name_is_green_only_if_the_others_explain_the_failure(hub, follow, start, upload):
    follow(upload(start(), BREAK, name="a"))
    run = upload(upload(start(), name="a"), BREAK, name="b")
    follow(run, jobs={"test (a)": "success", "test (b)": "failure"})
    assert texts(hub)[0] == "`a`: No test failed."
    follow(run, jobs={"test (a)": "failure", "test (b)": "failure"})
    assert texts(hub)[0].endswith(DOUBT)


def test_a_green_run_turns_its_own_workflows_comments_green(hub, follow, start, upload):
    follow(upload(start(), BREAK, name="gone"))
    follow(upload(start(workflow_id=2), BREAK, name="other"))
    hub.say(hub.comments[0]["body"].replace("gone", "pasted"), "visitor")
    follow(start(), "success")
    gone, *rest = texts(hub)
    assert re.fullmatch(r"`gone`: \[The run\]\(\S+\) passed\.", gone)
    assert all("breaks 1 test" in each for each in rest)


@pytest.mark.parametrize("conclusion", ["success", "failure"])
def test_another_workflow_of_the_same_name_cannot_clear_a_red_comment(
    hub, follow, start, upload, conclusion
):
    follow(upload(start(), BREAK))
    log = follow(upload(start(workflow_id=2)), conclusion)
    assert "only the workflow that wrote it" in log
    assert "breaks 1 test" in texts(hub)[0]
    follow(upload(start()), "success")
    assert texts(hub) == ["No test failed."]


@pytest.mark.slow
def test_a_pull_request_gets_few_comments_however_many_names_it_sends(hub, follow, start, upload):
    follow(upload(start(), BREAK, name="first"))
    run = upload(start(), name="first", job="a")
    for number in range(MOST_UPLOADS):
        upload(run, BREAK, name=f"leg{number}")
    log = follow(run, reruns=Reruns.ALL)
    assert len(hub.comments) == MOST_COMMENTS
    assert f"more than {MOST_UPLOADS} reports" in log
    assert f"a pull request gets {MOST_COMMENTS} comments" in log
    assert texts(hub)[0].endswith(DOUBT)
    follow(upload(start(), BREAK, name="another"))
    assert len(hub.comments) == MOST_COMMENTS


ONE, TWO = {"test": "failure"}, {"test (a)": "failure", "test (b)": "failure"}
GAP = {"reason": "missing_tests", "failures": 0, "detail": "Some are missing."}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reports", "jobs", "is_rerun"),
    [
        ([triage(FLAKE)], ONE | {"lint": "success", "deploy": "skipped"}, True),
        ([triage(FLAKE)], {"Unit tests": "failure"}, True),
        ([triage(FLAKE)], {"ci / test (a)": "failure", "ci / test (b)": "cancelled"}, True),
        ([triage(FLAKE), triage(FLAKE)], TWO, True),
        ([triage(FLAKE), triage()], TWO, False),
        ([triage(FLAKE), triage(BREAK)], TWO, False),
        ([triage(FLAKE), "{"], ONE, False),
        ([triage(FLAKE, failure("unknown"))], ONE, False),
        ([triage(FLAKE, degraded=[GAP])], ONE, False),
        ([triage(FLAKE)], ONE | {"lint": "timed_out"}, False),
        ([triage(FLAKE), triage(FLAKE)], ONE | {"lint": "failure"}, False),
        ([triage(FLAKE)], {"test": "success", "lint": "failure"}, False),
        ([triage(FLAKE)], ONE | {f"job{n}": "success" for n in range(100)}, False),
        ([], ONE, False),
    ],
    ids=lambda value: "" if isinstance(value, list) else None,
)
def test_a_rerun_needs_a_flake_behind_every_failed_job(
    forks, follow, start, upload, reports, jobs, is_rerun
):
    run = start("push")
    for number, report in enumerate(reports):
        upload(run, name=str(number), files={"triage.json": report})
    follow(run, jobs=jobs, reruns=Reruns.ALL)
    assert forks.reruns == [run] * is_rerun


@pytest.mark.parametrize("source", [REPOSITORY, FORK], ids=["own", "fork"])
def test_a_forks_report_cannot_ask_for_a_rerun_where_only_our_own_are_rerun(
    forks, follow, start, upload, source
):
    forks.source = source
    run = upload(start(), FLAKE)
    follow(run, reruns=Reruns.OWN)
    assert forks.reruns == [run] * (source is REPOSITORY)


def test_only_the_failed_first_attempt_at_the_head_is_rerun(hub, forks, follow, start, upload):
    run = upload(start(), FLAKE)
    assert "did not fail" in follow(run, "cancelled", reruns=Reruns.ALL)
    assert "no job of the run" in follow(run, "action_required", reruns=Reruns.ALL)
    follow(run, reruns=Reruns.ALL, meanwhile=lambda: hub.runs[run].update(run_attempt=2))
    assert "rerun already" in follow(upload(run, FLAKE, attempt=2), reruns=Reruns.ALL)
    follow(upload(start(head_sha="0" * 40), FLAKE), reruns=Reruns.ALL)
    assert forks.reruns == []


def test_each_missing_permission_is_named_and_costs_only_its_part(
    hub, forks, follow, start, upload
):
    run = upload(start(), FLAKE)
    hub.read_only = True
    log = follow(run, reruns=Reruns.ALL)
    assert "no comment was written: the token lacks `pull-requests: write` (HTTP 403)" in log
    assert forks.reruns == [run]

    hub.read_only, forks.writes_actions = False, False
    assert "no job was rerun: the token lacks `actions: write`" in follow(run, reruns=Reruns.ALL)
    hub.say(f"<!-- whyred:green run {run} -->\nNo test failed.", BOT)

    hub.reads_actions = False
    assert "the token lacks `actions: read`" in follow(start(), "success")
    follow(start())
    red, green = texts(hub)
    assert red.startswith("### Likely not yours")
    assert green.endswith(DOUBT)


def test_another_event_gets_a_notice(hub, monkeypatch, capsys):
    for name, value in hub.job("push")[1].items():
        monkeypatch.setenv(name, value)
    relay(comments=True, reruns=Reruns.ALL)
    assert "it needs a `workflow_run` event" in capsys.readouterr().out
