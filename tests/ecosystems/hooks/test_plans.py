"""An experiment runs only tests that the user's command would run, and writes none of its reports."""

import pytest
from hooking import INSTALLED, PYTEST, hooked, needs_runners

from whyred.schemas import run

pytestmark = pytest.mark.slow


def planned(file, *names):
    return run.TestResult(file, file, names, run.Status.FAILED)


@pytest.mark.parametrize(
    "exclusion",
    [
        "--ignore=live",
        "--ignore-glob='live/*'",
        "--deselect live/test_live.py::test_charges",
        "-m 'not live'",
        "-k 'not charges'",
        "unit",
    ],
)
def test_pytest_keeps_the_users_exclusions(project, exclusion):
    project.write(
        {
            "unit/test_unit.py": "def test_adds(): pass\ndef test_unplanned(): pass",
            "live/test_live.py": "import pytest\n@pytest.mark.live\ndef test_charges(): pass",
        }
    )
    plan = [planned("live/test_live.py"), planned("unit/test_unit.py", "test_adds")]
    assert hooked(f"{PYTEST} {exclusion}", plan).results == {"test_adds": "passed"}


def test_pytest_writes_a_report_in_the_real_run_and_in_no_experiment(project, tmp_path):
    report = tmp_path / "report.xml"
    options = f"[pytest]\naddopts = --junitxml={report}"
    project.write({"pytest.ini": options, "test_a.py": "def test_a(): pass"})
    assert hooked(PYTEST, []).results == {"test_a": "passed"}
    assert not report.exists()
    hooked(PYTEST)
    assert "test_a" in report.read_text()


@needs_runners
@pytest.mark.parametrize(
    ("command", "header"),
    [
        ("jest --json --outputFile=report.json --testPathIgnorePatterns live", ""),
        (
            "vitest run --reporter=json --outputFile=report.json --exclude 'live*'",
            "import { test } from 'vitest';",
        ),
        ("playwright test unit.test", "import { test } from '@playwright/test';"),
    ],
    ids=["jest", "vitest", "playwright"],
)
def test_a_javascript_runner_keeps_the_users_exclusions(project, command, header):
    (project.root / "node_modules").symlink_to(INSTALLED / "node_modules")
    project.write(
        {
            "package.json": "{}",
            "unit.test.js": header + "test('adds', () => {});",
            "live.test.js": header + "test('charges', () => {});",
        }
    )
    ran = hooked(f"node_modules/.bin/{command}", [planned("live.test.js"), planned("unit.test.js")])
    assert ran.results == {"adds": "passed"}, ran.output
    assert not (project.root / "report.json").exists()
