"""`whyred backtest`, with real pytest, on a history that holds one case of each kind."""

import json
import shutil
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
    made["fix"] = project.commit("Give ten their discount")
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
    assert f'commit 2 of 3, {history["fix"][:10]} "Give ten their discount"' in result.stderr
    assert "stale-test: no case, since the tests pass without its edits to them" in result.stderr
    said = " ".join(result.stdout.split())
    assert "both answered, and right, in 3 of 3. The best constant answer gets 3." in said
    scores = json.loads(Path("../out/eval.json").read_bytes())["classifiers"]
    assert (scores[2]["classifier"], scores[2]["both_answers_right"]["hits"]) == (
        "rules with probes",
        3,
    )
    culprits = [each.findings.proof.culprits[0].line for each in case.find(Path("../out"))]
    assert sorted(culprits) == [2, 2, 6]

    again = backtest()
    assert (again.status, again.stdout) == (0, result.stdout)
    assert again.stderr == (
        "whyred: 1 commit gave no case, since it does not edit both the product and a test.\n"
    )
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


def test_a_fix_on_a_merged_branch_gives_a_red_base_and_other_projects_keep_their_scores(project):
    buggy = PRICES.replace(">= 10", "> 10")
    project.commit("Open", {".gitignore": IGNORED, "prices.py": buggy, "test_prices.py": TESTS})
    project.git("switch", "-c", "topic")
    project.edit("prices.py", "> 10", ">= 10")
    project.edit("test_prices.py", "discount(20)", "discount(10)")
    project.commit("Count ten as bulk")
    project.commit("Add much else", {f"{name}.py": "x = 1\n" for name in "abcd"})
    project.git("switch", "main")
    project.commit("Work beside the branch", {"beside.py": "x = 1\n"})
    project.git("merge", "--no-edit", "topic")
    project.commit("Add a tax", {"tax.py": "RATE = 1\n"})
    project.commit("Raise the tax", {"tax.py": "RATE = 2\n"})
    planted = case.find(Path(case.__file__).resolve().parent / "cases")[0]
    other = Path("../out") / planted.app.name
    shutil.copytree(planted.app, other, ignore=shutil.ignore_patterns("cases"))
    shutil.copytree(planted.folder, other / "cases" / planted.folder.name)
    (other / "cases" / planted.folder.name / "recipe.json").unlink(missing_ok=True)
    (other / "recipe.json").unlink(missing_ok=True)
    (other / "backtest.json").touch()

    assert backtest("--commits", "HEAD~2").status == 0
    made = {e.label.bucket: e for e in case.find(Path("../out")) if e.app.name != other.name}
    assert {kind: (e.label.mine, e.label.commit_message) for kind, e in made.items()} == {
        "undone-fix": (True, "Add a tax"),
        "red-base": (False, "Raise the tax"),
    }
    assert made["red-base"].findings.mine is False
    rules = json.loads(Path("../out/eval.json").read_bytes())["classifiers"][1]
    assert (rules["joint"]["of"], len(rules["applications"])) == (3, 2)


def test_a_change_that_was_taken_back_is_no_regression_and_a_skipped_test_is_not_stale(project):
    project.commit("Open", {".gitignore": IGNORED, "prices.py": PRICES, "test_prices.py": TESTS})
    for old, new in (("Checkout", "Pay"), ("Pay", "Checkout")):
        project.edit("prices.py", old, new)
        project.edit("test_prices.py", old, new)
        project.commit(f"Fix the label as {new}")
    project.edit("prices.py", "return 5", "return 6")
    skipped = "import pytest\n@pytest.mark.skip\ndef test_bulk"
    project.edit("test_prices.py", "def test_bulk", skipped)
    project.commit("Leave the discount for later")
    said = backtest("--commits", "HEAD~2..", "--probe-seconds", 0).stderr
    assert "regression: no case, since it takes back a change that was meant" in said
    assert "stale-test: no case, since its own version of the test fails too, or is skip" in said


def test_a_runner_s_error_at_its_start_is_quoted(project, history):
    project.commit("Add a plugin", {"conftest.py": "import no_such_plugin\n"})
    result = backtest()
    assert (result.status, "No module named 'no_such_plugin'" in result.stderr) == (2, True)
