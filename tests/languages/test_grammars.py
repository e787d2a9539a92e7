"""Grammars cost start-up time, and their queries are data that the wheel must carry."""

import subprocess
import sys
import tomllib

from project import ROOT


def test_a_grammar_is_loaded_only_for_a_file_of_its_language():
    script = """
import sys
import whyred.machine.triage
from whyred.stages.shared.languages import language_of
for path in ("a.py", "a.kt", "a.go", "A.java"):
    language_of(path).outline(path, "")
    print(*sorted(each for each in sys.modules if each.startswith("tree_sitter_") and "." not in each))
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert said == ["", "", "tree_sitter_go", "tree_sitter_go tree_sitter_java"]


def test_the_wheel_carries_every_query():
    data = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"][
        "package-data"
    ]
    folder = ROOT / "stages/shared/languages"
    listed = {file for each in data["whyred.stages.shared.languages"] for file in folder.glob(each)}
    assert listed == set(folder.rglob("*.scm")) != set()
