"""What says nothing about a failure does not move its verdict."""

import pytest
from project import Project
from scenes import Scene

SCENES = {
    "a slip": {"edits": [["n * 2", "n + 2"]], "message": "Speed up the total"},
    "a decision": {
        "product": "return 'gross'",
        "error": "AssertionError: assert 'taxed' == 'gross'",
        "edits": [["return 'gross'", "return 'taxed'"]],
        "message": "Call the total taxed",
    },
    "a silent rewording": {
        "product": "return 'gross'",
        "error": "AssertionError: assert 'taxed' == 'gross'",
        "edits": [["return 'gross'", "return 'taxed'"]],
        "message": "Tidy up",
    },
    "an outage": {"error": "ConnectionResetError: by peer", "edits": [["return 70", "return 71"]]},
}
FILES = {"other.py": "def rate():\n    return 70\n", "docs/logo.md": "It is blue.\n"} | {
    f"pages/page{n}.py": f"def width():\n    return {n} + 80{n}\n" for n in range(60)
}
NOISE = {
    "a trailer": ("\n\nCo-authored-by: Taxed Total <t@example.com>\nFixes: #12\nCc: taxed", []),
    "an unrelated doc": ("", [["is blue", "is green, and no longer taxed"]]),
    "sixty more files": ("", [[f" {n} + 80{n}\n", f" {n}\n"] for n in range(60)]),
}


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.parametrize("name", SCENES)
def test_noise_moves_neither_the_verdict_nor_its_confidence(tmp_path, monkeypatch, name, noise):
    def verdict(folder, trailer="", edits=()):
        project, scene = Project(tmp_path / folder), Scene(**SCENES[name], files=FILES)
        monkeypatch.chdir(project.root)
        scene.message += trailer
        scene.edits = [*scene.edits, *edits]
        hint = scene.judged(project).hint
        return hint.quadrant, hint.confidence

    quadrant, confidence = verdict("quiet")
    assert verdict("noisy", *NOISE[noise]) == (quadrant, pytest.approx(confidence, abs=0.03))


def test_a_well_described_commit_that_also_edits_tests_can_hold_a_regression(project):
    scene = Scene(
        product="return n * 2",
        above="def test_bulk():\n    assert total(100) == 200",
        files={"CHANGELOG.md": "# Changes\n"},
        edits=[
            ["return n * 2", "if n > 1:\n        n += extra(n)\n    return n * 2"],
            ["== 200", "== 180"],
            ["# Changes", "# Changes\n\n- The total of a bulk order has a discount."],
        ],
        message="Give bulk orders a discount\n\nThe total is lower from 100 items.",
    )
    assert scene.judged(project).hint.quadrant.label == "regression"


def test_a_changelog_that_names_the_old_value_and_the_new_outweighs_a_silent_commit(project):
    scene = Scene(
        product="return 'Log in'",
        error="AssertionError: assert 'Sign in' == 'Log in'",
        files={"CHANGELOG.md": "# Changes\n"},
        edits=[["Log in", "Sign in"], ["# Changes", "# Changes\n\n- Log in is now Sign in."]],
    )
    assert scene.judged(project).hint.quadrant.label == "stale test"
