"""Runners that see a test as a process (CTest, Bazel), and one that borrows a reporter (Cypress)."""

import subprocess

import pytest
from toolchains import needs

from whyred.checkout.paths import PathMap
from whyred.schemas.run import Status
from whyred.stages.normalise.files import read_run

NOWHERE = PathMap(frozenset())


def results(path):
    run = read_run([str(path)], NOWHERE)
    assert not run.malformed
    return [test for report in run.reports for test in report.tests]


def target(folder, file, log=None):
    error = '<error message="exited with error code 1"></error>' * (log is not None)
    path = folder / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'<testsuites><testsuite name="a/t"><testcase name="a/t" status="run">{error}</testcase>'
        "<system-out>\nGenerated test.log (if the file is not UTF-8, then this may be unreadable):\n"
        f"<![CDATA[Executing tests from //a:t\n{log}]]></system-out></testsuite></testsuites>"
    )


@needs("ctest")
def test_ctests_error_is_taken_from_what_the_test_printed(tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text(
        'add_test(sum sh -c "echo start; echo sum.c:9: wanted 4, got 5; echo end; exit 1")\n'
        'add_test(terse sh -c "echo start; echo 4 is not 5; exit 1")\n'
        'add_test(fine sh -c "echo error: none")\n'
    )
    subprocess.run(["ctest", "--output-junit", "out.xml"], cwd=tmp_path, capture_output=True)
    located, terse, fine = results(tmp_path / "out.xml")
    assert located.error.message.endswith("wanted 4, got 5")
    assert terse.error.message.endswith("4 is not 5")
    assert (fine.status, fine.errors) == (Status.PASSED, ())


def test_a_suites_output_is_not_the_error_of_one_of_its_many_tests(tmp_path):
    (tmp_path / "r.xml").write_text(
        '<testsuite><testcase name="a"><failure/></testcase><testcase name="b"/>'
        "<system-out>KeyError: logged by b</system-out></testsuite>"
    )
    assert results(tmp_path / "r.xml")[0].error.message == ""


def test_bazels_attempts_are_one_test_in_their_order(tmp_path):
    for n in (1, 2, 10):
        target(tmp_path, f"a/t/test_attempts/attempt_{n}.xml", f"KeyError: {n}")
    target(tmp_path, "a/t/test.xml")
    (test,) = results(tmp_path)
    assert (test.status, test.scope) == (Status.FLAKY, "//a:t")
    assert [each.message for each in test.errors] == [
        f"KeyError: {n}\nexited with error code 1" for n in (1, 2, 10)
    ]


def test_a_crashed_attempt_is_flaky_though_the_last_names_its_tests(tmp_path):
    target(tmp_path, "a/t/test_attempts/attempt_1.xml", "Segmentation fault")
    (tmp_path / "a/t/test.xml").write_text('<testsuite><testcase name="adds"/></testsuite>')
    assert [test.status for test in results(tmp_path)] == [Status.FLAKY, Status.PASSED]


@pytest.mark.parametrize("last", ["a/t/test.xml", "a/t/shard_2_of_2/test.xml"])
def test_an_attempt_stays_red_without_a_green_last_one_of_its_own(tmp_path, last):
    target(tmp_path, "a/t/test_attempts/attempt_1.xml", "KeyError: 1")
    target(tmp_path, last, "KeyError: 2" if last == "a/t/test.xml" else None)
    assert [test.status for test in results(tmp_path)].count(Status.FAILED) == 1


@pytest.mark.parametrize(
    ("file", "runner"),
    [("e2e/a.cy.ts", "cypress"), ("cypress/integration/a.js", "cypress"), ("test/a.js", "mocha")],
)
def test_cypress_is_told_from_mocha_by_the_file_on_its_root_suite(tmp_path, file, runner):
    (tmp_path / "r.xml").write_text(
        f'<testsuites name="Mocha Tests"><testsuite name="Root Suite" file="{file}"/>'
        '<testsuite name="A"><testcase name="A b" classname="b"><failure/></testcase></testsuite>'
        "</testsuites>"
    )
    (test,) = results(tmp_path / "r.xml")
    assert (test.file, test.runner) == (file, runner)
