import json
import os
import re
import shutil
from pathlib import Path

import pytest
from github_server import BOT, TOKEN
from loopback import Response
from project import ROOT, vitest, whyred

HISTORY = Path(".whyred/history.json")


@pytest.fixture
def enter(hub, shop, monkeypatch):
    """Start a job on a pull request that breaks one line."""
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")

    def enter(event="pull_request", **options):
        checkout, variables = hub.job(event, **options)
        monkeypatch.chdir(checkout.root)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        checkout.variables = variables
        return checkout

    return enter


def comment(*options, error="Error: no"):
    result = whyred("run", vitest(adds=error), "--comment", *options)
    assert result.status == 0
    assert TOKEN not in result.everything
    return result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("event", "depth", "asks"),
    [("pull_request", 1, True), ("pull_request", 2, False), ("merge_group", 2, False)],
)
def test_the_change_is_found_and_numbered_as_it_was_tested(hub, shop, enter, event, depth, asks):
    shop.git("switch", "main")
    shop.edit("shop/prices.py", "    return 0\n", "    return 0\n" + "\n" * 9)
    shop.edit("shop/prices.py", "def discount", "# Prices.\n\n\ndef discount")
    shop.commit()
    result = whyred("run", enter(event, depth=depth).pytest())
    assert result.failure["suspects"][0] == {"path": "shop/prices.py", "line": 5}
    assert (bool(hub.requests), HISTORY.exists()) == (asks, False)


def test_where_github_gives_no_diff_the_remedy_is_named(hub, enter):
    hub.script["GET"] = [Response({"message": "too large"}, 406)]
    enter()
    assert "fetch-depth: 2" in whyred("run", vitest(adds="Error: no")).degraded["no_diff"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("event", "writes"),
    [("push", True), ("schedule", True), ("workflow_run", False), ("pull_request_target", False)],
)
def test_only_the_default_branchs_own_code_writes_history(enter, event, writes):
    enter(event)
    whyred("run", vitest(adds=None))
    assert HISTORY.exists() == writes


def test_the_default_branch_can_be_told_to_write_no_history(enter):
    enter("push")
    assert whyred("run", vitest(adds=None), "--no-write-history").status == 0
    assert not HISTORY.exists()


def test_shards_of_one_ci_run_add_up_and_a_second_attempt_is_its_own_run(enter, monkeypatch):
    enter("push")
    whyred("run", vitest(a="Error: no"))
    whyred("run", vitest(b=None))
    monkeypatch.setenv("GITHUB_RUN_ATTEMPT", "2")
    assert whyred("run", vitest(a="Error: no")).failure["origin"] != "already_failing"
    assert list(json.loads(HISTORY.read_bytes())["tests"].values()) == ["FF", "P-"]


@pytest.mark.slow
def test_gitlab_gives_the_base_the_links_and_the_default_branch(shop, monkeypatch):
    shop.git("branch", "-m", "main", "trunk")
    base = shop.git("rev-parse", "HEAD")
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit()
    head = shop.commit()
    common = {
        "GITLAB_CI": "true",
        "CI_PIPELINE_ID": "5",
        "CI_COMMIT_SHA": head,
        "CI_DEFAULT_BRANCH": "trunk",
        "CI_PROJECT_URL": "https://gitlab.example/a/shop",
    }
    for name, value in (
        common | {"CI_MERGE_REQUEST_IID": "3", "CI_MERGE_REQUEST_DIFF_BASE_SHA": base}
    ).items():
        monkeypatch.setenv(name, value)
    assert (
        f"https://gitlab.example/a/shop/-/blob/{head}/shop/prices.py#L2), a changed"
        in whyred("run", shop.pytest()).report
    )
    assert not HISTORY.exists()
    monkeypatch.delenv("CI_MERGE_REQUEST_IID")
    monkeypatch.setenv("CI_COMMIT_BRANCH", "trunk")
    whyred("run", "report.xml")
    assert HISTORY.exists()


@pytest.mark.slow
@pytest.mark.parametrize("author", [None, "release-bot"])
def test_the_comment_is_found_by_marker_and_author_across_pages(hub, enter, author):
    hub.author = author
    enter()
    comment()
    ours = hub.comments.pop()["body"]
    for _ in range(7):
        hub.say(ours, "someone")
    hub.say(ours, author or BOT)
    comment(error="Error: another")
    assert ["another" in each["body"] for each in hub.comments] == [False] * 7 + [True]


@pytest.mark.slow
def test_each_name_has_its_own_comment(hub, enter):
    enter()
    for name in ("py", "py 3 -->", "", "py"):
        comment("--name", name)
    assert hub.writes == ["POST"] * 3


@pytest.mark.slow
@pytest.mark.parametrize("result", [None, {"status": "passed", "failureMessages": ["Error: no"]}])
def test_a_run_with_no_failed_test_posts_nothing(hub, enter, result):
    enter()
    comment(error=result)
    assert hub.writes == []


def test_a_post_whose_answer_is_lost_is_not_repeated(hub, enter):
    enter(depth=2)
    hub.script["POST"] = [Response(drop=True)]
    comment()
    assert len(hub.comments) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "requests", "notice"),
    [
        (Response({}, 502), 3, "HTTP 502"),
        (Response({}, 429, {"retry-after": "0"}), 3, "rate limit"),
        (
            Response({}, 403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "9999999999"}),
            1,
            "rate limit",
        ),
        (Response({"message": "a secondary rate limit"}, 403), 1, "rate limit"),
        (Response({}, 403), 1, "pull-requests: write"),
        (Response("<html>"), 1, "could not be read"),
    ],
)
def test_trouble_at_github_is_a_notice(hub, enter, trouble, requests, notice):
    enter(depth=2)
    hub.script["GET"] = [trouble] * 9
    assert notice in comment().stderr
    assert len(hub.requests) == requests


def test_annotations_keep_to_githubs_limits_and_carry_no_command(enter):
    enter(depth=2)
    hostile = "100%\n::add-mask::x ##[error]y"
    result = whyred(
        "run",
        vitest(
            file="a,b:c.test.js",
            **{
                f"{hostile}{n}": f"Error: {hostile}\n    at f{n} (a,b:c.test.js:{n}:1)"
                for n in range(1, 30)
            },
        ),
        "--diff",
        os.devnull,
    )
    commands = re.findall(r"^\s*::.*", result.stdout, re.MULTILINE)
    assert len(commands) == 10
    assert all(
        each.startswith("::error file=a%2Cb%3Ac.test.js,line=") and "100%25" in each
        for each in commands
    )
    assert "##[" not in result.stdout


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("new", 1),
        ("product-race,flaky", 1),
        ("product_race", 1),
        ("broken-setup", 0),
        ("flaky", 0),
        ("sometimes", 2),
    ],
)
def test_the_gate_exits_1_for_what_the_team_chose(gate, status):
    sample = ROOT / "cli/sample"
    shutil.copytree(sample / "shop", ".", dirs_exist_ok=True)
    whyred("history", "add", *sorted(sample.glob("main-*")))
    assert (
        whyred(
            "run", sample / "report.xml", "--diff", sample / "change.diff", "--fail-on", gate
        ).status
        == status
    )
