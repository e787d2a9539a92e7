"""The labelled cases themselves, and the figures that are published from them."""

import json
from collections import Counter

import pytest
from project import ROOT, vitest, whyred

from whyred.golden import case, floors
from whyred.golden.leaks import leaks
from whyred.schemas.verdict import Determinism
from whyred.stages.triage import calibration

pytestmark = pytest.mark.slow


FOLDER = ROOT / "golden/cases"
CASES = case.find(FOLDER)
HELD_OUT = ("lendery", "parkade", "podsync", "rotaplan", "tollgate")
FITTED = ("boxoffice", "claimsdesk", "dispatchd", "fieldlog", "greengrocer", "noteboard", "stockroom")  # fmt: skip
HARD_BUCKETS = ("slow-runner", "data-dependent-test", "dependency-noise", "state-leak", "misleading-history")  # fmt: skip


def test_the_set_is_large_and_varied():
    buckets = Counter(each.label.bucket for each in CASES)
    assert len(CASES) >= 130
    assert buckets["product-race"] >= 20
    assert min(buckets[name] for name in HARD_BUCKETS) >= 2
    assert {each.app.name for each in CASES} == {*HELD_OUT, *FITTED}


def test_the_reruns_bear_out_each_label():
    for each in CASES:
        reruns = each.label.reruns
        assert reruns.failed > 0, each.name
        if each.label.determinism is Determinism.DETERMINISTIC:
            assert reruns.failed == reruns.of, each.name


def test_no_case_gives_its_answer_away():
    assert [leak for each in CASES for leak in leaks(each)] == []


def test_the_held_out_figures_are_current_and_no_worse():
    result = whyred("eval", *(FOLDER / name for name in HELD_OUT), "--ablate")
    scores = json.loads((result.out / "eval.json").read_bytes())["classifiers"][1]
    for name, floor in (("joint", 0.7), ("race_recall", 0.55), ("race_precision", 0.55)):
        assert scores[name]["hits"] >= floor * scores[name]["of"], name
    assert floors.main("held-out", result.out / "eval.json") is None
    for file in (ROOT / "docs/evaluation/planted").iterdir():
        assert file.read_bytes() == (result.out / file.name).read_bytes(), "run `make eval`"


def test_the_figures_from_real_projects_are_those_of_these_rules():
    shipped = calibration.find("rules", [])
    assert shipped, "run `make fit`"
    published, readme = (
        (ROOT / page).read_text("utf-8") for page in ("docs/evaluation/real/eval.md", "README.md")
    )
    assert f"/{shipped.cases};" in published
    quoted = [row for row in readme.split("\n") if "% (" in row and row.startswith("|")]
    assert quoted
    assert set(quoted) <= set(published.split("\n"))


@pytest.mark.parametrize(("file", "is_measured"), [("a.test.ts", True), ("a_test.go", False)])
def test_no_figure_is_claimed_for_a_language_that_was_not_measured(file, is_measured):
    report = whyred("run", vitest(file=f"/ci/{file}", adds="Error: no")).report
    assert ("from real projects" in report, "not measured" not in report) == (is_measured,) * 2


def test_each_verdict_holds_its_floor_where_the_rules_were_fitted():
    result = whyred("eval", *(FOLDER / name for name in FITTED))
    assert floors.main("fitted", result.out / "eval.json") is None
