"""Real flakes under real runners, from the red report to the printed command."""

import os
import shlex
import sys
from pathlib import Path

import pytest
from hooking import PYTEST, bare
from project import quadrant, whyred

pytestmark = pytest.mark.slow
PYTHON = shlex.quote(sys.executable)

MAILER = """
    import asyncio


    class Mailer:
        def __init__(self):
            self.sent, self._tasks = [], []

        def send(self, letter):
            self._tasks.append(asyncio.ensure_future(self._deliver(letter)))

        async def _deliver(self, letter):
            await asyncio.sleep(0)
            self.sent.append(letter)

        async def flush(self):
            for _ in range(5):
                await asyncio.sleep(0)
"""
MAILER_TEST = """
    import asyncio
    import unittest

    from mailer import Mailer


    class Sending(unittest.IsolatedAsyncioTestCase):
        async def test_letter(self):
            mailer = Mailer()
            mailer.send("hello")
            {}
            self.assertEqual(mailer.sent, ["hello"])
"""


@pytest.fixture(autouse=True)
def _in_the_project(project, monkeypatch):
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def triaged(project, files, bad_luck, command=PYTEST):
    project.commit("Begin", files)
    project.git("switch", "-c", "topic")
    project.commit("Add a note", {"NOTES.md": "A note.\n"})
    bare(f"whyred provoke {bad_luck} -- {PYTEST} --junitxml=report.xml")
    return whyred("run", "report.xml", "--base", "main", "--offline", "--probe", command)


@pytest.mark.parametrize(
    ("waiting", "race", "owner"),
    [
        ("await mailer.flush()", "returns-early", "app_code"),
        ("await asyncio.sleep(0.1)", "waits-too-briefly", "test_code"),
    ],
)
def test_a_race_is_provoked_and_given_to_its_owner(project, waiting, race, owner):
    files = {"mailer.py": MAILER, "test_mailer.py": MAILER_TEST.format(waiting)}
    outcome = triaged(project, files, "--pause mailer.py:12=2s")
    failure = outcome.failure
    trigger = failure["proof"]["trigger"]
    assert (trigger["path"], trigger["line"], trigger["race"]) == ("mailer.py", 12, race)
    assert (quadrant(failure), failure["mine"]) == ((owner, "intermittent"), False)
    assert ("a rerun would hide a real bug" in outcome.report) is (owner == "app_code")
    assert "[] != ['hello']" in bare(failure["command"]).output


def test_a_test_that_passed_on_a_retry_gets_the_seed_of_its_first_attempt(project):
    test = """
        import random
        import unittest


        class Dice(unittest.TestCase):
            def test_roll(self):
                self.assertNotEqual(random.randint(1, 5000) % 25, 0)
    """
    project.commit("Begin", {"test_dice.py": test})
    Path("report.xml").write_text(
        '<testsuite name="pytest"><testcase classname="test_dice.Dice" name="test_roll">'
        '<flakyFailure message="AssertionError: 0 == 0"/></testcase></testsuite>'
    )
    failure = whyred("run", "report.xml", "--offline", "--probe", PYTEST).failure
    assert (failure["status"], failure["proof"]["trigger"]["kind"]) == ("flaky", "seed")
    assert "0 == 0" in bare(failure["command"]).output


def test_a_seed_may_give_other_values_than_the_report_has(project):
    test = """\
        import random


        def test_word():
            word = "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=6))
            assert len(word) == 6
            assert {word} == {word.replace("qu", "")}
    """
    project.commit("Begin", {"test_word.py": test})
    error = "assert {'Quokka'} == {'okka'}"
    Path("report.xml").write_text(
        '<testsuite name="pytest"><testcase classname="test_word" name="test_word">'
        f'<flakyFailure message="{error}"><stackTrace>E   {error}\n\n'
        f"test_word.py:7: AssertionError</stackTrace></flakyFailure></testcase></testsuite>"
    )
    proof = whyred("run", "report.xml", "--offline", "--probe", PYTEST).failure["proof"]
    assert proof["trigger"]["kind"] == "seed"
