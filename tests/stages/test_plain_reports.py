"""The report points at the right line, and says what to do with it."""

import pytest
from probing import change, probe

from whyred.checkout.files import Checkout
from whyred.ecosystems.packages import Project
from whyred.ecosystems.relocking import locks_of
from whyred.schemas.proof import Culprit
from whyred.stages.report.causes import rest_of

WORKFLOW = """
    jobs:
      test:
        steps:
          - uses: astral-sh/setup-uv@v6
            with:
              prune-cache: false
          - run: whyred test -- pytest
"""


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('"description": "Wraps zod",\n"keywords": ["zod"],\n"zod": "^3",\n"zod": "NEW"', 4),
        ('description = "Wraps zod"\ndependencies = ["six", "zod>=1"]', 2),
        ('description = "Wraps zod"\ndependencies = ["zod"]', 2),
        ("# zod is slow\nzod", 2),
        ("zodiac", None),
    ],
)
def test_a_package_is_placed_where_it_is_asked_for(tmp_path, text, line):
    project = Project(tmp_path, "", (), (), lambda _: text, lambda _: text.replace("NEW", "OLD"))
    assert project.place_in("manifest", "zod").line == line


def test_a_pin_outdates_the_nearest_lock_file_of_its_own_kind(project):
    project.commit("Start", {"uv.lock": "", "yarn.lock": "", "api/pyproject.toml": ""})
    assert locks_of("api/pyproject.toml", Checkout(project.root)) == {"uv.lock": "uv lock"}


def test_only_a_hunk_that_its_excerpt_cuts_says_where_it_ends():
    assert [rest_of(Culprit("a.py", 261, end)) for end in (264, 281)] == ["", " to 281"]


@pytest.mark.slow
def test_a_workflow_line_that_nothing_ties_to_an_older_failure_is_no_suspect(project):
    path, test = (
        ".github/workflows/tests.yaml",
        "import base64\ndef test_a(): base64.b64decode('a')",
    )
    change(project, {path: WORKFLOW, "test_a.py": test}, {path: ("false", "true")})
    project.commit("Set a variable", {path: f"{WORKFLOW}    env: {{MODE: strict}}\n"})
    result = probe("pytest")
    assert path not in [each["path"] for each in result.failure["suspects"]]
    assert "see whether CI is red on the base commit" in result.stdout
