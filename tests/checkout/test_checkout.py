import os
import subprocess
import sys
from pathlib import Path

import pytest
from project import vitest, whyred

from whyred.checkout.git import Git
from whyred.checkout.paths import PathMap

BROKEN = {"path": "shop/prices.py", "line": 2}


def snapshot(root):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns)
        for path in root.rglob("*")
        if path.is_file()
    }


@pytest.fixture
def broken(shop):
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit()
    shop.pytest()
    return shop


@pytest.mark.slow
def test_a_run_changes_nothing_and_runs_no_program_of_the_repository(broken, tmp_path):
    broken.write({".gitattributes": "*.py diff=x filter=x\n"})
    for setting in ("diff.external", "diff.x.textconv", "filter.x.clean", "core.fsmonitor"):
        broken.git("config", setting, "touch ran; cat")
    os.utime("shop/cart.py", (0, 0))  # A stale index tempts git to rewrite it.
    before = snapshot(broken.root)
    result = whyred("run", "report.xml", "--out", tmp_path / "out")
    assert "shop/prices.py:2" in result.stdout
    assert snapshot(broken.root) == before


@pytest.mark.slow
def test_the_facade_refuses_whatever_could_write(broken):
    git = Git(broken.root)
    for verb in ("commit", "checkout", "fetch", "diff", "status", "config", "gc"):
        with pytest.raises(PermissionError):
            git._read(verb)
    with pytest.raises(PermissionError):
        git.diff("--output=written")
    assert "no_diff" in whyred("run", "report.xml", "--base=--output=written").degraded
    assert not Path("written").exists()


@pytest.mark.slow
def test_a_change_cannot_hide_itself_as_binary(broken):
    broken.commit(files={".gitattributes": "*.py -diff\n"})
    assert whyred("run", "report.xml").failure["suspects"][0] == BROKEN


@pytest.mark.slow
def test_an_unknown_base_names_the_remedy(broken):
    assert "--base" in whyred("run", "report.xml", "--base", "nowhere").degraded["no_diff"]


@pytest.mark.slow
def test_a_shallow_clone_names_the_remedy(broken, tmp_path):
    broken.git("clone", "--depth=1", f"file://{broken.root}", str(tmp_path / "clone"))
    assert (
        "fetch-depth: 2"
        in whyred("run", "report.xml", "--repo", tmp_path / "clone").degraded["no_diff"]
    )


def test_no_repository_names_the_remedy():
    assert "--diff" in whyred("run", vitest(adds="Error: no")).degraded["no_diff"]


@pytest.mark.slow
def test_without_git_a_run_still_reports(broken):
    command = [sys.executable, "-c", "from whyred.cli.main import app; app()", "run", "report.xml"]
    done = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert "git is not installed" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_diff_file_stands_in_for_git(broken, encoding, newline):
    Path("change.diff").write_text(broken.git("diff", "main") + "\n", encoding, newline=newline)
    result = whyred("run", "report.xml", "--diff", "change.diff", "--base", "nowhere")
    assert result.failure["suspects"][0] == BROKEN


@pytest.mark.parametrize(
    "text",
    [
        "not a diff",
        "diff --git a/x b/x\r--- a/x\r+++ b/x\r@@ -1 +1 @@\r-a\r+b\r",
        "--- a/x\n+++ b/x\n@@ -1,5 +1,5 @@\n-a\n",
    ],
)
def test_a_broken_diff_file_degrades(text):
    Path("change.diff").write_text(text)
    assert (
        "git diff"
        in whyred("run", vitest(adds="Error: no"), "--diff", "change.diff").degraded["no_diff"]
    )


def test_an_odd_file_name_is_read_from_the_diff(project):
    name = 'src/caf\u00e9 "x".js'
    project.commit(files={name: "export function f() {\n  return 1\n}\n"})
    project.edit(name, "1", "x.y")
    result = whyred(
        "run", vitest(adds=f"ReferenceError: x is not defined\n    at f (/ci/{name}:2:3)")
    )
    assert result.failure["suspects"][0] == {"path": name, "line": 2}
    assert "a changed line" in result.report


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", ["../outside.js", "{outside}", "link.js", ".env", "deploy/id_rsa", "to-env.js"]
)
def test_a_report_reaches_no_file_outside_and_none_that_is_sensitive(project, tmp_path, path):
    project.commit()
    (tmp_path / "outside.js").write_text("confidential()\n")
    Path("link.js").symlink_to(tmp_path / "outside.js")
    Path("to-env.js").symlink_to(".env")
    project.commit(files={".env": "confidential\n", "deploy/id_rsa": "confidential\n"})
    path = path.format(outside=tmp_path / "outside.js")
    result = whyred("run", vitest(file=path, adds=f"Error: no\n    at f ({path}:1:1)"))
    assert result.failure["verdict"]
    assert "confidential" not in result.everything


@pytest.mark.parametrize(
    ("reported", "found"),
    [
        ("/app/src/cart.js", "web/src/cart.js"),
        ("file:///C:/w/web/src/index.js", "web/src/index.js"),
        ("http://localhost:3000/src/cart.js?t=1", "web/src/cart.js"),
        ("/app/src/index.js", None),
        ("/opt/other/cart.js", None),
    ],
)
def test_paths_map_by_their_longest_unique_suffix(reported, found):
    files = frozenset({"web/src/cart.js", "web/src/index.js", "api/src/index.js"})
    assert PathMap(files).locate(reported) == found
