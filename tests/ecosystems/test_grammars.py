"""Grammars cost start-up time."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


def test_a_grammar_is_loaded_only_for_a_file_of_its_language():
    script = """
import sys
import whyred.machine.triage
from whyred.ecosystems.languages import language_of
for path in ("a.py", "a.kt", "a.go", "A.java"):
    language_of(path).outline(path, "")
    print(*sorted(each for each in sys.modules if each.startswith("tree_sitter_") and "." not in each))
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert said == ["", "", "tree_sitter_go", "tree_sitter_go tree_sitter_java"]
