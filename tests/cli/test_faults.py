"""Trouble on the machine ends in a report or in one line, never in a traceback or a failed step."""

import json
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from project import SHOP, Project, process, vitest, whyred

pytestmark = pytest.mark.slow


HISTORY = Path(".whyred/history.json")
BROKEN_LINE = {"path": "shop/prices.py", "line": 2}
KILL = """
    import itertools, os, sys
    lines = itertools.count(1)
    def trace(frame, event, _):
        if frame.f_code.co_name == "write_atomically":
            if event == "line" and next(lines) == {}:
                os.kill(os.getpid(), 9)
            return trace
    sys.settrace(trace)
"""


@pytest.fixture
def report(shop):
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")
    return shop.pytest()


def runs():
    return len(json.loads(HISTORY.read_bytes())["runs"])


def test_a_history_write_killed_at_any_line_leaves_the_old_file_or_the_new():
    whyred("history", "add", vitest("first.json", adds=None))
    second, seen = vitest(adds="Error: no"), set()
    for line in count(1):
        if process("history", "add", second, prelude=KILL.format(line)).status == 0:
            break
        seen.add(runs())
    assert seen == {1, 2}


@pytest.mark.parametrize("line", range(5, 150, 23))
def test_a_killed_batch_leaves_whole_files_and_resumes(openrouter, line):
    reports = [vitest("a.json", adds="Error: one thing"), vitest("b.json", adds="Error: another")]
    assert process("batch", *reports, prelude=KILL.format(line)).status == -9
    for file in filter(Path.is_file, Path(".whyred").rglob("[!.]*.json*")):
        for document in (
            file.read_text().splitlines() if file.suffix == ".jsonl" else [file.read_text()]
        ):
            json.loads(document)
    recorded = len(list(Path(".whyred/answers").glob("[!.]*")))
    summary = json.loads((whyred("batch", *reports).out / "summary.json").read_bytes())
    assert (summary["unfinished"], summary["usage"]["calls"]) == (0, 6 - recorded)


def test_writers_at_once_lose_no_run():
    reports = [[vitest(f"{writer}-{n}.json", adds=None) for n in range(10)] for writer in "abc"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda own: process("history", "add", *own), reports))
    assert runs() == 30


def test_a_full_disk_keeps_the_history_and_prints_the_verdict(report):
    whyred("history", "add", vitest("report0.json", adds=None))
    result = process("run", report, "--write-history", FSIZE=100)
    assert (result.status, runs()) == (0, 1)
    assert "Likely yours" in result.stdout
    assert "outputs could not be written" in result.stderr
    assert "history was not written" in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_log_still_leaves_the_report(report):
    with Path("/dev/full").open("w") as full:
        result = process("run", report, stdout=full, env={"PYTHONUNBUFFERED": ""})
    assert result.status == 0
    assert "Likely yours" in result.report


@pytest.mark.parametrize("command", ["run", "batch"])
def test_an_unwritable_output_folder_is_one_line(report, command):
    result = whyred(command, report, "--out", f"{report}/out")
    assert result.status == 0
    assert "could not be written to report.xml/out" in result.stderr
    assert re.search("regression|Likely yours", result.stdout)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a repository away")
def test_a_repository_of_another_user_is_read(shop, report):
    for path in (shop.root, *shop.root.rglob("*")):
        os.chown(path, 4242, 4242)
    assert whyred("run", report).failure["suspects"][0] == BROKEN_LINE


def test_a_repository_that_git_distrusts_is_read(report, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    result = whyred("run", report)
    assert "no_diff" not in result.degraded
    assert result.failure["suspects"][0] == BROKEN_LINE


def test_a_submodule_is_triaged_from_inside_and_from_outside(shop, report, tmp_path, monkeypatch):
    outer = Project(tmp_path / "outer")
    outer.commit()
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", str(shop.root), "vendor")
    outer.commit()
    shutil.copy(report, outer.root)
    monkeypatch.chdir(outer.root)
    assert whyred("run", report).failure["verdict"]
    inside = whyred("run", report, "--repo", "vendor", "--base", "HEAD~1")
    assert inside.failure["suspects"][0] == BROKEN_LINE


@pytest.mark.parametrize("inside", [True, False])
def test_a_package_of_a_monorepo_is_told_from_its_twin(project, monkeypatch, inside):
    project.commit(
        files={f"packages/{name}/{path}": text for name in "ab" for path, text in SHOP.items()}
    )
    project.edit("packages/b/shop/prices.py", ">=", ">")
    monkeypatch.setattr(project, "root", project.root / "packages/b")
    report = project.root / project.pytest()
    if inside:
        monkeypatch.chdir(project.root)
    result = whyred("run", report, *([] if inside else ["--repo", "packages/b"]))
    assert result.failure["suspects"][0] == {"path": "packages/b/shop/prices.py", "line": 2}
    assert result.failure["command"].startswith("cd packages/b && pytest tests/")


def test_an_ascii_locale_gives_the_same_report(shop):
    shop.git("mv", "shop/prices.py", "shop/größen.py")
    shop.edit("shop/cart.py", ".prices", ".größen")
    shop.commit()
    shop.edit("shop/größen.py", ">=", ">")
    shop.commit("Tidy the sizes, s'il vous plaît")
    arguments = ("run", shop.pytest(), "--base", "HEAD~1")
    expected = whyred(*arguments).report
    result = process(*arguments, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert "shop/größen.py:2" in expected
    assert (result.status, result.stderr, result.report) == (0, "", expected)


def test_our_own_last_report_is_no_evidence(report):
    first, second = (whyred("run", report, "--out", "docs") for _ in range(2))
    assert first.stdout == second.stdout
    assert "report.md" not in Path("docs/bundles.jsonl").read_text()


@pytest.mark.parametrize("text", [r"\udcff", r"\ud83d", r"\ud83d\ude00"])
def test_a_surrogate_in_a_tests_source_and_error_costs_no_triage(project, text):
    project.commit(files={"test_a.py": f'def test_reads():\n    raise ValueError("bad {text}")\n'})
    command = (sys.executable, "-m", "pytest", "-p", "no:cacheprovider")
    result = whyred("test", "--no-probe", "--", *command)
    assert (result.status, result.failure["title"]) == (1, "test_reads")
    assert result.failure["message"].startswith("ValueError: bad")
