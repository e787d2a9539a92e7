"""A step that whyred does not know is reported by what it printed, and not as a test."""

import re

import pytest
from probing import change, probe


@pytest.mark.slow
def test_its_last_lines_and_its_name_reach_the_report_and_the_prompt(project):
    change(project, {"words.py": "a = 1\n"}, {"words.py": "a = 1\nexit('Format ' + 'issues')\n"})
    result = probe("python words.py && pytest")
    [prompt] = result.triage["report"]["prompts"]
    for text in (result.stdout, result.report, prompt):
        assert "Format issues" in text
        assert "failed at `python words.py`, so `pytest` never ran" in text
        assert not re.search("failing test|the test|test run", text)
    assert "whyred run" not in result.stderr
