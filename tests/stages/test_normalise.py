import json
from pathlib import Path

import pytest
from project import REPORTS, vitest, whyred

EXPECTED = json.loads((REPORTS / "expected.json").read_bytes())
READABLE = [name for name, answer in EXPECTED.items() if not answer.get("error")]


def junit(body):
    Path("report.xml").write_text(body, encoding="utf-8")
    return whyred("run", "report.xml")


@pytest.mark.slow
@pytest.mark.parametrize("name", READABLE)
def test_a_real_report_is_counted_and_keeps_its_errors(name):
    result, expected = whyred("run", REPORTS / name), EXPECTED[name]
    assert result.status == 0
    assert result.triage["totals"] == {count: expected[count] for count in result.triage["totals"]}
    assert "internal_error" not in result.degraded
    for wanted in expected.get("failures", []):
        assert any(
            wanted["title"] in each["title"]
            and wanted["message"] in each["message"] + each["stack"]
            for each in result.failures
        )
    assert all(each["message"] for each in result.failures if each["stack"])
    assert len({each["id"] for each in result.failures}) == len(result.failures)


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - READABLE))
def test_a_damaged_report_is_refused_by_name(name):
    result = whyred("run", REPORTS / name)
    assert result.status == 2
    assert Path(name).name in result.stderr
    assert "may not be green" in result.report


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pytest/collection-error.xml", "ModuleNotFoundError: No module named 'ledger_client'"),
        (
            "pytest/setup-and-teardown-errors.xml",
            "ConnectionRefusedError: database is not accepting connections",
        ),
        ("gotestsum/rerun-fails.xml", "entry was still there after its deadline"),
        (
            "jest/suite-failed-to-run.json",
            "Cannot find module './render-report' from 'src/report.test.js'",
        ),
        ("playwright/max-failures.json", "Error: sheet has no header row"),
        ("playwright/max-failures.junit.xml", "Error: sheet has no header row"),
        ("playwright/max-failures.ctrf.json", "Error: sheet has no header row"),
    ],
)
def test_the_message_is_the_error_without_its_frames(name, message):
    assert whyred("run", REPORTS / "runners" / name).failures[0]["message"] == message


def test_shards_add_up():
    totals = whyred("run", REPORTS / "runners/playwright/shard-*.json").triage["totals"]
    assert totals == {"tests": 5, "passed": 3, "failed": 1, "flaky": 1, "skipped": 0}


def test_a_pass_in_another_file_is_no_retry():
    result = whyred(
        "run", vitest("linux.json", adds=None), vitest("windows.json", adds="Error: no")
    )
    assert result.failure["status"] == "failed"


def test_a_test_that_fails_in_two_files_is_two_failures():
    result = whyred("run", vitest("a.json", adds="Error: no"), vitest("b.json", adds="Error: no"))
    assert len({each["id"] for each in result.failures}) == 2


def test_a_file_that_is_given_twice_counts_once():
    assert whyred("run", vitest(adds="Error: no"), ".").triage["totals"]["tests"] == 1


def test_readable_reports_are_triaged_beside_a_missing_one():
    result = whyred("run", "gone.xml", vitest(adds="Error: no"))
    assert (result.status, result.failure["title"]) == (2, "adds")
    assert "gone.xml: no such file" in result.stderr


def test_a_stray_file_is_skipped_when_found_and_refused_when_named():
    vitest("reports/unit.json", adds=None)
    Path("reports/coverage.json").write_text('{"lines": 90}')
    found = whyred("run", "reports")
    assert found.status == 0
    assert "skipped reports/coverage.json" in found.stderr
    assert whyred("run", "reports/coverage.json").status == 2


def test_a_folder_without_a_report_is_a_missing_report():
    Path("reports").mkdir()
    assert whyred("run", "reports").status == 2


def test_a_cut_off_report_after_a_whole_one_is_refused():
    whole = Path(vitest(adds=None)).read_text()
    Path("report.json").write_text(f"{whole}\n{whole[:-20]}")
    assert whyred("run", "report.json").status == 2


def test_entities_are_refused():
    result = junit('<!DOCTYPE x [<!ENTITY a "aaaa">]><testsuite><testcase name="&a;"/></testsuite>')
    assert result.status == 2
    assert "entities" in result.stderr


def test_a_doctype_inside_an_error_stays():
    body = "<![CDATA[got <!DOCTYPE html [ <?xml version='1.0'?>]]>"
    result = junit(
        f'<testsuite><testcase name="a"><failure>{body}</failure></testcase></testsuite>'
    )
    assert result.failure["message"] == "got <!DOCTYPE html [ <?xml version='1.0'?>"


def test_a_pass_and_then_a_failure_is_a_failure():
    cases = '<testcase name="a"/><testcase name="a"><failure>no</failure></testcase>'
    assert junit(f"<testsuite>{cases}</testsuite>").failure["status"] == "failed"


def test_merged_green_pytest_reports_are_not_flaky():
    suite = '<testsuite name="pytest"><testcase classname="test_a" name="test_b"/></testsuite>'
    assert junit(f"<testsuites>{suite * 2}</testsuites>").failures == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "file",
    [
        "/home/runner/work/app/app/src/a.test.ts",
        "D:\\a\\app\\app\\src\\a.test.ts",
        "/builds/group/app/src/a.test.ts",
        "/Users/dev/src/app/src/a.test.ts",
        "src/a.test.ts",
    ],
)
@pytest.mark.parametrize("checked_out", [True, False])
def test_an_id_is_the_same_on_every_machine(file, checked_out, project):
    project.write({"src/a.test.ts": ""} if checked_out else {})
    assert whyred("run", vitest(file=file, adds="Error: no")).failure["id"] == "src/a.test.ts::adds"


@pytest.mark.parametrize(
    "report", ["absent.xml", REPORTS / "runners/vitest/unhandled-rejection.json"]
)
def test_a_failing_exit_code_beside_no_failure_is_one(report):
    result = whyred("run", report, "--exit-code", 1)
    assert result.status == 0
    assert "exited with status 1" in result.failure["message"]


def test_a_failing_exit_code_adds_nothing_to_a_red_report():
    assert whyred("run", vitest(adds="Error: no"), "--exit-code", 1).failure["title"] == "adds"


def test_a_report_of_no_tests_is_not_called_green():
    assert "No test ran" in junit("<testsuites/>").report


def test_a_name_that_no_file_can_have_is_a_missing_report():
    assert whyred("run", "x" * 5000).status == 2


@pytest.mark.parametrize("title", ["title ňƲӷ ok", "title иÌϸ ok"])
def test_valid_utf_8_is_read_as_that_however_untidy_it_looks(title):
    report = f'<testsuite><testcase name="{title}"><failure/></testcase></testsuite>'
    Path("report.xml").write_text(report, encoding="utf-8")
    assert whyred("run", "report.xml").failure["title"] == title
