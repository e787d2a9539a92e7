"""A gate passes only a run that is wholly explained, and by nothing that the change supplies."""

import json
from pathlib import Path

import pytest
from probing import change, probe
from project import ROOT, vitest, whyred
from toolchains import needs

KNOWN = '[[known]]\ntest = "old"\nuntil = 2099-01-01\n'
SUITE = {
    "till.py": "def total():\n    return 3\n",
    "test_till.py": """
        from till import total


        def test_old():
            assert total() == 4


        def test_total():
            assert total() == 3
    """,
}
UNTESTED = {
    "till.py": ("def total", "def refund():\n    a = 1\n    b = 2\n    return a + b\n\n\ndef total")
}
HISTORY = Path(".whyred/history.json")
WRONG = "Error: expected 4 to be 3"


def gated(command):
    return probe(command, "--no-probe", "--fail-on", "new")


def assert_undecided(result, reason, said):
    assert result.status == 1
    assert "could not be decided" in result.stderr
    assert said in result.stderr
    assert said in result.degraded[reason]
    assert "may hide failures of yours" in result.report.partition("\n")[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("goals", "reason", "said"),
    [
        ("test lint", "unrun_steps", "`python -m py_compile admin.py` never ran"),
        ("-k test lint", "unexplained_status", "`python -m py_compile admin.py` may have failed"),
    ],
)
def test_a_known_failure_does_not_explain_the_step_after_it(project, goals, reason, said):
    makefile = "test:\n\tpytest\nlint:\n\tpython -m py_compile admin.py\n"
    change(project, {**SUITE, ".whyred.toml": KNOWN, "Makefile": makefile}, {"admin.py": "def (:"})
    assert_undecided(gated(f"make {goals}"), reason, said)


@pytest.mark.slow
def test_a_known_failure_explains_a_command_whose_other_steps_have_passed(project):
    makefile = "test: lint\n\tpytest\nlint:\n\tpython -m py_compile till.py\n"
    change(project, {**SUITE, ".whyred.toml": KNOWN, "Makefile": makefile}, UNTESTED)
    result = gated("make test")
    assert (result.status, "nothing else failed" in result.report) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize(("floor", "status"), [(90, 1), (10, 0)])
def test_a_known_failure_does_not_explain_the_floor_of_pytest_cov(project, floor, status):
    pytest.importorskip("pytest_cov")
    change(project, {**SUITE, ".whyred.toml": KNOWN}, UNTESTED)
    result = gated(f"pytest -p pytest_cov.plugin --cov=till --cov-fail-under={floor}")
    assert (result.status, "Required test coverage" in result.report) == (status, bool(status))


@needs(ROOT / "tests/runners/node_modules")
@pytest.mark.parametrize(("floor", "status"), [(100, 1), (10, 0)])
def test_a_known_failure_does_not_explain_the_floor_of_jest(project, floor, status):
    (project.root / "node_modules").symlink_to(ROOT / "tests/runners/node_modules")
    jest = {"coverageThreshold": {"global": {"functions": floor}}, "coverageReporters": ["text"]}
    files = {
        "package.json": json.dumps({"scripts": {"test": "jest --coverage"}, "jest": jest}),
        "till.js": "exports.total = () => 3;\n",
        "till.test.js": "test('old', () => expect(require('./till').total()).toBe(4));\n",
        ".whyred.toml": KNOWN,
    }
    change(project, files, {"till.js": ("\n", "\nexports.refund = () => 1;\n")})
    result = gated("npm test")
    assert (result.status, "`jest coverage`" in result.report) == (status, bool(status))


@pytest.mark.slow
def test_no_rerun_is_advised_while_a_step_has_never_run(project):
    flaky = """
        import os, pathlib


        def test_warm():
            mark = pathlib.Path(os.environ["SPOOL"])
            assert mark.exists() or mark.touch()
    """
    change(project, {"test_warm.py": flaky}, {"notes.md": "A note.\n"})
    rerun = Path("report.xml")
    rerun.write_text(
        '<testsuite name="pytest"><testcase classname="test_warm" name="test_warm"/></testsuite>'
    )
    result = probe("pytest && false", "--no-probe", "--rerun", rerun)
    assert result.failure["rerun_helps"] is True
    assert "will likely help" not in result.report.partition("\n")[0]
    assert "never ran" in result.report.partition("\n")[0]


@pytest.mark.slow
def test_no_gate_catches_what_an_experiment_has_acquitted(project):
    change(project, SUITE, {"till.py": ("return 3", "return 1 + 2")})
    kinds = "new,failed,regression,stale-test,broken-setup"
    result = probe("pytest", "--fail-on", kinds)
    assert (result.failure["mine"], result.status) == (False, 0)


def test_a_file_that_does_not_load_on_main_hides_its_tests():
    def report(name):
        document = json.loads(Path(vitest(name, adds=None)).read_text())
        broken = {"name": "/ci/b.test.js", "status": "failed", "message": "Error: no module"}
        document["testResults"].append(broken | {"assertionResults": []})
        Path(name).write_text(json.dumps(document))
        return name

    whyred("history", "add", report("old.json"))
    result = whyred("run", report("report.json"), "--fail-on", "new")
    assert_undecided(result, "missing_tests", "kept tests from running")


def test_an_exit_code_that_the_runner_never_gives_is_not_explained():
    whyred("history", "add", vitest("old.json", adds=WRONG))
    result = whyred("run", vitest(adds=WRONG), "--exit-code", 10, "--fail-on", "new")
    assert_undecided(result, "unexplained_status", "exit status 10")


def record(project, error, file=HISTORY):
    whyred("history", "add", vitest("report-1.json", adds=error), "--history", file)
    project.git("add", "--force", file)


def red(*options):
    return whyred("run", vitest(adds=WRONG), "--fail-on", "new", *options)


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_history_that_the_change_adds_excuses_nothing(shop, tmp_path, is_linked):
    if is_linked:
        whyred("history", "add", vitest(adds=WRONG), "--history", tmp_path / "out/history.json")
        Path(".whyred").symlink_to(tmp_path / "out")
        shop.git("add", "--force", ".whyred")
    else:
        record(shop, WRONG)
    shop.commit()
    result = red()
    assert (result.status, result.failure["origin"]) == (1, "unknown")
    assert str(HISTORY) in result.degraded["edited_by_change"]


@pytest.mark.slow
@pytest.mark.parametrize(("at_base", "status"), [(None, 1), (WRONG, 0)])
def test_a_history_that_the_change_edits_behind_a_link_is_read_from_the_base(
    project, at_base, status
):
    Path("link.json").symlink_to("kept.json")
    record(project, at_base, "kept.json")
    project.commit()
    project.git("switch", "-c", "feature")
    Path("kept.json").unlink()
    record(project, None if at_base else WRONG, "kept.json")
    result = red("--history", "link.json")
    assert (result.status, "edited_by_change" in result.degraded) == (status, True)


def test_a_tracked_history_that_the_change_leaves_alone_counts(project):
    record(project, WRONG)
    change(project, {}, {"notes.md": "A note.\n"})
    HISTORY.touch()
    result = red()
    assert (result.status, "edited_by_change" in result.degraded) == (0, False)


def test_a_tracked_history_counts_for_nothing_where_the_base_is_not_known(project):
    record(project, WRONG)
    project.commit()
    assert red("--base", "unknown").status == 1


@pytest.mark.slow
def test_answers_that_the_change_adds_are_not_replayed(shop, anthropic):
    shop.edit("shop/prices.py", ">= 10", "> 10")
    report = shop.pytest()
    whyred("run", report)
    assert whyred("run", report, "--replay-only").failure["verdict"]
    Path(".git/info/attributes").write_text(".whyred/** -diff\n")
    shop.git("add", "--force", ".whyred/answers")
    result = whyred("run", report, "--replay-only")
    assert result.failure["verdict"] is None
    assert "answers" in result.degraded["edited_by_change"]


def test_a_calibration_that_the_change_adds_is_not_read(shop):
    shop.write({"own.json": "no calibration"})
    assert "is ignored" in red("--calibration", "own.json").stderr
    shop.commit()
    result = red("--calibration", "own.json")
    assert "is ignored" not in result.stderr
    assert "own.json" in result.degraded["edited_by_change"]


def test_a_branch_is_not_recorded_as_main(monkeypatch):
    ci = {"ACTIONS": "true", "EVENT_NAME": "push", "REF": "refs/heads/feature", "RUN_ID": "1"}
    for name, value in ci.items():
        monkeypatch.setenv(f"GITHUB_{name}", value)
    assert "`--write-history` is ignored" in red("--write-history").stderr
    assert not HISTORY.exists()
    monkeypatch.setenv("GITHUB_REF", "refs/heads/main")
    red("--write-history")
    assert HISTORY.exists()
