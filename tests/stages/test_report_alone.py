"""What the rules make of a report, a diff and a history, where they can read no source."""

import pytest
from scenes import Scene

from whyred.ecosystems import stacks
from whyred.schemas.verdict import Determinism, Quadrant
from whyred.stages.triage.advice import advise

pytestmark = pytest.mark.slow

ERROR = "AssertionError: assert 6 == 4"
OTHER_FILE = {"other.py": "def rate():\n    return 7\n"}
UNRELATED = {"files": OTHER_FILE, "edits": [["return 7", "return vat()"]]}


def alone(project, **fields):
    return Scene(has_source=False, **fields).judged(project)


def names(judged):
    return {each.name for each in judged.signals}


def answers(judged):
    advice = advise(judged, judged.hint)
    return tuple(each and each.value for each in (advice.mine, advice.rerun_helps))


def test_code_that_can_not_be_read_is_no_sign_of_a_broken_setup(project):
    judged = alone(project, history=["", ""], **UNRELATED)
    assert judged.hint.quadrant is Quadrant.REGRESSION
    assert (judged.hint.unclear, answers(judged)) == (True, (None, None))


def test_a_missing_commit_message_is_not_about_something_else(project):
    assert "commit_is_about_something_else" not in names(alone(project, edits=[["* 2", "* 3"]]))


@pytest.mark.parametrize(
    "history",
    [
        ["", "?", "", "?", "", "?", ""],
        ["", ERROR, "", ERROR, *[""] * 20],
        ["", ERROR, "", ERROR, "", ERROR, ERROR, ERROR],
    ],
    ids=["with unknown errors", "long ago", "and is back"],
)
def test_a_test_that_came_and_went_is_intermittent(project, history):
    judged = alone(project, history=history, files={"NOTES.md": "Draft"}, edits=[["Draft", "Done"]])
    assert judged.hint.determinism is Determinism.INTERMITTENT


def test_a_flake_of_main_acquits_no_change_that_the_test_may_run(project):
    assert answers(alone(project, history=["", ERROR, "", ERROR, ""], **UNRELATED)) == (None, None)


def test_a_red_main_excuses_no_other_values_where_the_test_may_run_the_change(project):
    history = ["AssertionError: assert 5 == 4"] * 2
    assert answers(alone(project, history=history, **UNRELATED))[0] is None


@pytest.mark.parametrize(
    ("product", "edit"),
    [
        ("with self._lock:\n    count(n)\nreturn n", ["with self._lock:\n        count(n)", "count(n)"]),
        ("return [ask(n)]", ["[ask(n)]", "[each.result() for each in as_completed(jobs)]"]),
    ],
    ids=["a lock goes", "results come as they arrive"],
)  # fmt: skip
def test_the_diff_alone_can_show_a_race(project, product, edit):
    assert alone(project, product=product, edits=[edit]).hint.quadrant is Quadrant.PRODUCT_RACE


@pytest.mark.parametrize(("actual", "is_race"), [("['b', 'a']", True), ("['a']", False)])
def test_a_new_set_is_a_race_only_if_the_order_is_wrong(project, actual, is_race):
    error = f"AssertionError: assert {actual} == ['a', 'b']"
    judged = alone(project, error=error, edits=[["n * 2", "list(set(n))"]])
    assert (judged.hint.quadrant is Quadrant.PRODUCT_RACE) is is_race


def test_the_right_items_in_another_order_are_intermittent(project):
    judged = alone(project, error="AssertionError: assert ['b', 'a'] == ['a', 'b']", **UNRELATED)
    assert judged.hint.determinism is Determinism.INTERMITTENT


def test_the_projects_own_module_is_known_from_the_diff(project):
    error = "ImportError: cannot import name 'label' from 'shop'"
    judged = alone(project, error=error, edits=[["def label", "def caption"]])
    assert "third_party_code_missing" not in names(judged)


@pytest.mark.parametrize(
    ("draw", "error", "varies"),
    [
        ("uuid.uuid1()", ERROR, False),
        ("uuid.uuid1()", "AssertionError: assert ['b', 'a'] == ['a', 'b']", True),
        ("random.random()", ERROR, True),
    ],
)
def test_an_identifier_is_chance_only_where_it_can_decide_an_order(project, draw, error, varies):
    judged = Scene(test=f"key = {draw}\nassert total(key) == 4", error=error).judged(project)
    assert (judged.hint.determinism is Determinism.INTERMITTENT) is varies


@pytest.mark.parametrize(
    "stack",
    [
        "clock = <Clock()>\n\n    def test_it(clock):\n        sleep(1)\n>       check()\n"
        "E       assert 0\n\ntest_a.py:9: AssertionError",
        "   7 | test('it', () => {\n   8 |   sleep(1)\n>  9 |   check()\n     |   ^\n  10 | })\n"
        "    at /ci/a.test.js:9:3",
    ],
)
def test_the_source_that_a_runner_quotes_keeps_its_line_numbers(stack):
    ((_, start, lines),) = stacks.quoted_source(stack)
    numbered = {line.strip(): number for number, line in enumerate(lines, start)}
    assert (numbered["sleep(1)"], numbered["check()"], lines[-1].strip()) == (8, 9, "check()")
    assert "Clock()" not in "".join(lines)


@pytest.mark.parametrize(
    ("wait", "is_fixed"),
    [
        ("time.sleep(0.1)", True),
        ("while not total(2):\n        time.sleep(0.1)", False),
        ("def slow():\n        time.sleep(0.1)", False),
    ],
)
def test_a_sleep_is_seen_in_a_test_that_the_diff_adds(project, wait, is_fixed):
    added = f"def test_total():\n    {wait}\n    assert total(2) == 5"
    edit = ["def test_total():\n    assert total(2) == 4", added]
    assert ("test_sleeps_for_a_fixed_time" in names(alone(project, edits=[edit]))) is is_fixed
