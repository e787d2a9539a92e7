import ast
import re
import subprocess
import sys
import tomllib

import generated
import pytest
from project import ROOT, whyred

SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
# They name whyred's own source, the demo's project, and what may be read in a folder of secrets.
EXCUSED = {"calibration.py", "demo.py", "sensitive.py"}
EXCUSED |= {"older_errors.py"}  # It repeats how an earlier release read Go's crashes.
DATA = {"sample", "cases"}
SOURCES = [
    file.relative_to(ROOT)
    for folder in SETUPTOOLS["package-dir"].values()
    for file in sorted((ROOT / folder).rglob("*.py"))
    if DATA.isdisjoint(file.relative_to(ROOT).parts)
]


def code_of(file):
    """Its names and strings, without docstrings and comments."""
    tree = ast.parse((ROOT / file).read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")
    return ast.unparse(tree)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("knowledge", "homes"),
    [
        (
            r"(?i)\bpython|javascript|\bjava\b|\.(?:py|tsx?|jsx?|go|kt)\b|\[jt\]s|conftest",
            {"ecosystems"},
        ),
        (
            r"(?i)pytest|vitest|jest|playwright|mocha|gradle|surefire",
            {"ecosystems"},
        ),
        (r"JUnit|(?i:ctrf)|testsuite|xml\.", {"ecosystems"}),
        (r"GITHUB_|GITLAB_|\bCI_|GitHub|GitLab", {"forges"}),
    ],
)
def test_each_kind_of_outside_knowledge_stays_in_its_folder(knowledge, homes):
    found = {
        file: re.findall(knowledge, code_of(file))
        for file in SOURCES
        if file.parts[0] != "golden" and file.name not in EXCUSED
    }
    assert any(words for file, words in found.items() if homes & set(file.parts))
    assert {
        str(file): words for file, words in found.items() if words and not homes & set(file.parts)
    } == {}


@pytest.mark.slow
def test_pyright_rejects_a_miswired_row(tmp_path):
    for file in SOURCES:
        (tmp_path / "whyred" / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "whyred" / file).write_bytes((ROOT / file).read_bytes())
    table = tmp_path / "whyred/machine/table.py"
    miswired = [
        "Row(NORMALISED, BUNDLED, steps.bundle),",
        "Row(ANALYSED, FIXED, steps.bundle),",
        "Ask(TRIAGED, ROOT_CAUSED, steps.ask_verdict, steps.consult, steps.take_cause, ()),",
    ]
    top, start, rest = table.read_text().partition("TABLE = (\n")
    table.write_text(top + start + "\n".join([*miswired, rest]))
    command = [sys.executable, "-m", "pyright", "--pythonpath", sys.executable, table]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    first = top.count("\n") + 2
    assert {int(n) for n in re.findall(r"table.py:(\d+):\d+ - error", said)} == {
        first,
        first + 1,
        first + 2,
    }


def test_only_the_cli_reads_environment_variables():
    def reads(file):
        nodes = ast.walk(ast.parse((ROOT / file).read_bytes()))
        return any(
            isinstance(n, ast.Attribute) and ast.unparse(n) in ("os.environ", "os.getenv")
            for n in nodes
        )

    assert {file.parts[0] for file in SOURCES if reads(file) and "hooks" not in file.parts} == {
        "cli"
    }


def test_the_wheel_lists_every_package():
    assert set(SETUPTOOLS["packages"]) == {
        ".".join(["whyred", *file.parent.parts]) for file in SOURCES
    }


def test_the_wheel_carries_every_data_file():
    carried = {
        file
        for package, patterns in SETUPTOOLS["package-data"].items()
        for pattern in patterns
        for file in ROOT.joinpath(*package.split(".")[1:]).glob(pattern)
    }
    data = {
        file
        for folder in SETUPTOOLS["package-dir"].values()
        for file in (ROOT / folder).rglob("*.*")
        if file.is_file() and file.suffix not in (".py", ".pyc") and not file.name.startswith(".")
    }
    assert ROOT / "ecosystems/go/outline.scm" in data
    assert {file for file in data - carried if not file.is_relative_to(ROOT / "golden")} == set()


def test_hooks_can_share_one_folder():
    hooks = [each.name for each in (ROOT / "ecosystems").glob("**/hooks/*.*")]
    assert {name for name in hooks if hooks.count(name) > 1} == {"__init__.py"}


@pytest.mark.slow
@pytest.mark.parametrize("path", generated.FILES)
def test_what_the_docs_take_from_the_code_is_current(path):
    texts = (ROOT / path).read_text("utf-8"), generated.FILES[path](path)
    kept, current = (re.sub(r"(\d+) of \1 times", "", each) for each in texts)  # They are drawn.
    assert kept == current, "run `make docs`"


@pytest.mark.parametrize(
    "command",
    [
        *["test", "run", "batch", "review", "eval", "backtest", "trace", "demo"],
        "provoke",
        "verify",
        "history add",
        "history merge",
        "history show",
    ],
)
def test_the_docs_list_every_option(command):
    options = set(re.findall(r"--[a-z-]+", whyred(*command.split(), "--help").stdout)) - {"--help"}
    documented = set(re.findall(r"--[a-z-]+", (ROOT / "docs/commands.md").read_text("utf-8")))
    assert options
    assert options <= documented


def test_the_version_is_the_packages():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert whyred("--version").stdout == f"whyred {declared}\n"
