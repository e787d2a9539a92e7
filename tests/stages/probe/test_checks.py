"""Whose a check's findings are, with real tools and a real sandbox."""

import json

import pytest
from probing import answers, change, culprits, experiments, probe

pytestmark = pytest.mark.slow
RUFF = "ruff check --select F401"
OLD = {"old.py": "import os\n", "new.py": "import re\n\nre.compile('')\n"}
HARMLESS = {"new.py": ("''", "'a'")}


@pytest.fixture(autouse=True)
def _offline(_alone, monkeypatch):
    """An old finding would otherwise make whyred fetch the tool's earlier releases."""
    monkeypatch.setenv("WHYRED_OFFLINE", "1")


def by_title(result):
    return {each["title"]: each for each in result.failures}


def test_one_run_at_the_base_tells_new_findings_from_old_ones_that_moved(project):
    many = "".join(f"import m{n}\n" for n in range(50))
    edits = {"old.py": "import sys\n\nsys.exit()\nimport os\n", "new.py": many}
    change(project, OLD, edits)
    result = probe(f"{RUFF} && pytest")
    found = by_title(result)
    assert answers(found.pop("ruff old.py:4")) == (False, False)
    assert [*map(answers, found.values())] == [(True, False)] * 50
    assert len(experiments(result)) == len(result.triage["report"]["causes"]) == 2
    assert result.triage["totals"] | {"findings": 51} == result.triage["totals"]
    assert (result.triage["totals"]["tests"], result.triage["totals"]["failed"]) == (0, 0)
    assert result.report.startswith("### This change breaks 1 check, with 50 findings.")
    assert "· `ruff` · `new.py:1` `` F401: `m0` imported but unused ``" in result.report
    assert f"Fix it: `{RUFF} --fix`" in result.report
    assert "`pytest` never ran" in result.report
    (fix,) = result.pack["fixes"]
    assert (fix["path"], fix["line"], "`m0` imported" in fix["issue"]) == ("new.py", 1, True)


def test_a_finding_outside_the_change_gets_its_hunk_though_an_earlier_step_was_red(project):
    base = {**OLD, "untidy.py": "x=1\n", "other.py": "y = 1\n", "old.py": ""}
    edits = {"untidy.py": "x = 1\n", "other.py": "y = 2\n", "new.py": ("re.compile", "print")}
    change(project, base, edits)
    failure = probe(f"ruff format --check untidy.py && {RUFF}").failure
    assert (failure["title"], failure["mine"]) == ("ruff new.py:1", True)
    assert culprits(failure) == ["new.py:3"]


@pytest.mark.parametrize(("then", "status"), [("", 0), (" && pytest", 1)])
def test_the_gate_passes_an_old_finding_only_if_nothing_was_left_unrun(project, then, status):
    change(project, OLD, HARMLESS)
    result = probe(RUFF + then, "--fail-on", "new")
    assert (result.status, result.failure["mine"]) == (status, False)


@pytest.mark.parametrize(
    "edit", [{"requirements-dev.txt": "ruff==9\n"}, {"lint.sh": f"{RUFF} .\n"}]
)
def test_a_change_that_may_set_the_version_or_the_rules_is_never_acquitted(project, edit):
    change(project, {**OLD, "lint.sh": f"{RUFF}\n"}, edit)
    result = probe("sh lint.sh", "--fail-on", "new")
    assert (result.status, result.failure["mine"]) == (1, None)
    assert f"touches `{next(iter(edit))}`" in result.report


def test_an_edit_of_a_file_that_was_untidy_before_is_not_acquitted(project):
    change(project, {"a.py": "x=1\n"}, {"a.py": "x=1\ny=2\n"})
    assert probe("ruff format --check").failure["mine"] is None


@pytest.mark.parametrize(("reads", "mine"), [("rates.py", False), ("dist/rates.py", None)])
def test_a_check_that_reads_a_build_of_the_change_does_not_acquit_it(project, reads, mine):
    script = f"""
        import sys
        text = open("{reads}").read()
        if ")" in text:
            sys.exit("rates.py:1: no brackets here")
        if "VAT" not in text:
            sys.exit("till.py:1: VAT is not defined")
    """
    base = {"rates.py": "VAT = 1\n" if mine is None else "TAX = 1\n", "till.py": "VAT\n"}
    change(project, {**base, "lint.py": script}, {"rates.py": "TAX = 2\n"})
    project.write({"dist/rates.py": "TAX = 2\n"})
    assert probe("python lint.py").failure["mine"] is mine


def test_without_experiments_the_diff_accuses_but_never_acquits(project):
    change(project, OLD, {"new.py": "import sys\n"})
    result = probe(RUFF, "--no-probe", "--write-history")
    assert {title: answers(each) for title, each in by_title(result).items()} == {
        "ruff new.py:1": (True, False),
        "ruff old.py:1": (None, False),
    }
    assert "The change wrote this line." in result.report
    assert "The diff shows no edit of this file." in result.report
    assert not (result.out / "history.json").exists()


def test_the_history_keeps_the_tests_of_a_run_and_not_its_findings(project):
    change(project, {**OLD, "test_a.py": "def test_a():\n    pass\n"}, HARMLESS)
    result = probe(f"pytest && {RUFF}", "--no-probe", "--write-history")
    history = json.loads((result.out / "history.json").read_bytes())
    assert ([*history["tests"]], history["errors"]) == (["test_a::test_a"], {})


@pytest.mark.parametrize(("more", "mine"), [("\n\ndef c():\n    return 3\n", True), ("#\n", False)])
def test_a_floor_that_the_base_misses_too_is_yours_if_you_lower_the_coverage(project, more, mine):
    till = "def a():\n    return 1\n\n\ndef b():\n    return 2\n"
    test = "import till\n\n\ndef test_a():\n    assert till.a()\n"
    change(project, {"till.py": till, "test_till.py": test}, {"till.py": till + more})
    result = probe("pytest -p pytest_cov.plugin --cov=till --cov-fail-under=90")
    assert answers(result.failure) == (mine, False)


def test_the_hooks_of_pre_commit_run_in_the_sandbox(project):
    hook = {"id": "lint", "name": "lint", "entry": RUFF, "language": "system", "files": "py$"}
    config = json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    change(project, {**OLD, ".pre-commit-config.yaml": config}, {"new.py": "import re\n"})
    store = str(project.root.with_name("store"))
    found = by_title(probe("pre-commit run --all-files", PRE_COMMIT_HOME=store))
    assert {title: (each["mine"], each["proof"]["base"]) for title, each in found.items()} == {
        "ruff new.py:1": (True, {"failed": 0, "of": 1}),
        "ruff old.py:1": (False, {"failed": 1, "of": 1}),
    }


def test_what_an_earlier_step_left_untracked_is_no_setting_of_the_change(project):
    change(project, OLD, HARMLESS)
    project.write({"output/1.json": "{}"})
    result = probe(RUFF, "--fail-on", "new")
    assert (result.status, result.failure["mine"]) == (0, False)
    assert "Fix it" not in result.report


def test_a_step_of_tox_runs_alone_in_its_environment(project):
    settings = f"""
        [testenv:lint]
        skip_install = true
        allowlist_externals = ruff
        commands = {RUFF} old.py
    """
    change(project, {**OLD, ".gitignore": ".tox\n", "tox.ini": settings}, HARMLESS)
    result = probe("tox -e lint", "--fail-on", "new")
    assert (result.status, result.failure["mine"]) == (0, False)
    assert result.failure["check"]["fix_command"] == f"tox exec -e lint -- {RUFF} old.py --fix"
