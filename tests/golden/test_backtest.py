"""`whyred backtest`, with real pytest, on a history that holds one case of each kind."""

import json
import sys
from pathlib import Path

import pytest
from probing import IGNORED, variables
from project import process, whyred

from whyred.golden import case

pytestmark = pytest.mark.slow


PRICES = """
    def discount(quantity):
        return 5 if quantity >= 10 else 0


    def label():
        return "Checkout"
"""
TESTS = """
    from prices import discount, label


    def test_label():
        assert label() == "Checkout"


    def test_bulk():
        assert discount(20) == 5
"""


@pytest.fixture
def history(project):
    project.commit("Open", {".gitignore": IGNORED, "prices.py": PRICES, "test_prices.py": TESTS})
    project.edit("prices.py", ">= 10", "> 10")
    made = {"bug": project.commit("Tidy the discount", {"NEWS.md": "Tidied.\n"})}
    project.edit("prices.py", "> 10", "> 9")
    project.edit(
        "test_prices.py", "(20) == 5\n", "(20) == 5\n\n\ndef test_ten():\n    assert discount(10)\n"
    )
    made["fix"] = project.commit("Fix the discount for ten")
    project.edit("prices.py", "Checkout", "Pay")
    project.edit("test_prices.py", "Checkout", "Pay")
    return made | {"rename": project.commit("Rename the label to Pay")}


def backtest(*options, command=(sys.executable, "-m", "pytest")):
    arguments = ("backtest", "--out", "../out", *options, "--", *command)
    return process(*arguments, env=variables())


def test_each_kind_is_made_scored_and_resumed_without_touching_the_checkout(project, history):
    project.edit("prices.py", "return 5", "return 6")
    before = {each: each.stat().st_mtime_ns for each in Path().rglob("*")}
    result = backtest()
    assert {each: each.stat().st_mtime_ns for each in Path().rglob("*")} == before
    labels = {each.label.bucket: each.label for each in case.find(Path("../out"))}
    assert {k: (e.owner, e.test, e.culprit, e.commit_message) for k, e in labels.items()} == {
        "stale-test": ("test_code", "test_label", "test_prices.py", "Rename the label to Pay"),
        "regression": ("app_code", "test_ten", "prices.py", "Tidy the discount"),
        "undone-fix": ("app_code", "test_ten", "prices.py", "Rename the label to Pay"),
    }
    assert "commit 2 of 3: 1 stale-test, 1 regression, 1 undone-fix" in result.stderr
    assert "were both answered, and right, in 3 of 3" in " ".join(result.stdout.split())
    scores = json.loads(Path("../out/eval.json").read_bytes())["classifiers"]
    assert (scores[2]["classifier"], scores[2]["both_answers_right"]["hits"]) == (
        "rules with probes",
        3,
    )
    culprits = [each.findings.proof.culprits[0].line for each in case.find(Path("../out"))]
    assert sorted(culprits) == [2, 2, 6]

    again = backtest()
    assert (again.status, again.stdout, again.stderr) == (0, result.stdout, "")
    report = whyred("run", project.pytest(), "--calibration", "../out/calibration.json").report
    assert "of 3 cases." in report


def test_only_the_named_commits_are_tried_even_with_an_interpreter_beside_the_checkout(history):
    Path("../env").symlink_to(sys.prefix)
    command = ("../env/bin/python", "-m", "pytest")
    backtest("--commits", history["bug"], "HEAD~1..", "--probe-seconds", 0, command=command)
    (made,) = case.find(Path("../out"))
    assert (made.label.bucket, made.findings) == ("stale-test", None)


@pytest.mark.parametrize(
    ("options", "command", "cause"),
    [
        (["--commits", "nowhere"], ["pytest"], "`nowhere` is no commit"),
        (["--commits", "HEAD..HEAD~2"], ["pytest"], "A is the older one"),
        ([], ["no-such-runner"], "no-such-runner: not found"),
        (["--commits", "HEAD~2"], ["pytest"], "none of 1 commit"),
    ],
)
def test_wrong_input_is_named(history, options, command, cause):
    result = backtest(*options, command=command)
    assert (result.status, cause in result.stderr) == (2, True), result.stderr


def test_tests_are_found_by_their_folder_and_a_strange_title_is_no_obstacle(project):
    tests = """
        import pytest
        from prices import label

        @pytest.mark.parametrize("text", [0], ids=["\\x1b[1m"])
        def test_coloured(text):
            assert label() == "Checkout"

        def test_ǅẞ例():
            assert label() == "Checkout"
    """
    settings = "[pytest]\npython_files = *.py\ntestpaths = tests\n"
    settings += "disable_test_id_escaping_and_forfeit_all_rights_to_community_support = true\n"
    files = {"prices.py": PRICES, "tests/labels.py": tests, "pytest.ini": settings}
    project.commit("Open", {".gitignore": IGNORED} | files)
    project.edit("prices.py", "Checkout", "Pay")
    project.edit("tests/labels.py", "Checkout", "Pay")
    project.commit("Rename the label")
    assert backtest("--probe-seconds", 0).status == 0
    assert len(case.find(Path("../out"))) == 1


def test_a_document_committed_as_a_link_and_a_path_set_by_the_command_are_no_obstacle(project):
    project.commit("Open", {".gitignore": IGNORED, "src/prices.py": PRICES, "test_a.py": TESTS})
    project.write({"NOTES": "word " * 2000})
    blob = project.git("hash-object", "-w", "NOTES")
    project.git("update-index", "--add", "--cacheinfo", f"120000,{blob},NOTES")
    project.git("commit", "-m", "Add notes")
    project.edit("src/prices.py", "Checkout", "Pay")
    project.edit("test_a.py", "Checkout", "Pay")
    Path("NOTES").unlink()
    project.commit("Rename the label")
    project.edit("src/prices.py", "Pay", "Buy")
    project.edit("test_a.py", "Pay", "Buy")
    project.commit("Rename it again")
    command = ("env", "PYTHONPATH=src", sys.executable, "-m", "pytest")
    assert backtest("--probe-seconds", 0, command=command).status == 0
    assert len(case.find(Path("../out"))) == 1
