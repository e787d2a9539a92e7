import ast
import re
import tomllib

import generated
import pytest
from project import ROOT, whyred

LAYERS = ["schemas", "budget", "stages", "machine", "golden", "cli"]
STAGES = {
    "normalise",
    "analyse",
    "bundle",
    "triage",
    "root_cause",
    "fix",
    "report",
    "publish",
    "review",
}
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
        if LAYERS.index(imported[0]) > LAYERS.index(file.parts[0])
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


def test_only_the_cli_reads_environment_variables():
    def reads(file):
        nodes = ast.walk(ast.parse((ROOT / file).read_bytes()))
        return any(isinstance(n, ast.Attribute) and n.attr in ("environ", "getenv") for n in nodes)

    assert {file.parts[0] for file in SOURCES if reads(file)} == {"cli"}


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(["whyred", *file.parent.parts]) for file in SOURCES}


@pytest.mark.parametrize("path", generated.FILES)
def test_what_the_docs_take_from_the_code_is_current(path):
    assert (ROOT / path).read_text("utf-8") == generated.FILES[path](path), "run `make docs`"


@pytest.mark.parametrize(
    "command", ["run", "batch", "review", "eval", "history add", "history show", "trace", "demo"]
)
def test_the_docs_list_every_option(command):
    options = set(re.findall(r"--[a-z-]+", whyred(*command.split(), "--help").stdout)) - {"--help"}
    documented = set(re.findall(r"--[a-z-]+", (ROOT / "docs/commands.md").read_text("utf-8")))
    assert options
    assert options <= documented


def test_the_version_is_the_packages():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert whyred("--version").stdout == f"whyred {declared}\n"
