"""`whyred eval`, on cases that a user captured with real pytest."""

import json
import shlex
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest
from model_server import TRIAGE, completion, may_use_tools, message, tool_use
from project import SHOP, Project, whyred

from whyred.golden import capture, case, floors, statistics, trial
from whyred.schemas.evaluation import Evaluation
from whyred.schemas.verdict import QUADRANTS

pytestmark = pytest.mark.slow


CHANGES = {
    "c1": ("shop/prices.py", ">=", ">", "Tidy the discount", "bulk", "app_code", "shop/prices.py"),
    "c2": ("shop/cart.py", "Checkout", "Pay now", "Rename the label", "label", "test_code", "tests/test_cart.py"),
}  # fmt: skip


def write_cases(scratch):
    app, project = scratch / "cases" / "shop", Project(scratch / "repo")
    project.commit(files=SHOP)
    shutil.copytree(project.root, app / "base", ignore=shutil.ignore_patterns(".git"))
    command = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.quote(sys.executable)} -m pytest --junitxml=$REPORT"
    recipe = {"install": "true", "command": command, "history": "PP"}
    (app / "recipe.json").write_text(json.dumps(recipe))
    for name, (path, old, new, subject, test, owner, culprit) in CHANGES.items():
        project.edit(path, old, new)
        folder = app / "cases" / name
        folder.mkdir(parents=True)
        project.git("diff", f"--output={folder / 'change.diff'}")
        project.git("checkout", ".")
        label = {"owner": owner, "determinism": "deterministic", "report": "report.xml"}
        label |= {"test": test, "culprit": culprit, "commit_message": subject}
        (folder / "case.json").write_text(json.dumps(label | {"why": "The answer, in words."}))
    return app


@pytest.fixture(scope="module")
def captured(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("golden")
    app = write_cases(scratch)
    assert capture.main(str(scratch / "work"), *map(str, (app / "cases").iterdir())) == 0
    return app


def scores(result):
    found = json.loads((result.out / "eval.json").read_bytes())["classifiers"]
    return {each["classifier"]: each for each in found}


def hits(share):
    return share["hits"], share["of"]


def test_capture_measures_the_reruns_and_hides_this_machine(captured):
    label = json.loads((captured / "cases/c1/case.json").read_bytes())
    assert label["reruns"] == {"failed": 5, "of": 5}
    assert sorted(label["history"]) == sorted(each.name for each in (captured / "runs").iterdir())
    assert str(captured.parents[1]) not in (captured / "cases/c1/report.xml").read_text()


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        ({"test": "label"}, "the test was passed in run 1"),
        ({"commit_message": "Add a subtleRegression"}, "'regression' in the commit message"),
    ],
)
def test_capture_refuses_a_wrong_label_and_a_leak(tmp_path, capsys, edit, complaint):
    file = write_cases(tmp_path) / "cases/c1/case.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | edit))
    assert capture.main(str(tmp_path / "work"), str(file.parent)) == 1
    assert complaint in capsys.readouterr().err


def test_the_baseline_and_the_rules_are_scored(captured):
    result = whyred("eval", captured.parent, "--ablate")
    found = scores(result)
    assert hits(found["baseline"]["joint"]) == (1, 2)
    assert found["baseline"]["confusion"]["stale test"] == {"regression": 1}
    assert hits(found["rules"]["joint"]) == hits(found["rules"]["first_suspect"]) == (2, 2)
    assert found["rules"]["ablation"]["without the diff"]["hits"] < 2
    assert "100% (2/2; 34% to" in result.stdout
    assert hits(found["rules"]["constants"]["joint"]) == (1, 2)
    row = "| Right on both axes | 50% (1/2; 10% to 90%) | 100% (2/2; 34% to 100%) | 100% (2/2; 34% to 100%) | 50% |"
    assert row in (result.out / "eval.md").read_text()
    assert "## Ablation" in (result.out / "eval.md").read_text()
    assert ElementTree.parse(result.out / "reliability.svg").find("{*}circle") is not None


def test_each_case_is_also_scored_without_its_source(captured):
    result = whyred("eval", captured)
    alone = json.loads((result.out / "eval.json").read_bytes())["without_source"]
    assert (alone["classifier"], alone["joint"]["of"]) == ("rules without source", 2)
    assert "rules without source" in (result.out / "eval.md").read_text()
    judged = trial.without_source(case.Case.read(captured / "cases/c1"))
    bundle = judged.value.bundle
    assert (bundle.test, bundle.product, bundle.diff.messages) == (None, (), ())
    assert (bundle.diff.files, bundle.analysis.outcomes) == (("shop/prices.py",), "PP")


def test_a_common_kind_does_not_carry_the_mean_over_kinds(captured):
    app = shutil.copytree(captured, Path("shop"))
    for name in ("c3", "c4"):
        shutil.copytree(app / "cases/c1", app / "cases" / name)
    found = scores(whyred("eval", app))
    baseline = found["baseline"]  # It calls all four regressions, and three are.
    assert hits(baseline["joint"]) == hits(baseline["constants"]["joint"]) == (3, 4)
    assert baseline["over_kinds"]["joint"]["mean"] == 0.5
    assert baseline["constants_over_kinds"]["joint"]["mean"] == 0.5
    assert found["rules"]["over_kinds"]["joint"]["mean"] == 1


def test_a_verdict_under_its_floor_is_named(captured):
    file = whyred("eval", captured).out / "eval.json"
    evaluation = msgspec.json.decode(file.read_bytes(), type=Evaluation)
    least = dict.fromkeys(QUADRANTS, 0) | {"regression": 1, "stale-test": 1}
    assert [*floors.shortfalls(evaluation, {"rules": least, "baseline": least})] == [
        "baseline: stale-test is right in 0 of 1, under 1."
    ]


def test_a_run_states_what_was_measured_until_the_rules_change(captured, shop):
    file = whyred("eval", captured).out / "calibration.json"
    shop.edit("shop/prices.py", ">=", ">")
    report = shop.pytest()
    assert "were right in 100% (34% to 100%) of 2 cases." in whyred("run", report).report
    file.write_text(file.read_text().replace('"fingerprint": "', '"fingerprint": "other'))
    assert "of 2 cases" not in whyred("run", report).report


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"version": 2}', "from a newer whyred"), ('{"version": 1,}', "trailing comma")],
)
def test_an_unreadable_calibration_file_is_named_and_left_alone(captured, text, cause):
    file = Path(".whyred/calibration.json")
    file.parent.mkdir()
    file.write_text(text)
    assert cause in whyred("eval", captured).stderr
    assert cause in whyred("run", captured / "cases/c1/report.xml").stderr
    assert file.read_text() == text


def test_a_model_is_sampled_and_its_calibration_is_its_own(captured, shop, anthropic):
    quoting = TRIAGE | {"evidence": ["def total(price, quantity):", "never sent"]}
    anthropic.script = [None, None, message(TRIAGE | {"owner": "environment"}), None]
    anthropic.answer = lambda _: message(quoting)
    model = scores(whyred("eval", captured, "--samples", "3"))["claude-sonnet-5-6"]
    assert hits(model["joint"]) == hits(model["model"]["self_consistency"]) == (1, 2)
    assert hits(model["model"]["invented_quotes"]) == (3, 4)
    assert model["model"]["usage"]["calls"] == 6
    assert not any("The answer, in words" in prompt for prompt in anthropic.prompts)

    anthropic.answer = lambda _: None
    shop.edit("shop/prices.py", ">=", ">")
    report = shop.pytest()
    assert "were right in 50%" in whyred("run", report).report
    assert "not measured" in whyred("run", report, "--model", "claude-haiku-4-5").report


def test_a_model_that_the_budget_cut_short_is_not_calibrated(captured, anthropic):
    result = whyred("eval", captured, "--max-tokens", "10")
    assert "left cases unanswered" in result.stderr
    assert "claude" not in (result.out / "calibration.json").read_text()


@pytest.mark.parametrize("api", ["anthropic", "openrouter"])
def test_the_ablation_lets_a_model_use_tools_for_a_few_steps(captured, request, api):
    server = request.getfixturevalue(api)

    def always_read(body):
        if may_use_tools(body):
            return tool_use(api, "read_file", path="shop/prices.py")
        return (message if api == "anthropic" else completion)(TRIAGE)

    server.answer = always_read
    result = whyred("eval", captured, "--samples", "1", "--ablate")
    *_, model = scores(result).values()
    assert hits(model["ablation"]["with tools, in several steps"]) == (1, 2)
    assert json.dumps(server.requests[-1].body).count("shop/prices.py, of 5 lines") == 4


@pytest.mark.parametrize(
    ("path", "text", "complaint"),
    [
        ("case.json", "{", "c1/case.json"),
        ("report.xml", "<testsuite", "c1/report.xml"),
        ("change.diff", "no diff\n", "cases/c1"),
    ],
)
def test_a_broken_case_is_named(captured, path, text, complaint):
    app = shutil.copytree(captured, Path("shop"))
    (app / "cases/c1" / path).write_text(text)
    result = whyred("eval", app)
    assert result.status == 2
    assert complaint in result.stderr


def test_the_statistics_match_worked_examples():
    assert statistics.share([True] * 41 + [False] * 13).interval == (0.631, 0.854)
    scored = [(0.9, True), (0.9, True), (0.6, True), (0.6, False), (0.3, False)]
    assert statistics.auroc(scored) == round(5.5 / 6, 3)
    assert statistics.calibration_error(statistics.reliability(scored)) == 0.14
    assert statistics.threshold(scored * 3) == 0.9


def test_a_git_hook_does_not_lead_it_into_the_users_repository(captured, shop, monkeypatch):
    head = shop.git("rev-parse", "HEAD")
    monkeypatch.setenv("GIT_DIR", str(shop.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(shop.root / ".git/index"))
    assert hits(scores(whyred("eval", captured))["rules"]["joint"]) == (2, 2)
    assert (shop.git("rev-parse", "HEAD"), shop.git("status", "--short")) == (head, "")


def test_a_link_out_of_a_case_is_not_followed(captured, anthropic):
    app = shutil.copytree(captured, Path("shop"))
    Path("private.md").write_text("A bulk order is hushed.")
    (app / "base/README.md").symlink_to(Path("private.md").resolve())
    whyred("eval", app, "--samples", "1")
    assert anthropic.prompts
    assert "hushed" not in "".join(anthropic.prompts)


def test_with_probes_it_runs_the_recipe_and_scores_apart(project, tmp_path):
    project.commit(files=SHOP)
    app = tmp_path / "apps/shop"
    shutil.copytree(project.root, app / "base", ignore=shutil.ignore_patterns(".git"))
    (case := app / "cases/c01").mkdir(parents=True)
    project.edit("shop/prices.py", "return 5", "return 6")
    (case / "change.diff").write_text(project.git("diff") + "\n")
    shutil.copy(project.pytest(), case)
    label = {
        "owner": "app_code",
        "determinism": "deterministic",
        "mine": True,
        "report": "report.xml",
        "test": "bulk",
    }
    (case / "case.json").write_text(json.dumps(label))
    recipe = {
        "install": f"touch {tmp_path}/installed",
        "command": f"{sys.executable} -m pytest --junitxml=$REPORT; touch {tmp_path}/escaped",
    }
    (app / "recipe.json").write_text(json.dumps(recipe))
    probed = json.loads((whyred("eval", app, "--probe").out / "eval.json").read_bytes())[
        "classifiers"
    ][2]
    assert (probed["classifier"], probed["mine_right"]["hits"]) == ("rules with probes", 1)
    assert (tmp_path / "installed").exists()
    assert not (tmp_path / "escaped").exists()
