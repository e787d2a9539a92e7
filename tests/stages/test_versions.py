"""Packages in other versions are named, from what is installed and from what the change pins."""

import json
import shutil
from pathlib import Path

import pytest
from probing import change, probe
from project import quadrant, vitest, whyred

IN_LIBRARY = "TypeError: no\n    at f (/ci/node_modules/@acme/dates/index.js:1:1)"


def install(name, version):
    file = Path("node_modules", name, "package.json")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"version": version}))


@pytest.mark.parametrize("moves", [True, False])
def test_a_package_that_moved_since_the_last_pass_is_named(project, moves):
    manifest = {"dependencies": {"@acme/dates": "*"}, "devDependencies": {"other": "*"}}
    change(project, {"package.json": json.dumps(manifest)}, {"README.md": "Hello\n"})
    install("@acme/dates", "1.2.0")
    install("other", "1.0.0")
    whyred("run", vitest("report1.json", adds=None), "--write-history", "--diff", "/dev/null")
    install("@acme/dates", "2.0.0" if moves else "1.2.0")
    install("other", "1.1.0")
    result = whyred("run", vitest(adds=IN_LIBRARY))
    named = "`@acme/dates` went from 1.2.0 to 2.0.0 since this test last passed."
    assert (named in result.report, "other went from" in result.report) == (moves, not moves)
    assert not moves or quadrant(result.failure) == ("environment", "deterministic")


@pytest.mark.slow
def test_the_versions_are_those_of_the_interpreter_that_ran_the_tests(project):
    test = "import os\ndef test_it():\n    assert not os.environ.get('BROKEN'), 'pluggy said no'\n"
    change(project, {"test_it.py": test}, {"README.md": "Hello\n"})
    probe("pytest", "--write-history", VIRTUAL_ENV="/nowhere")
    file = Path(".whyred/history.json")
    stored = json.loads(file.read_text())
    (run,) = stored["runs"]
    now, run["versions"]["pluggy"], run["key"]["commit"] = run["versions"]["pluggy"], "0.1", ""
    file.write_text(json.dumps(stored))
    assert "whyred" not in run["versions"]
    assert (
        f"pluggy went from 0.1 to {now} since" in probe("pytest", "--no-probe", BROKEN="1").report
    )


def test_a_report_is_read_against_the_checkouts_virtual_environment(shop, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "pythonLocation"):
        monkeypatch.delenv(name, raising=False)
    note = Path(".venv/lib/python3.13/site-packages/trio-0.22.2.dist-info")
    note.mkdir(parents=True)
    whyred("run", vitest("report1.json", adds=None), "--write-history", "--diff", "/dev/null")
    shutil.move(note, note.with_name("trio-0.23.1.dist-info"))
    report = whyred("run", vitest(adds="Error: trio has no MultiError")).report
    assert "trio went from 0.22.2 to 0.23.1 since this test last passed." in report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("uv.lock", '[[package]]\nname = "dates"\nversion = "%s"\n'),
        ("requirements.txt", "attrs==1.0\ndates[tz]==%s\n"),
        ("pyproject.toml", 'dependencies = [\n  "dates>=%s",\n]\n'),
        ("package.json", '{\n  "dates": "^%s"\n}\n'),
        ("package-lock.json", '{\n  "node_modules/dates": {\n    "version": "%s"\n  }\n}\n'),
        ("yarn.lock", 'dates@^1.0.0:\n  version "%s"\n'),
        ("pnpm-lock.yaml", "packages:\n\n  dates@%s:\n    resolution: {}\n"),
    ],
)
def test_a_pin_that_the_change_moves_is_named_with_both_versions(project, path, text):
    change(project, {path: text % "1.2.0"}, {path: text % "2.0.0"})
    result = whyred("run", vitest(adds=IN_LIBRARY.replace("@acme/", "")))
    assert "dates went from 1.2.0 to 2.0.0 in this change." in result.report
    assert (result.failure["mine"], result.failure["suspects"][0]["path"]) == (True, path)
