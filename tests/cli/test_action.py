"""The action's own steps, with real git and real pytest, against a stand-in for GitHub."""

import sys

import pytest
from actions import Actions


@pytest.fixture
def actions(tmp_path):
    return Actions(tmp_path)


@pytest.fixture
def build(hub, actions):
    def build(event, again=None, **inputs):
        checkout, variables = hub.job(event, again=again)
        played = actions.play(checkout, variables, reports=checkout.pytest(), **inputs)
        played.variables = variables
        return played

    return build


def test_the_life_of_a_repository(hub, shop, actions, build):
    for _ in range(2):
        green = build("push")
    assert (green.failed, green.outputs["passed"], hub.requests) == (False, "2", [])
    assert [key.split("-")[1] for _, key, _ in actions.caches] == ["history"] * 2

    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")
    red = build("pull_request")
    (comment,) = hub.comments
    assert (red.failed, red.outputs["new"], red.outputs["rerun-helps"]) == (False, "1", "false")
    assert "### This change likely breaks 1 test. A rerun won't fix it." in comment["body"]
    assert (
        f"/acme/shop/blob/{red.variables['GITHUB_SHA']}/shop/prices.py#L2), a changed line"
        in comment["body"]
    )
    assert "On main 🟩🟩 " in red.summary
    assert "::error file=shop/prices.py,line=2," in red.log
    assert all({"report.md", "triage.json"} <= set(files) for files in actions.artifacts.values())

    rerun = build("pull_request", again=red.variables)
    assert "failed again in 1 rerun" in rerun.summary

    shop.edit("shop/cart.py", '"Checkout"', "None.title()")
    shop.commit("Capitalise the label")
    build("pull_request")
    assert "breaks 2 tests, from 2 causes" in comment["body"]
    build("pull_request", again=rerun.variables)
    assert "breaks 2 tests, from 2 causes" in comment["body"]

    hub.read_only = True
    shop.commit("Come from a fork")
    fork = build("pull_request")
    assert not fork.failed
    assert "::notice title=whyred::no comment was written" in fork.log
    assert "breaks 2 tests" in fork.summary

    hub.read_only = False
    shop.git("checkout", "main", "--", "shop")
    shop.commit("Undo both")
    build("pull_request")
    assert hub.comments == [comment]
    assert comment["body"].split("\n")[1:] == ["No test failed."]
    assert sum("history" in key for _, key, _ in actions.caches) == 2


def test_a_red_main_is_saved_even_when_the_gate_fails_the_step(shop, actions, build):
    shop.git("switch", "main")
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit()
    assert build("push", fail_on="new").failed
    shop.git("switch", "feature")
    shop.commit(files={"README.md": "A shop.\n"})
    innocent = build("pull_request", fail_on="new")
    assert not innocent.failed
    assert innocent.summary.startswith("### Not yours: 1 failure already fails on main, since")


def test_a_malformed_report_fails_the_step(hub, actions):
    checkout, variables = hub.job("push")
    checkout.write({"my reports/cut.xml": "<testsuite><testc"})
    played = actions.play(
        checkout, variables, reports=f"{checkout.pytest()}\n\n  my reports/*.xml\n"
    )
    assert (played.failed, played.outputs["passed"]) == (True, "2")
    assert "cut.xml" in played.log


def test_a_failed_install_does_not_fail_the_job(hub, actions, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", "")
    played = actions.play(*hub.job("push"), installed=False, reports="report.xml")
    assert not played.failed
    assert "::warning title=whyred::whyred did not run" in played.log


def test_the_step_that_runs_the_tests_has_no_token_and_another_comments(hub, shop, actions):
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")
    checkout, variables = hub.job("pull_request", depth=2)
    played = actions.play(checkout, variables, run=f"env\n{sys.executable} -m pytest")
    assert (played.failed, played.outputs["failed"]) == (True, "1")
    assert "GITHUB_SHA=" in played.log
    assert variables["GITHUB_TOKEN"] not in played.log
    assert "It passes with this hunk undone." in hub.comments[0]["body"]
