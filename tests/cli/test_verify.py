"""`whyred verify` on real projects, from the red run to the fix."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from hooking import bare
from project import vitest, whyred

PRICES = "def total(prices):\n    return sum(prices)\n"
TEST = """
    import pytest
    from prices import total


    def test_total():
        assert total([1, 2]) == 3
"""
WORKER = """
    import threading


    class Writer:
        def __init__(self):
            self.lines = []

        def write(self, line):
            self._thread = threading.Thread(target=self._append, args=[line])
            self._thread.start()

        def _append(self, line):
            self.lines.append(line)

        def flush(self):
            self._thread.join(0.02)
"""
WORKER_TEST = """
    import time

    from writer import Writer


    def test_line():
        writer = Writer()
        writer.write("a")
        writer.flush()
        assert writer.lines == ["a"]
"""
PYTEST = "pytest -p no:cacheprovider"


@pytest.fixture(autouse=True)
def _in_the_project(project, monkeypatch):
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


def verify(*options, command=PYTEST):
    return whyred("verify", *options, "--", command)


def files_in(folder):
    return {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def break_the_total(project, **more):
    project.commit("Begin", {"prices.py": PRICES, "test_prices.py": TEST, **more})
    project.git("switch", "-c", "topic")
    project.edit("prices.py", "sum(prices)", "sum(prices) + 1")
    project.commit("Add a fee")


def test_without_a_readable_last_run_it_exits_with_2():
    assert verify().status == 2
    whyred("run", vitest(adds="Error: no"))
    Path(".whyred/bundles.jsonl").write_text("{")
    result = verify()
    assert (result.status, "there is no last run in .whyred" in result.stderr) == (2, True)


def test_a_green_run_has_nothing_to_fix_but_an_unreadable_one_is_not_green():
    whyred("run", vitest(adds=None))
    assert verify().status == 0
    whyred("run", "missing.xml")
    assert verify().status == 1


@pytest.mark.slow
def test_the_prompts_command_passes_only_after_a_real_fix_and_changes_nothing(project):
    break_the_total(project)
    (fix,) = whyred("test", "--no-probe", "--offline", "--", *PYTEST.split()).pack["fixes"]
    command = shlex.split(fix["agent_prompt"].splitlines()[-2])
    assert command == ["whyred", "verify", "--", *PYTEST.split()]
    before = files_in(project.root)
    unfixed = whyred(*command[1:])
    assert (unfixed.status, "Still fails" in unfixed.stdout) == (1, True)
    assert files_in(project.root) == before

    project.edit("prices.py", " + 1", "")
    assert whyred(*command[1:]).stdout.startswith("1 of 1 failure is fixed.")
    for old, new, why in [
        ("def test", "@pytest.mark.skip\ndef test", "skipped"),
        ("def test", "@pytest.mark.xfail\ndef test", "expected failure"),
        ("def test", "def check", "deleted, renamed or deselected"),
    ]:
        project.edit("test_prices.py", old, new)
        silenced = verify()
        assert (silenced.status, why in silenced.stdout) == (1, True)
        project.git("checkout", "test_prices.py")


@pytest.mark.slow
def test_a_failure_that_was_not_probed_must_pass_among_all_tests_in_an_edited_tree(project):
    polluter = "import prices\n\ndef test_a():\n    prices.sum = lambda _: 0\n"
    project.commit("Begin", {"prices.py": PRICES, "test_prices.py": TEST, "test_a.py": polluter})
    whyred("test", "--no-probe", "--offline", "--", PYTEST)
    assert "Still fails" in verify().stdout
    project.edit("test_a.py", "prices.sum = ", "_ = ")
    assert verify().status == 0


@pytest.mark.slow
def test_a_race_is_kept_in_the_history_and_verified_in_another_clone(project, monkeypatch):
    project.commit("Begin", {"writer.py": WORKER, "test_writer.py": WORKER_TEST})
    bare(f"whyred provoke --pause writer.py:13=200ms -- {PYTEST} --junitxml=report.xml")
    triage = ["run", "report.xml", "--offline", "--write-history", "--probe", PYTEST]
    assert whyred(*triage).failure["proof"]["trigger"]["line"] == 13
    assert "fails on demand with a 50 ms pause at writer.py:13" in whyred("history", "show").stdout

    project.edit("writer.py", "import threading\n", '"""Writes lines."""\n\nimport threading\n')
    project.commit("Describe the writer")
    again = whyred(*triage)
    assert again.failure["proof"]["trigger"]["line"] == 15
    trace = (again.out / "trace.jsonl").read_text()
    assert "does the stored trigger still work?" in trace
    assert "does a pause provoke it?" not in trace

    project.git("clone", ".", "../clone")
    shutil.move(".whyred", "../downloaded")
    project.root = project.root.with_name("clone")
    monkeypatch.chdir(project.root)
    project.edit("writer.py", "import threading\n", "import os\nimport threading\n")
    unfixed = verify("--out", "../downloaded")
    assert (unfixed.status, "--pause writer.py:16=50ms" in unfixed.stdout) == (1, True)

    project.edit("test_writer.py", "    assert", "    time.sleep(0.3)\n    assert")
    hidden = verify("--out", "../downloaded")
    assert (hidden.status, "Only hidden by a longer sleep" in hidden.stdout) == (1, True)

    project.git("checkout", "test_writer.py")
    project.edit("writer.py", "join(0.02)", "join(5)")
    project.commit("Wait for the line")
    mended = verify("--out", "../downloaded")
    assert mended.status == 0, mended.stdout


@pytest.mark.slow
def test_a_finding_is_fixed_when_its_check_no_longer_gives_it(project):
    project.commit("Begin", {"old.py": "import os\n"})
    project.git("switch", "-c", "topic")
    project.commit("Add prices", {"prices.py": f"import sys\n\n\n{PRICES}"})
    check = "ruff check --no-cache --select F ."
    assert len(whyred("test", "--offline", "--", check).failures) == 2
    project.edit("prices.py", "import sys", "# Prices.\nimport sys")
    assert verify(command=check).status == 1
    project.edit("prices.py", "import sys", "def (")
    assert "did not run to its end" in verify(command=check).stdout

    project.edit("prices.py", "def (", "")
    mended = verify(command=check)
    assert (mended.status, "not this change's, so it does not count" in mended.stdout) == (0, True)
    assert verify("--all", command=check).status == 1
    assert "no longer runs it" in verify(command=f"{check} || true").stdout


@pytest.mark.slow
def test_without_a_sandbox_it_runs_the_users_command_and_none_from_the_outputs(
    project, monkeypatch, tmp_path
):
    break_the_total(project)
    whyred("test", "--no-probe", "--offline", "--", PYTEST)
    monkeypatch.setattr("whyred.cli.verify.why_unconfined", lambda: "this is another system")
    bundles, mark = Path(".whyred/bundles.jsonl"), tmp_path / "mark"
    stored = json.loads(bundles.read_text())
    stored["bundle"]["findings"] = {"proof": {}, "setup": {"build": f"touch {mark}"}}
    bundles.write_text(json.dumps(stored))
    project.edit("prices.py", " + 1", "")
    refused = verify()
    assert (refused.status, "pass it as `--probe-setup`" in refused.stdout) == (1, True)
    assert verify("--probe-setup", "true", command=f"{PYTEST} && touch {mark}").status == 0
    assert not mark.exists()
