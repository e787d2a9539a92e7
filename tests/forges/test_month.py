"""A month of one repository on each forge: real git, pytest and whyred, under a shifted clock."""

import json
import re
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from actions import Actions
from github_forks import RELAY, Forks
from gitlab_server import play_pipeline
from loopback import Response
from project import whyred
from toolchains import needs

FAKETIME = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
pytestmark = needs(FAKETIME or "libfaketime")

PAYMENT = """
    import os


    def test_pays():
        if trouble := os.environ["BANK"]:
            raise ConnectionResetError(trouble)
"""
HUNG_UP = "the bank hung up on us"


@dataclass
class Build:
    failed: bool
    report: str


class Forge:
    def __init__(self, server, scratch):
        self.server, self.scratch, self.day = server, scratch, 0

    def conditions(self, bank):
        clock = {"LD_PRELOAD": str(FAKETIME), "FAKETIME": f"+{self.day}d", "NO_FAKE_STAT": "1"}
        return clock | {"DONT_FAKE_MONOTONIC": "1", "BANK": bank, "WHYRED_NO_PROBE": "1"}


class GitHub(Forge):
    def __init__(self, hub, scratch):
        super().__init__(hub, scratch)
        self.actions, self.forks = Actions(scratch, hub), Forks(hub, scratch)
        self.overlapping, self.evict_cache = self.actions.overlapping, self.actions.evict

    @property
    def comments(self):
        return [each["body"] for each in self.server.comments]

    def build(self, branch, bank=""):
        checkout, variables = self.server.job(
            "push" if branch == "main" else "pull_request", depth=2
        )
        self.run = variables["GITHUB_RUN_ID"]
        played = self.actions.play(
            checkout,
            variables | self.conditions(bank),
            run=f"'{sys.executable}' -m pytest",
            fail_on="failed",
        )
        self.history = Path(played.outputs["out"]).with_name("history.json")
        return Build(played.failed, played.summary)

    def build_fork(self, bank):
        before = self.comments
        with self.forks.visiting():
            built = self.build("feature", bank)
        assert self.comments == before
        self.actions.play(*self.forks.completed(self.run, "failure"), RELAY)
        return built, self.comments[0]


class GitLab(Forge):
    @property
    def comments(self):
        return [each["body"] for each in self.server.notes]

    @contextmanager
    def overlapping(self):
        """The second pipeline starts before the first has stored anything."""
        self.server.script["GET"] = [Response({}, 404)] * 3
        yield

    def evict_cache(self):
        """The recipe keeps none."""

    def build(self, branch, bank="", *, fork=False):
        checkout, variables = self.server.job(branch, fork=fork)
        variables |= self.conditions(bank) | {"WHYRED_FAIL_ON": "failed"}
        if fork:
            del variables["GITLAB_TOKEN"]
        self.played = play_pipeline(checkout, variables)
        self.history = checkout.root / ".whyred/history.json"
        return Build(bool(self.played.status), self.played.report)

    def build_fork(self, bank):
        before = self.comments
        built = self.build("feature", bank, fork=True)
        assert self.comments == before
        return built, json.dumps(self.played.code_quality)


@pytest.fixture(params=[(GitHub, "hub"), (GitLab, "lab")], ids=["GitHub", "GitLab"])
def forge(request, tmp_path):
    kind, server = request.param
    return kind(request.getfixturevalue(server), tmp_path)


def test_a_month(forge, shop):
    def push(bank="", files=None):
        forge.day += 1
        shop.git("switch", "main")
        shop.commit(files=files)
        return forge.build("main", bank)

    def branch(files):
        shop.git("switch", "-C", "feature", "main")
        shop.commit(files=files)

    # A flake, whose first failure is in a run that overlaps another.
    with forge.overlapping():
        assert push(HUNG_UP, {"tests/test_payment.py": PAYMENT, "conftest.py": ""}).failed
        assert not push().failed
    assert [push(bank).failed for bank in (HUNG_UP, "")] == [True, False]
    assert sorted(json.loads(forge.history.read_bytes())["tests"].values()) == [
        "FPFP",
        *["PPPP"] * 2,
    ]

    # It meets a change that has nothing to do with it.
    branch({"README.md": "A shop.\n"})
    innocent = forge.build("feature", HUNG_UP)
    assert innocent.failed
    assert innocent.report.startswith("### Not yours: 1 failure comes and goes on main")
    (comment,) = forge.comments
    entry = re.search(r"(?s)```toml\n(.*?)```", comment)[1]

    # The entry that was offered counts, and only for that error.
    assert not push(HUNG_UP, {".whyred.toml": entry}).failed
    branch({"README.md": "A small shop.\n"})
    assert forge.build("feature", "the card was refused").failed
    assert not forge.build("feature", HUNG_UP).failed
    assert "known issue" in forge.comments[0]

    # After two quiet weeks, a fork breaks something else.
    forge.day += 14
    forge.evict_cache()
    branch({"shop/prices.py": "def discount(quantity):\n    return 0\n"})
    visiting, told = forge.build_fork(HUNG_UP)
    assert visiting.failed
    assert re.match(
        r"### This change (likely )?breaks 1 test.*\n1 is a known issue", visiting.report
    )
    assert "On main 🟩🟩🟩🟩🟩" in visiting.report
    assert "shop/prices.py" in told

    # The entry was offered on the fourth day, for thirty.
    branch({"README.md": "A good shop.\n"})
    forge.day = 35
    expired = forge.build("feature", HUNG_UP)
    assert expired.failed
    assert re.search(r"test_pays` in `.whyred.toml` expired on \d", expired.report)
    assert len(forge.comments) == 1

    health = whyred("history", "show", "--history", forge.history).stdout
    assert "test_pays" in health
    assert "test_bulk_order" not in health
