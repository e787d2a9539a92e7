"""The fit of the weights, and its check on projects left out."""

import tomllib

from whyred.golden.fit.__main__ import rewritten
from whyred.golden.fit.regression import Sample, fit
from whyred.golden.fit.validation import gains
from whyred.schemas.verdict import Quadrant
from whyred.stages.triage.weights import RULES_FILE, Weights, meanings

HINT, OTHER = (
    "diff_adds_the_raise",
    "diff_changes_only_a_value",
)  # Both may only speak for a stale test.


def samples(truth, *signals, projects="abc"):
    return [Sample(each, frozenset(signals), truth, 5) for each in projects]


def test_a_signal_learns_what_it_goes_with():
    weights = Weights(fit(samples(Quadrant.STALE_TEST, HINT) + samples(Quadrant.REGRESSION)))
    quadrant, chance, _ = weights.likeliest(frozenset({HINT}))
    assert (quadrant, chance > 0.7) == (Quadrant.STALE_TEST, True)
    assert weights.likeliest(frozenset())[0] is Quadrant.REGRESSION


def test_no_weight_changes_its_sign_and_no_judged_one_moves():
    found = fit(samples(Quadrant.REGRESSION, HINT, "network_error") + samples(Quadrant.STALE_TEST))
    assert found[HINT]["stale_test"] == 0
    assert Weights(found).of["network_error"] == meanings()["network_error"].judged


def test_a_signal_that_holds_in_one_project_alone_gains_nothing():
    every = [
        *samples(Quadrant.REGRESSION),
        *samples(Quadrant.STALE_TEST, HINT),
        *samples(Quadrant.STALE_TEST, OTHER, projects="a"),
        *samples(Quadrant.REGRESSION, OTHER, projects="bc"),
    ]
    gained = gains(every, fit(every))
    assert gained[HINT] > 1
    assert gained[OTHER] < 0


def test_only_the_fitted_weights_are_rewritten():
    text = RULES_FILE.read_text(encoding="utf-8")
    same = {name: each.fitted for name, each in meanings().items()}
    assert rewritten(text, same) == text
    expected, moved = tomllib.loads(text), dict.fromkeys(same[HINT], 0.5)
    expected[HINT]["fitted"] = moved
    assert tomllib.loads(rewritten(text, same | {HINT: moved})) == expected
