"""The runners' own formats: ids, the parts that a command needs, and runs that ended badly."""

import json
from pathlib import Path

import pytest
from project import REPORTS, whyred

from whyred.checkout.paths import PathMap
from whyred.ecosystems import report_formats
from whyred.ecosystems.reading.refusal import Malformed, NotAReport


def read(text):
    return report_formats.read(text, PathMap(frozenset()))


def sample(name):
    return (REPORTS / name).read_text("utf-8")


def outcomes(text):
    return [f"{test.status} {test.id}" for test in read(text)]


def errors(text):
    return [test.error.message for test in read(text) if test.status == "failed"]


@pytest.mark.parametrize("name", ["cart.trx", "nunit.xml", "xunit.xml"])
def test_a_dotnet_test_is_the_same_in_each_format(name):
    test = read(sample(f"dotnet/{name}"))[0]
    assert test.id == "Shop.CartTests::Adds(price: 1.5)"
    assert (test.runner, test.scope, test.names) == (
        "dotnet",
        "Shop.CartTests",
        ("Adds(price: 1.5)",),
    )
    assert (test.file, test.seconds) == ("tests/CartTests.cs", 1.25)


def test_a_dotnet_test_with_a_title_ends_in_its_method():
    assert read(sample("dotnet/cart.trx"))[-1].names == ("ships to Zürich", "Ships")


def test_an_rspec_example_has_its_file_and_line():
    test = read(sample("runners/rspec/examples.json"))[0]
    assert (test.runner, test.file, test.line) == ("rspec", "spec/cart_spec.rb", 2)


def test_a_shared_example_belongs_to_the_file_that_runs_it():
    report = json.loads(sample("runners/rspec/examples.json"))
    report["examples"][0]["file_path"] = "./spec/support/shared.rb"
    test = read(json.dumps(report))[0]
    assert (test.file, test.line) == ("spec/cart_spec.rb", 0)


@pytest.mark.parametrize(
    "name", ["dotnet/cart.trx", "dotnet/nunit.xml", "dotnet/xunit.xml", "tap/node.tap", "tap/tape.tap", "runners/mocha/hooks-and-retry.json"]
)  # fmt: skip
def test_ids_are_the_same_on_another_machine(name):
    here = sample(name)
    there = here.replace("/home/runner/work/shop/shop", "/builds/group/shop")
    there = there.replace("D:\\a\\shop\\shop", "C:\\ci").replace("D:/a/shop/shop", "/ci")
    assert there != here
    assert outcomes(there) == outcomes(here)


def trx(outcome="Passed", summary="Completed", said=""):
    info = f'<RunInfos><RunInfo outcome="Error"><Text>{said}</Text></RunInfo></RunInfos>'
    return (
        f'<TestRun><Results><UnitTestResult testName="A.b" outcome="{outcome}"/></Results>'
        f'<ResultSummary outcome="{summary}">{info * bool(said)}</ResultSummary></TestRun>'
    )


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (trx("Timeout"), "outcome is Timeout"),
        (trx("Novel"), "outcome is Novel"),
        (trx("NotRunnable", "Failed"), "outcome is NotRunnable"),
        (trx(summary="Aborted"), "interrupted"),
        (trx(summary="Failed"), "but not why"),
        (trx(summary="Failed", said="No adapter was found"), "No adapter"),
        (trx("Failed", "Failed", "The active test run was aborted. Reason: crash"), "crash"),
        ('<test-run><test-case name="a" result="Novel"/></test-run>', "result is Novel"),
        ('<test-run result="Failed" label="Cancelled"/>', "interrupted"),
        ('<test-run result="Failed"/>', "but not why"),
        ('<test-run result="Failed(Child)"/>', "but not why"),
        ('<test-run result="Failed:Cancelled"/>', "interrupted"),
        ('<assemblies><assembly><test name="a" result="Novel"/></assembly></assemblies>', "Novel"),
        ('<assemblies><assembly failed="1"/></assemblies>', "but not why"),
        ('{"stats": {"failures": 1}, "tests": [], "failures": [], "passes": []}', "but not why"),
        ('{"examples": [], "summary": {"errors_outside_of_examples_count": 1}, "summary_line": ""}', "but not why"),
        ("1..2\nok 1\n", "The plan was 2 tests, but 1 ran."),
        ("1..1\nok 1\nok 2\n", "The plan was 1 test, but 2 ran."),
        ("1..3\nok 2\nok 4\nok 1\n", "one has the number 4"),
        ("TAP version 13\nok 1 - a\n", "ended before its plan"),
        ("1..1\nok 1\nBail out! no database\n", "no database"),
        ("1..1\n    1..2\n    ok 1\nok 1 - group\n", "The plan was 2 tests"),
        ("t/a.t ..\n1..1\nok 1\nDubious, test returned 9 (wstat 2304, 0x900)\n", "returned 9"),
        ("1..1\nnot ok 1 # SKIP\n  ---\n  error: 'thrown'\n  ...\n", "thrown"),
    ],
)  # fmt: skip
def test_a_run_that_ended_badly_is_red(report, message):
    assert message in errors(report)[-1]


@pytest.mark.parametrize(
    "report",
    [
        trx("NotRunnable"),
        '<test-run result="Skipped:Ignored"><test-case name="a" result="Skipped"/></test-run>',
    ],
    ids=["an explicit test of xUnit.net", "an ignored test of Unity"],
)
def test_a_test_that_was_left_out_on_purpose_leaves_the_run_green(report):
    assert [test.status for test in read(report)] == ["skipped"]


@pytest.mark.parametrize("name", ["node", "tape", "bats", "mocha"])
def test_tap_that_is_cut_off_at_any_line_is_never_green(name):
    lines = sample(f"tap/{name}.tap").replace("not ok", "ok").splitlines(keepends=True)
    last = max(n for n, line in enumerate(lines) if line.startswith("ok"))
    for end in range(1, last + 1):
        try:
            is_noticed = bool(errors("".join(lines[:end])))
        except Malformed:
            is_noticed = True
        assert is_noticed, end


@pytest.mark.parametrize(
    ("tap", "expected"),
    [
        ("1..0 # SKIP no display\n", []),
        ("1..3\nok 2 - b\nok 3 - c\nok 1 - a\n", ["passed b", "passed c", "passed a"]),
        ("1..2\nnot ok 1 - a # TODOS\nok 2 - b # skipping\n", ["skipped a", "skipped b"]),
        ("> npm test\n\nok\nok\n1..2\n", ["passed test 1", "passed test 2"]),
        ("1..1\nok 1 - a\n1..1\nnot ok 1 - b\n", ["passed a", "failed b"]),
        ("ok 1 - a\n1..1\nok 1 - b\n1..1\n", ["passed a", "passed b"]),
        ("1..1\n\x1b[31mnot ok\x1b[0m 1 - a \\# TODO\n", ["failed a # TODO"]),
        ("t/a.t .. \n1..1\nok 1 - a\nok\nt/b.t .. skipped: slow\nResult: PASS\n", ["passed t/a.t::a"]),
        ("1..1\nnot ok 1 - a # time=2ms {\n    1..1\n    not ok 1 - b # time=1ms\n}\n", ["failed a › b"]),
        ("1..1\n    1..1\n    not ok 1 - b\nok 1 - a\n", ["failed a › b"]),
        ("1..1\n    1..1\n    not ok 1 - b\nnot ok 1 - a # TODO\n", ["skipped a › b"]),
        ("1..1\n# Subtest: a\n    not ok 1 - b\n", ["failed a › b"]),
        ("1..1\nok 1 - a\n  ---\n  said: |\n    not ok 2\n  ...\n", ["passed a"]),
        ('1..1\nnot ok 1 - a\n<p>\n{"cut": \n', ["failed a"]),
    ],
)  # fmt: skip
def test_the_shapes_of_tap(tap, expected):
    assert outcomes(tap) == expected


@pytest.mark.parametrize(
    "text",
    [
        '<testsuite><testcase name="a"><system-out>\n1..1\nnot ok 1\n</system-out></testcase></testsuite>',
        'ok 1 database is up\n<testsuite><testcase name="a"/></testsuite>',
        '<!-- was <TestRun> --><testsuite><testcase name="a"/></testsuite>',
        '<coverage/>\n<testsuite><testcase name="a"/></testsuite>',
    ],
)
def test_junit_stays_junit_whatever_it_quotes(text):
    assert outcomes(text) == ["passed a"]


def test_a_report_of_another_kind_after_the_first_is_not_lost():
    with pytest.raises(Malformed, match="mixes <TestRun> and <testsuite>"):
        read(trx() + "<testsuite><testcase><failure/></testcase></testsuite>")


def test_mavens_assembly_is_no_xunit_report():
    with pytest.raises(NotAReport):
        read("<assembly><id>bin</id></assembly>")


def test_a_folder_gives_its_trx_and_tap_and_refuses_one_without_results():
    Path("results").mkdir()
    Path("results/a.trx").write_text(trx("Failed"))
    Path("results/b.tap").write_text("1..1\nok 1\n")
    Path("results/c.tap").write_text("bats: command not found\n")
    result = whyred("run", "results")
    assert (result.status, result.triage["totals"]["tests"]) == (2, 2)
    assert "c.tap" in result.stderr
