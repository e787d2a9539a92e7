"""`whyred provoke` under real runners. Each project is healthy until it is disturbed."""

import shlex
import sys

import pytest
from hooking import PYTEST, bare
from project import whyred

pytestmark = pytest.mark.slow
PYTHON = shlex.quote(sys.executable)

COUNTER = """
    import asyncio


    class Counter:
        value = 0

        def add(self):
            before = self.value
            self.value = before + 1

        async def add_later(self, ready):
            before = self.value
            await ready()
            self.value = before + 1
"""
IN_A_POOL = """
    import sys
    import time
    import unittest
    from concurrent.futures import ThreadPoolExecutor
    from unittest import mock

    from counter import Counter


    class Adding(unittest.TestCase):
        @mock.patch.object(time, "sleep")
        def test_twice(self, _):
            assert sys.gettrace() is None
            counter = Counter()
            with ThreadPoolExecutor() as pool:
                pool.submit(counter.add)
                pool.submit(counter.add)
            self.assertEqual(counter.value, 2)
"""


def provoked(flags, command=PYTEST):
    return bare(f"{PYTHON} -m whyred.cli provoke {flags} -- {command}")


@pytest.fixture(autouse=True)
def _in_the_project(project, monkeypatch):
    monkeypatch.chdir(project.root)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.mark.parametrize(
    "command", [PYTEST, f"{PYTEST} -p xdist.plugin -n 1", f"{PYTHON} -m unittest"]
)
def test_a_pause_works_without_tracing_and_whatever_bytecode_is_cached(project, command):
    project.write({"counter.py": COUNTER, "test_counter.py": IN_A_POOL})
    assert bare(PYTEST).status == 0
    assert "1 != 2" in provoked("--pause counter.py:9=300ms", command).output
    assert not any(b"__whyred__" in each.read_bytes() for each in project.root.rglob("*.pyc"))


def test_a_task_is_delayed_only_where_it_was_suspended(project):
    tests = """
        import asyncio

        from counter import Counter


        def added(ready):
            async def both():
                first = asyncio.ensure_future(counter.add_later(ready))
                await asyncio.sleep(0.05)
                await asyncio.gather(first, counter.add_later(ready))

            counter = Counter()
            asyncio.run(both())
            return counter.value


        def test_suspended():
            assert added(lambda: asyncio.sleep(0)) == 2


        def test_never_suspended():
            async def ready():
                pass

            assert added(ready) == 2
    """
    project.write({"counter.py": COUNTER, "test_counter.py": tests})
    output = provoked("--pause counter.py:13=500ms").output
    assert "FAILED test_counter.py::test_suspended - assert 1 == 2" in output
    assert "1 failed, 1 passed" in output


def test_the_clock_the_zone_and_the_seed_are_set_for_each_test(project):
    tests = """
        import random
        import uuid
        from datetime import date, datetime

        import pytest

        drawn = set()


        @pytest.mark.parametrize("turn", range(2))
        def test_it(turn):
            years = [datetime.now().year, date.today().year, datetime.now().year]
            assert years == [2031, 2031, 2032]
            assert datetime.fromtimestamp(0).hour == 9
            drawn.add((random.random(), random.Random().random(), uuid.uuid4()))
            assert len(drawn) == 1
    """
    project.write({"test_it.py": tests})
    ran = provoked("--seed 3 --zone Asia/Tokyo --clock 2031-12-31T23:59:59.980")
    assert "2 passed" in ran.output


def test_a_generator_from_import_time_is_seeded_anew_unless_it_has_its_own_seed(project):
    tests = """
        import random

        import pytest

        unseeded, seeded, drawn = random.Random(), random.Random(), set()
        seeded.seed(7)
        twin = random.Random(7)


        @pytest.mark.parametrize("turn", range(2))
        def test_it(turn):
            drawn.add(unseeded.random())
            assert (len(drawn), seeded.random()) == (1, twin.random())
    """
    project.write({"test_it.py": tests})
    assert "2 passed" in provoked("--seed 3").output


def test_a_process_that_the_test_starts_is_paused_too(project):
    tests = """
        import subprocess
        import sys


        def test_it():
            script = "import time, counter; t = time.time(); counter.Counter().add(); print(time.time() - t)"
            assert float(subprocess.check_output([sys.executable, "-c", script])) >= 0.3
    """
    project.write({"counter.py": COUNTER, "test_it.py": tests})
    assert "1 passed" in provoked("--pause counter.py:9=300ms").output


def test_the_first_test_can_be_held_with_its_file_while_the_second_runs(project):
    tests = """
        import os


        def test_first():
            os.mkdir("lock")
            os.rmdir("lock")


        def test_second():
            os.mkdir("lock")
            os.rmdir("lock")
    """
    project.write({"test_it.py": tests})
    output = provoked("--overlap test_it.py:6,first", f"{PYTEST} -p xdist.plugin -n 2").output
    assert "FAILED test_it.py::test_second - FileExistsError" in output
    assert not (project.root / "lock").exists()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--pause", "counter.py:9"], "is not FILE:LINE"),
        (["--pause", "gone.py:9=50ms"], "there is no `gone.py`"),
        (["--clock", "midnight"], "--clock"),
    ],
)
def test_a_wrong_trigger_is_refused(flags, said):
    outcome = whyred("provoke", *flags, "--", "true")
    assert outcome.status == 2
    assert said in outcome.stderr
