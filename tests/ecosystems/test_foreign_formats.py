"""Files that whyred does not read are refused by name, with a way out."""

import gzip
import shutil
from pathlib import Path

import pytest
from project import vitest, whyred

from whyred.checkout.paths import PathMap
from whyred.ecosystems import report_formats
from whyred.ecosystems.reading.refusal import Malformed, NotAReport

PAGE = "<!DOCTYPE html>\n<html><meta charset=utf-8><p>3 failed"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('<?xml version="1.0"?>\n<testng-results failed="1"/>', "TestNG.*junitreports"),
        ("<!-- results -->\n<test-results/>", "NUnit 2.*--logger trx"),
        ('<robot generator="Robot 7.0"/>', "Robot.*rebot --xunit"),
        ("<Site><Testing/></Site>", "CTest.*--output-junit"),
        ('<e:events xmlns:e="https://schemas.opentest4j.org/reporting/events/0.1.0"/>', "Open Test"),
        ('<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report/>', "JaCoCo"),
        (PAGE, "HTML page"),
        ('[{"keyword": "Feature", "elements": [{"steps": []}]}]', "Cucumber.*junit:report.xml"),
        ('{"meta":{"protocolVersion":"24.0.1"}}\n{"source":{}}\n', "Cucumber messages"),
        ('{"stats": {"passPercent": 50}, "results": [], "meta": {}}', "mochawesome.*--reporter json"),
        ('{"disabled": 0, "testsuites": []}', "GoogleTest.*--gtest_output=xml"),
        ('{"created": 1.5, "exitcode": 1, "tests": []}', "pytest-json-report.*--junitxml"),
        ('{ "type": "suite", "event": "started", "test_count": 1 }\n', "libtest.*nextest"),
        ('{"protocolVersion":"0.1.1","runnerVersion":"1.25.0","type":"start"}\n', "Dart.*tojunit"),
        ('{"$schema": "sarif-2.1.0.json", "runs": []}', "SARIF"),
        ("SF:src/a.js\nDA:1,1\nend_of_record\n", "LCOV"),
        ("\x1b[1m=== test session starts ===\x1b[0m\n", "pytest's log.*--junitxml"),
        ("--- FAIL: TestTotal (0.00s)\nFAIL\n", "go test -json"),
        ("not ok 9, said the test\n  2 passing (4ms)\n", "Mocha's log"),
        ("t/a.t .. ok\nFiles=1, Tests=2,  0 wallclock secs\n", "prove -v"),
    ],
)  # fmt: skip
def test_a_known_format_is_named_with_its_way_out(text, said):
    with pytest.raises(NotAReport, match=said):
        report_formats.read(text, PathMap(frozenset()))


@pytest.mark.parametrize("report", ['{"testResults": [{"name": "a', "<testsuite><testcase"])
def test_a_cut_off_report_in_a_known_log_is_no_stray_file(report):
    with pytest.raises(Malformed, match=r"cut off.*Jest's log") as raised:
        report_formats.read(f"Test Suites: 1 failed, 1 total\n{report}", PathMap(frozenset()))
    assert not isinstance(raised.value, NotAReport)


def test_beside_a_report_they_are_skipped_by_name():
    vitest("reports/unit.json", adds=None)
    Path("reports/index.html").write_text(PAGE)
    Path("reports/log.gz").write_bytes(gzip.compress(b"log"))
    shutil.make_archive("reports/blob", "zip", "reports", "unit.json")
    result = whyred("run", "reports/*")
    assert (result.status, result.triage["totals"]["tests"]) == (0, 1)
    for name in ("an HTML page", "a compressed file", "a zip archive"):
        assert name in result.stderr


def test_a_result_bundle_is_named():
    Path("Tests.xcresult/Data").mkdir(parents=True)
    result = whyred("run", "Tests.xcresult")
    assert result.status == 2
    assert "xcresultparser" in result.stderr
