"""`mine` and `rerun_helps`: each is given only on evidence."""

import json
from pathlib import Path

import pytest
from project import ROOT, quadrant, vitest, whyred

WRONG_TOTAL = "AssertionError: expected 3 to be 4\n    at /ci/tests/a.test.js:3:9"
APP = {
    "src/cart.js": "export function total() {\n  return 4;\n}\n\nexport function unused() {\n  return 1;\n}\n",
    "tests/a.test.js": "import { total } from '../src/cart.js';\ntest('adds', () => {\n  expect(total()).toBe(4);\n});\n",
}
FLAKY = (None, WRONG_TOTAL, None, None, WRONG_TOTAL, None)


@pytest.fixture
def app(project):
    project.commit(files=APP)
    project.git("switch", "-c", "feature")
    return project


def remember(*errors):
    whyred("history", "add", *(vitest(f"report-{n}.json", adds=e) for n, e in enumerate(errors)))


def answers(result):
    return result.failure["mine"], result.failure["rerun_helps"]


def test_no_evidence_gives_no_answer_no_suspect_and_no_guess():
    result = whyred("run", vitest(adds="Error: no"))
    assert (answers(result), result.failure["suspects"]) == ((None, None), [])
    assert "**1. Not known**" in result.report
    assert "Inferred" not in result.report


def test_a_flake_of_main_acquits_a_change_that_it_does_not_run(app):
    remember(*FLAKY)
    app.edit("src/cart.js", "return 1", "return 2")
    result = whyred("run", vitest(adds=WRONG_TOTAL), "--fail-on", "new")
    assert (answers(result), result.status) == ((False, True), 0)
    assert "Observed: The same error is in 2 of 6 runs on main." in result.report
    assert result.pack["fixes"] == []


def test_a_flake_of_main_does_not_acquit_a_change_to_what_it_tests(app):
    remember(*FLAKY)
    app.edit("src/cart.js", "return 4", "return 3")
    assert answers(whyred("run", vitest(adds=WRONG_TOTAL))) == (None, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/seed.json", "{}"),
        ("src/row.hbs", "{{name}}"),
        ("src/other.js", "export function (((("),
    ],
)
def test_a_file_that_was_not_followed_is_named_and_acquits_nobody(app, path, text):
    remember(None, WRONG_TOTAL, None)
    app.commit(files={path: text})
    result = whyred("run", vitest(adds=WRONG_TOTAL), "--fail-on", "new")
    assert (answers(result), result.status) == ((None, None), 1)
    assert path in result.degraded["unknown_reach"]
    assert "edits nothing" not in result.everything


def test_an_import_that_leads_nowhere_leaves_the_reach_unknown(app):
    app.edit("src/cart.js", "export function total", "import '@/lost';\nexport function total")
    app.commit()
    app.edit("src/cart.js", "return 1", "return 2")
    result = whyred("run", vitest(adds=WRONG_TOTAL), "--base", "HEAD")
    assert "@/lost" in result.degraded["unknown_reach"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "error",
    [
        "Error: Worker exited unexpectedly",
        "Error: Test timed out in 5000ms.",
        "AssertionError: expected 'Service Unavailable' to be 'OK'",
        "Error: getaddrinfo ENOTFOUND api.exmaple.com",
    ],
)
def test_what_sounds_like_the_machine_does_not_acquit_code_that_the_test_runs(app, error):
    app.edit("src/cart.js", "return 4", "return ask()")
    mine, rerun_helps = answers(whyred("run", vitest(adds=error)))
    assert mine is not False
    assert rerun_helps is not True


@pytest.mark.parametrize(
    ("changed", "acquits"), [("NOTES.md", True), ("package.json", False), (".env.test", False)]
)
def test_an_outage_acquits_unless_the_setup_changed(app, changed, acquits):
    app.commit(files={changed: "{}"})
    result = whyred("run", vitest(adds="Error: getaddrinfo EAI_AGAIN api.example.com"))
    assert (result.failure["mine"] is False, result.failure["rerun_helps"] is True) == (
        acquits,
        acquits,
    )


def test_a_pass_at_this_commit_does_not_acquit(app):
    app.edit("src/cart.js", "return 4", "return race()")
    again = vitest("report-2.json", adds=None)
    assert answers(whyred("run", vitest(adds=WRONG_TOTAL), "--rerun", again)) == (None, True)


def test_after_a_failed_rerun_the_advice_moves_on():
    result = whyred("run", vitest(adds="Error: no"), "--rerun", vitest("2.json", adds="Error: no"))
    assert answers(result) == (None, False)
    assert "run it on the base commit" in result.report
    assert "Observed: It failed again in 1 rerun." in result.report


@pytest.mark.parametrize(("lines", "attempts"), [([3, 3, 3], 3), ([3, 4], 1), ([3, 4, 3, 4], 2)])
def test_several_errors_of_one_attempt_are_not_several_attempts(lines, attempts):
    messages = [f"AssertionError: soft\n    at /ci/tests/a.test.js:{line}:1" for line in lines]
    result = whyred("run", vitest(adds={"status": "failed", "failureMessages": messages}))
    assert (f"failed in all {attempts} attempts" in result.report) is (attempts > 1)
    assert ("attempts" in result.report) is (attempts > 1)
    assert quadrant(result.failure)[1] == "deterministic"


def test_a_test_that_the_change_adds_is_its_own(app):
    app.commit(files={"tests/b.test.js": "test('is new', () => {\n  expect(1).toBe(2);\n});\n"})
    assert (
        whyred("run", vitest(file="/ci/tests/b.test.js", **{"is new": "Error: no"})).failure["mine"]
        is True
    )


@pytest.mark.slow
def test_the_place_of_the_error_stands_apart_from_the_suspect(shop):
    shop.edit("shop/prices.py", ">=", ">")
    result = whyred("run", shop.pytest())
    assert answers(result) == (True, False)
    assert "raised at `tests/test_cart.py:" in result.report
    assert "Suspect: `shop/prices.py:2`, a changed line" in result.report
    assert result.failure["command"] == "pytest tests/test_cart.py::test_bulk_order"


@pytest.mark.slow
def test_a_prompt_takes_no_side_where_intent_decides(shop):
    shop.edit("shop/cart.py", "Checkout", "Pay now")
    (fix,) = whyred("run", shop.pytest()).pack["fixes"]
    assert fix["path"] == "shop/cart.py"
    assert "whether the new behaviour was meant" in fix["agent_prompt"]


@pytest.mark.slow
def test_a_failure_of_main_gets_no_fix(shop):
    shop.edit("shop/prices.py", ">=", ">")
    whyred("history", "add", shop.pytest("old.xml"))
    result = whyred("run", shop.pytest())
    assert (result.failure["mine"], result.pack["fixes"]) == (False, [])


@pytest.mark.slow
def test_eval_scores_the_answers():
    whyred("eval", ROOT / "golden/cases/noteboard")
    rules = json.loads(Path(".whyred/eval.json").read_bytes())["classifiers"][1]
    assert rules["false_acquittals"]["hits"] == 0
    assert rules["rerun_helps_right"]["of"] == rules["rerun_helps_given"]["hits"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("words", ["AssertionError: expected 3 to be 4", "Error: got 3, want 4"])
@pytest.mark.parametrize(("edited", "mine"), [("return 4", None), ("return 1", False)])
def test_a_red_main_excuses_other_values_only_where_the_change_is_not_run(app, edited, mine, words):
    error = f"{words}\n    at /ci/tests/a.test.js:3:9"
    remember(error, error)
    app.edit("src/cart.js", edited, "return 9")
    result = whyred("run", vitest(adds=error.replace(" 3", " 9")), "--fail-on", "new")
    assert (result.failure["mine"], result.status) == (mine, int(mine is None))


def test_a_flake_of_main_does_not_acquit_a_new_test_before_it(app):
    remember(*FLAKY)
    app.edit(
        "tests/a.test.js", "});\n", "});\ntest('spies', () => {\n  vi.spyOn(Math, 'max');\n});\n"
    )
    result = whyred("run", vitest(spies=None, adds=WRONG_TOTAL), "--fail-on", "new")
    assert (answers(result), result.status) == ((None, None), 1)


def test_a_pass_without_the_earlier_tests_is_no_flake():
    alone = vitest("again.json", adds=None)
    assert answers(whyred("run", vitest(leaks=None, adds="Error: no"), "--rerun", alone)) == (
        None,
        None,
    )


@pytest.mark.slow
def test_one_reworded_line_is_one_cause_and_one_fix(shop):
    shop.commit(
        files={
            "tests/test_more.py": "from shop.cart import label\n\ndef test_upper():\n    assert label().upper() == 'CHECKOUT'\n"
        }
    )
    shop.edit("shop/cart.py", "Checkout", "Pay now")
    result = whyred("run", shop.pytest(), "--base", "HEAD")
    assert (len(result.failures), len(result.pack["fixes"])) == (2, 1)
