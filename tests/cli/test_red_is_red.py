"""Red never reads as green: in a headline, an output file or a gate."""

import json
from pathlib import Path

import pytest
from project import process, vitest, whyred

from whyred.cli import summary

FAILURE = "<failure>no</failure>"


def xml(text, *options):
    Path("report.xml").write_text(text)
    return whyred("run", "report.xml", *options)


def case(name, inner="", owner="shop.CartTest"):
    return f'<testcase classname="{owner}" name="{name}">{inner}</testcase>'


@pytest.mark.parametrize(
    ("owner", "name"),
    [("spec.cart_spec", "is empty"), ("Cart", "adds"), ("shop.CartTest", "[1] red")],
)
def test_a_passing_namesake_is_no_retry(owner, name):
    result = xml(f"<testsuite>{case(name, FAILURE, owner)}{case(name, '', owner)}</testsuite>")
    assert (result.failure["status"], result.triage["totals"]["passed"]) == ("failed", 1)


def test_a_method_that_ran_again_after_it_failed_is_a_retry():
    assert (
        xml(f"<testsuite>{case('adds', FAILURE)}{case('adds')}</testsuite>").failure["status"]
        == "flaky"
    )


@pytest.mark.parametrize("suite", ["pytest", "shop.CartTest"])
def test_merged_legs_are_not_attempts(suite):
    legs = "".join(
        f'<testsuite name="{suite}">{case("adds", inner)}</testsuite>' for inner in (FAILURE, "")
    )
    assert xml(f"<testsuites>{legs}</testsuites>", "--fail-on", "failed").status == 1


@pytest.mark.parametrize("word", ["timeout", "crashed", "aborted"])
def test_an_unknown_status_is_no_pass(word):
    assert (
        xml(f'<testsuite><testcase name="a" status="{word}"/></testsuite>').failure["status"]
        == "failed"
    )
    test = {"name": "a", "status": "other", "rawStatus": word}
    Path("ctrf.json").write_text(json.dumps({"reportFormat": "CTRF", "results": {"tests": [test]}}))
    assert whyred("run", "ctrf.json").failure["status"] == "failed"


@pytest.mark.slow
def test_an_interrupted_pytest_run_is_red(shop):
    shop.write({"tests/test_stop.py": "def test_stop():\n    raise KeyboardInterrupt\n"})
    assert "interrupted" in whyred("run", shop.pytest()).failure["message"]


@pytest.mark.parametrize("header", [{"wasInterrupted": True}, {"success": False}])
def test_a_report_that_says_that_its_run_failed_is_red(header):
    report = Path(vitest(adds=None))
    report.write_text(json.dumps(json.loads(report.read_text()) | header))
    assert whyred("run", report, "--fail-on", "new").status == 1


def suite(name, size):
    return vitest(name, known="Error: old", **{f"t{n}": None for n in range(size)})


@pytest.mark.parametrize(
    ("size", "code", "status"),
    [(30, 1, 0), (30, 2, 0), (30, 139, 1), (30, 124, 1), (20, 1, 1), (1, 0, 1)],
)
def test_a_known_failure_explains_no_crash_and_no_missing_tests(size, code, status):
    whyred("history", "add", suite("old.json", 30))
    result = whyred("run", suite("report.json", size), "--exit-code", code, "--fail-on", "new")
    assert result.status == status
    assert ("Not yours" in result.report.partition("\n")[0]) is (status == 0)


def test_tests_that_the_change_deletes_are_not_missing(project):
    project.commit(files={"tests/a.test.js": "".join(f"test('t{n}');\n" for n in range(30))})
    whyred("history", "add", suite("report-1.json", 30))
    project.write({"tests/a.test.js": "test('t0');\n"})
    assert whyred("run", suite("report.json", 1), "--fail-on", "new").status == 0


def test_a_green_part_of_the_suite_says_so_and_passes():
    whyred("history", "add", suite("old.json", 30))
    result = whyred("run", vitest(t0=None), "--fail-on", "new")
    assert (result.status, "may not be green" in result.report) == (0, True)


def test_an_unexplained_exit_on_main_excuses_none():
    whyred("run", vitest("old.json", adds=None), "--exit-code", 1, "--write-history")
    assert whyred("run", vitest(adds=None), "--exit-code", 1, "--fail-on", "new").status == 1


@pytest.mark.slow
@pytest.mark.parametrize(("gate", "status"), [((), 0), (("--fail-on", "new"), 1)])
def test_a_crash_of_ours_fails_only_a_gate_and_leaves_no_earlier_output(gate, status):
    whyred("run", vitest(adds=None))
    fault = "import whyred.cli.run; whyred.cli.run.Job = None"
    result = process("run", vitest(adds="Error: no"), *gate, prelude=fault)
    assert (result.status, "could not be decided" in result.stderr) == (status, bool(gate))
    assert list(result.out.iterdir()) == []


def test_a_gate_on_verdicts_fails_where_there_is_none(monkeypatch):
    monkeypatch.setattr("whyred.stages.bundle.bundler.Bundler.bundle", lambda *_: 1 / 0)
    result = whyred("run", vitest(adds="Error: no"), "--fail-on", "regression")
    assert (result.status, "has no verdict" in result.stderr) == (1, True)


def test_a_gate_fails_where_no_test_ran():
    assert xml("<testsuites/>", "--fail-on", "failed").status == 1


def test_a_fault_in_the_summary_skips_neither_gate_nor_comment(monkeypatch):
    monkeypatch.setattr(summary, "show", lambda *_: 1 / 0)
    result = whyred("run", vitest(adds="Error: no"), "--fail-on", "failed", "--comment")
    assert (result.status, "No comment" in result.stdout) == (1, True)


@pytest.mark.parametrize("main_stops_too", [False, True])
def test_a_run_that_stopped_at_a_known_failure_fails_the_gate(main_stops_too):
    tests = {f"t{n}": None for n in range(30)}
    whyred("history", "add", vitest("full.json", known="Error: old", **tests))
    if main_stops_too:
        whyred("history", "add", vitest("short.json", known="Error: old"))
    del tests["t0"]
    assert whyred("run", vitest(**tests, known="Error: old"), "--fail-on", "new").status == 1
