"""Each printed command, run by its real runner from the repository's root."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from project import whyred
from toolchains import lack, needs

pytestmark = pytest.mark.slow


PROJECTS = Path(__file__).with_name("projects")
ONE_RUN = r"\b1 runs, \d+ assertions, (?:1 failures, 0|0 failures, 1) errors"


def shell(command, folder="."):
    done = subprocess.run(
        command, shell=True, cwd=folder, capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout + done.stderr


def needs_gems(*libraries):
    for library in libraries:
        if shell(f"ruby -e \"exit Gem.find_files('{library}').any?\"")[0]:
            lack(library)


@pytest.fixture
def failures(project, monkeypatch, tmp_path):
    """Runs a project's suite in a folder of a monorepo, and gives whyred's failures by title."""
    monkeypatch.setenv("REPORTS", str(tmp_path / "reports"))
    (tmp_path / "reports").mkdir()

    def run(name, command):
        shutil.copytree(PROJECTS / name, "services/my shop")
        project.commit()
        shell(command, "services/my shop")
        found = whyred("run", *(tmp_path / "reports").glob("*.xml")).failures
        return sorted(found, key=lambda each: each["id"])

    return run


def assert_reproduced(failure, one_failed, evidence):
    status, output = shell(failure["command"])
    assert status
    assert re.search(one_failed, output), output
    assert evidence in output


@needs("rspec")
def test_rspec(failures):
    needs_gems("rspec_junit_formatter")
    found = failures("rspec", 'rspec -f RspecJunitFormatter -o "$REPORTS/rspec.xml"')
    evidence = ["to be truthy", "upcase", "got: 252", "to include 1"]
    for failure, said in zip(found, evidence, strict=True):
        assert_reproduced(failure, r"\b1 example, 1 failure", said)


@needs("ruby")
def test_minitest(failures):
    needs_gems("minitest/reporters")
    found = failures("minitest", "ruby -Ilib -Itest test/till_test.rb")
    (says,) = (each for each in found if "says" in each["id"])
    Path("services/my shop/test/test_helper.rb").write_text(
        "require 'minitest/autorun'\nrequire 'till'"
    )
    assert_reproduced(says, ONE_RUN, "upcase")


@needs("ruby")
def test_minitest_tells_namesakes_apart_by_their_class(project):
    needs_gems("minitest/autorun")
    shutil.copytree(PROJECTS / "minitest", ".", dirs_exist_ok=True)
    project.commit(files={"test/test_helper.rb": "require 'minitest/autorun'\nrequire 'till'"})
    found = whyred("run", PROJECTS.with_name("reports") / "minitest.xml").failures
    found.sort(key=lambda each: each["id"])
    for failure, said in zip(found, ["Actual: 252", "upcase"], strict=True):
        assert_reproduced(failure, ONE_RUN, said)


@needs("ruby")
def test_rails(failures):
    needs_gems("minitest/reporters", "rails/commands")
    (failure,) = failures("rails", "bin/rails test")
    assert "bin/rails test test/models/till_test.rb" in failure["command"]
    assert shell(failure["command"])[0]
    written = max(Path("../reports").glob("*.xml"), key=lambda each: each.stat().st_mtime)
    assert re.findall(r'tests="(\d+)"|Actual: (\d+)', written.read_text()) == [
        ("1", ""),
        ("", "252"),
    ]


@needs("phpunit")
def test_phpunit(failures):
    found = failures("phpunit", 'phpunit --log-junit "$REPORTS/phpunit.xml"')
    evidence = ["loud()", "252 is identical", "+'paid'", "+'owed'"]
    for failure, said in zip(found, evidence, strict=True):
        assert_reproduced(failure, r"Tests: 1, Assertions: \d, (?:Failures|Errors): 1", said)


@needs("cargo", "cargo-nextest")
def test_nextest(failures):
    found = failures("nextest", 'cargo nextest run; cp target/nextest/default/*.xml "$REPORTS"')
    evidence = ["did not panic", "Option::unwrap()", "InvalidDigit", "left: 252"]
    for failure, said in zip(found, evidence, strict=True):
        assert_reproduced(failure, r"\b1 test run: 0 passed, 1 failed", said)
