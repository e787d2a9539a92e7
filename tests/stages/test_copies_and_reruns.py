"""Several files that tell of one run, or of its later attempts."""

from pathlib import Path

import pytest
from project import REPORTS, vitest, whyred


def seen(*reports):
    result = whyred("run", *reports)
    return result.triage["totals"], [each["id"] for each in result.failures]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("richest", "others"),
    [
        ("vitest/retry.json", ["junit.xml"]),
        ("vitest/duplicate-titles.json", ["junit.xml"]),
        ("jest/retry-times.json", ["junit.xml", "ctrf.json"]),
        ("jest/snapshot-and-hooks.json", ["junit.xml", "ctrf.json"]),
        ("playwright/outcomes.json", ["junit.xml"]),
        ("playwright/max-failures.json", ["junit.xml", "ctrf.json"]),
        ("playwright/retries-two-projects.json", ["junit.xml", "ctrf.json"]),
    ],
)
def test_a_run_in_several_formats_counts_once(richest, others):
    report = REPORTS / "runners" / richest
    copies = [report.with_suffix(f".{each}") for each in others]
    assert seen(*copies, report) == seen(report, *copies) == seen(report)


def test_a_failure_that_only_the_poorer_format_has_is_kept():
    totals, ids = seen(REPORTS / "runners/vitest/unhandled-rejection.*")
    assert (totals["tests"], totals["failed"]) == (3, 1)
    assert "poller lost its socket" in ids[0]


@pytest.mark.parametrize("inside", ["", '<failure message="jammed" type="Error"/>'])
def test_another_outcome_or_error_in_another_format_is_another_run(inside):
    Path("windows.xml").write_text(
        '<testsuites name="vitest tests"><testsuite name="a.test.js">'
        f'<testcase classname="a.test.js" name="adds">{inside}</testcase></testsuite></testsuites>'
    )
    totals, _ = seen(vitest(file="a.test.js", adds="Error: no"), "windows.xml")
    assert totals["tests"] == 2


@pytest.mark.parametrize("at_first", [{}, {"pays": {"status": "skipped"}}, {"pays": None}])
def test_a_failure_that_only_a_rerun_has_is_shown(at_first):
    first = vitest("first.json", logs_in="Error: reset", **at_first)
    second = vitest("second.json", logs_in=None, pays="Error: no total")
    result = whyred("run", first, "--rerun", second)
    (pays,) = (each for each in result.failures if each["title"] == "pays")
    assert "no total" in result.report
    assert bool(pays["rerun_helps"]) == (at_first == {"pays": None})


def test_one_stray_byte_changes_nothing_else_in_a_report():
    report = Path("report.xml")
    text = (
        '<testsuite><testcase classname="Maße" name="größe"><failure message="“zu groß”"/>'
        "<system-out>cut here: @</system-out></testcase></testsuite>"
    )
    report.write_bytes(text.encode().replace(b"@", "ü".encode()[:1]))
    failure = whyred("run", report).failure
    assert (failure["id"], failure["message"]) == ("Maße::größe", "“zu groß”")


def test_a_test_whose_name_is_in_a_code_page_keeps_the_past_that_was_stored_for_it():
    text = '<testsuite><testcase name="größe"><failure message="zu groß"/></testcase></testsuite>'
    Path("report.xml").write_bytes(text.encode())
    whyred("history", "add", "report.xml")
    Path("report.xml").write_bytes(text.encode("cp1252"))
    assert whyred("run", "report.xml").failure["origin"] == "already_failing"
