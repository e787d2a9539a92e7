import ast
import re
import subprocess
import sys
import tomllib

import generated
import pytest
from project import ROOT, whyred

LAYERS = ["schemas", "budget", "stages", "sandbox", "machine", "golden", "cli"]
STAGES = {
    "known",
    "normalise",
    "analyse",
    "bundle",
    "probe",
    "triage",
    "root_cause",
    "fix",
    "report",
    "publish",
    "review",
}
# They name whyred's own source, the demo's project, and what may be read in a folder of secrets.
EXCUSED = {"calibration.py", "demo.py", "sensitive.py"}
DATA = {"sample", "cases"}
SOURCES = [
    file.relative_to(ROOT)
    for layer in LAYERS
    for file in sorted((ROOT / layer).rglob("*.py"))
    if DATA.isdisjoint(file.relative_to(ROOT).parts)
]


def own_imports(file):
    for node in ast.walk(ast.parse((ROOT / file).read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            package = [*file.parts[: -node.level], *filter(None, (node.module or "").split("."))]
            yield from ([*package, alias.name] for alias in node.names)


def test_each_folder_imports_only_from_those_above_it():
    upward = [
        (str(file), imported)
        for file in SOURCES
        for imported in own_imports(file)
        if LAYERS.index(imported[0]) > LAYERS.index(file.parts[0]) and imported[0] != "sandbox"
    ]
    assert len(SOURCES) > 50
    assert upward == []


def test_stages_never_call_each_other():
    crossing = [
        (str(file), imported)
        for file in SOURCES
        if file.parts[0] == "stages"
        for imported in own_imports(file)
        if imported[0] == "stages" and imported[1] in STAGES - {file.parts[1].removesuffix(".py")}
    ]
    assert crossing == []


def test_stages_shows_only_stages():
    assert {f.parts[1].removesuffix(".py") for f in SOURCES if f.parts[0] == "stages"} == {
        *STAGES,
        "shared",
        "__init__",
    }


def code_of(file):
    """Its names and strings, without docstrings and comments."""
    tree = ast.parse((ROOT / file).read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant("")
    return ast.unparse(tree)


@pytest.mark.parametrize(
    ("knowledge", "homes"),
    [
        (
            r"(?i)\bpython|javascript|\bjava\b|\.(?:py|tsx?|jsx?|go|kt)\b|\[jt\]s|conftest",
            {"languages", "runners", "formats"},
        ),
        (
            r"(?i)pytest|vitest|jest|playwright|mocha|gradle|surefire",
            {"runners", "formats", "languages"},
        ),
        (r"JUnit|(?i:ctrf)|testsuite|xml\.", {"formats", "runners"}),
        (r"GITHUB_|GITLAB_|\bCI_|GitHub|GitLab", {"publish"}),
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
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(["whyred", *file.parent.parts]) for file in SOURCES}


@pytest.mark.parametrize("path", generated.FILES)
def test_what_the_docs_take_from_the_code_is_current(path):
    texts = (ROOT / path).read_text("utf-8"), generated.FILES[path](path)
    kept, current = (re.sub(r"(\d+) of \1 times", "", each) for each in texts)  # They are drawn.
    assert kept == current, "run `make docs`"


@pytest.mark.parametrize(
    "command",
    [
        *["test", "run", "batch", "review", "eval", "backtest", "trace", "demo"],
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
