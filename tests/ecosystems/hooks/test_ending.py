"""An experiment ends when its runner has reported, so that no later step of the command runs."""

import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from project import ROOT
from toolchains import needs

from whyred.ecosystems.hooking import Hooks
from whyred.schemas import run

pytestmark = pytest.mark.slow


INSTALLED = ROOT / "tests/runners"
PYTEST = f"{shlex.quote(sys.executable)} -m pytest"


def failed(file, *names, runner="pytest", scope=""):
    return run.TestResult(file, file, names, run.Status.FAILED, runner, scope=scope)


@pytest.fixture
def experiment(project, tmp_path, monkeypatch):
    """Runs a command and then a step that publishes, and gives the status in the mark, if any."""
    monkeypatch.setenv("PATH", str(INSTALLED / "tools/bin"), prepend=os.pathsep)
    (tmp_path / "work").mkdir()
    hooks = Hooks(tmp_path / "work", project.root, os.environ)

    def run_it(command, subjects, runs_all=False):
        variables = hooks.plan(
            tmp_path / "checkout",
            project.root,
            [] if runs_all else subjects,
            run.Launch(),
            collects_all=False,
            watches=False,
            subjects=subjects,
        )
        variables["WHYRED_HOOK_END"] = str(hooks.end_mark)
        process = subprocess.Popen(
            f"{command}; touch published", shell=True, env=variables, start_new_session=True
        )
        while process.poll() is None and not hooks.end_mark.exists():
            time.sleep(0.02)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        assert (project.root / "published").exists() != hooks.end_mark.exists()
        (project.root / "published").unlink(missing_ok=True)
        return int(hooks.end_mark.read_text()) if hooks.end_mark.exists() else None

    return run_it


def test_each_test_ends_the_command_at_its_own_step_even_in_a_version_that_lacks_it(
    project, experiment
):
    project.write({"a/test_a.py": "def test_a(): pass", "b/test_b.py": "def test_b(): assert 0"})
    command = f"{PYTEST} a --junitxml=a.xml; touch between; {PYTEST} b"
    first, second = failed("a/test_a.py", "test_a"), failed("b/test_b.py", "test_b")
    assert experiment(command, [first]) == 0
    assert not (project.root / "between").exists()
    assert not (project.root / "a.xml").exists()
    assert experiment(command, [first, second], runs_all=True) == 1
    project.write({"b/test_b.py": ""})
    assert experiment(command, [second]) == 0
    assert experiment(command, [failed("c/test_c.py", "test_c")]) is None


@pytest.mark.parametrize(("file", "status"), [("test_a.py", 2), ("conftest.py", 4)])
def test_an_error_of_the_file_or_of_the_run_ends_it(project, experiment, file, status):
    project.write({"test_a.py": "def test_a(): pass"} | {file: "import absent"})
    assert experiment(PYTEST, [failed("test_a.py", "test_a")]) == status


def test_a_failure_of_the_whole_run_ends_at_the_runner_that_failed(project, experiment):
    project.write({"test_a.py": "def test_a(): assert 0"})
    assert experiment(PYTEST, [failed("")], runs_all=True) == 1
    project.write({"test_a.py": "def test_a(): pass"})
    assert experiment(PYTEST, [failed("")], runs_all=True) == 0


@needs(INSTALLED / "node_modules")
@pytest.mark.parametrize(
    ("command", "header"),
    [
        ("jest", ""),
        ("vitest run", "import { test, expect } from 'vitest';"),
        ("playwright test", "import { test, expect } from '@playwright/test';"),
    ],
)
def test_a_javascript_runner_ends_it(project, experiment, command, header):
    (project.root / "node_modules").symlink_to(INSTALLED / "node_modules")
    test = "test('adds', () => expect(1).toBe(2));"
    project.write({"package.json": "{}", "a.test.js": header + test})
    subject = failed("a.test.js", "adds", runner=command.split()[0])
    assert experiment(f"node_modules/.bin/{command}", [subject]) == 1


@needs(INSTALLED / "tools")
def test_go_ends_it(project, experiment):
    source = 'package shop\nimport "testing"\nfunc TestA(t *testing.T) { t.Fail() }\n'
    project.write({"go.mod": "module shop\n", "a_test.go": source})
    assert experiment("go test", [failed("a_test.go", "TestA", runner="go", scope="shop")]) == 1
