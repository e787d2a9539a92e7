"""Outlines Go: what `outline.scm` sees, and the packages and types that names belong to."""

import re
from pathlib import Path

import tree_sitter_go

from ...schemas.bundle import Trait
from ..outline import ALL, UNTRACED, Definition, Import, Kind, Outline
from ..query_outline import Grammar, Reading, text_of
from .modules import OWN_PACKAGE

GRAMMAR = Grammar(
    Path(__file__).with_suffix(".scm"),
    tree_sitter_go.language(),
    {
        Trait.SLEEP: r"time\.Sleep",
        Trait.TIME_LIMIT: r"time\.After|context\.With(?:Timeout|Deadline)|Set\w*Deadline",
        Trait.PINNED: r"rand\.(?:Seed|NewSource|NewPCG)|synctest\.\w+|NewFakeClock\w*",
        Trait.RANDOM: r"(?:rand|gofakeit)\.\w+|uuid\.New\w*",
        Trait.STOPWATCH: r"time\.(?:Since|Until)",
        Trait.CLOCK: r"time\.Now",
        Trait.UNORDERED: r"maps\.(?:Keys|Values)|MapKeys",
        Trait.CONCURRENT: r"Go|time\.(?:AfterFunc|NewTicker|Tick)",
        Trait.WAIT: r"Wait|Eventually\w*",
        Trait.LOCK: r"R?Lock|atomic\.\w+",
        Trait.SHARED_WRITE: r"os\.(?:Setenv|Unsetenv|Chdir)",
    },
)
# Methods that the standard library calls on whatever value has them.
_IMPLICIT = re.compile(
    r"String|Error|Unwrap|Is|Format|ServeHTTP|RoundTrip|Len|Less|Swap|Read|Write|Scan|Value"
    r"|(?:M|Unm)arshal\w+"
)
# Built in, or on so many types that the name says nothing.
_EVERYWHERE = re.compile(
    r"len|cap|append|make|new|copy|delete|close|clear|min|max|string|String|Error|Close"
)
_RUNS_UNLINKED_CODE = re.compile(r"os/exec|plugin|go/(?:parser|build)|.+/go/packages")
_VERSION = re.compile(r"[/.]v\d+$")


def outline(path: str, source: str) -> Outline:
    reading = Reading(GRAMMAR, path, source)
    reading.outline.imports.append(Import(OWN_PACKAGE, ALL))
    packages = _packages(reading)
    _qualify(reading, packages)
    _follow_calls(reading, packages)
    _attach_methods(reading, last_line=source.count("\n") + 1)
    for node, directive in reading.pairs("embedding", "embed"):
        if variable := reading.around(node):
            variable.strings.add(directive)
    for each in reading.outline.definitions:
        if each.kind is Kind.TEST and not path.endswith("_test.go"):
            each.kind = Kind.FUNCTION
    return reading.outline


def _packages(reading: Reading) -> dict[str, str]:
    """Notes each @import, and returns their paths by their @alias or their usual name."""
    found: dict[str, str] = {}
    for node, alias in reading.pairs("import", "alias"):
        module = text_of(node)[1:-1]
        found[alias or _VERSION.sub("", module).rpartition("/")[2]] = module
        reading.outline.imports.append(Import(module, ALL if alias == "." else ""))
        if _RUNS_UNLINKED_CODE.fullmatch(module):
            reading.outline.imports.append(Import(UNTRACED + module))
    return found


def _qualify(reading: Reading, packages: dict[str, str]) -> None:
    """A name @selected from a @qualifier is a package's, or else a member of some value."""
    imports: dict[Import, None] = {}
    variables = reading.texts("local")
    for node, qualifier in reading.pairs("selected", "qualifier"):
        if user := reading.around(node):
            name = text_of(node)
            if qualifier in packages:
                user.names.add(f"{qualifier}.{name}")
                imports[Import(packages[qualifier], f"{qualifier}.{name}", name)] = None
            if qualifier not in packages or qualifier in variables:
                user.members.add(name)
    reading.outline.imports += imports


def _follow_calls(reading: Reading, packages: dict[str, str]) -> None:
    """A @callee leads to all its namesakes in the package: each type's, and each system's."""
    imports: dict[Import, None] = {}
    testers = reading.texts("tester")
    for node, operand in reading.pairs("callee", "operand"):
        name = text_of(node)
        is_elsewhere = operand in packages or operand in testers or _EVERYWHERE.fullmatch(name)
        if (user := reading.around(node)) and not is_elsewhere:
            user.names.add(f"{name}()")
            imports[Import(OWN_PACKAGE, f"{name}()", name)] = None
    reading.outline.imports += imports


def _attach_methods(reading: Reading, last_line: int) -> None:
    """A suite's hooks serve its file alone. Other methods have no owner, so imports find them."""
    types = {each.name: each for each in reading.outline.definitions if each.kind is Kind.VALUE}
    for node in reading.nodes("receiver"):
        if method := reading.around(node):
            name = text_of(node).lstrip("*").partition("[")[0]
            if method.kind is Kind.HOOK:
                method.owner = Definition(method.path, name, Kind.CLASS, 1, last_line)
            elif name in types and _IMPLICIT.fullmatch(method.name):
                types[name].members.add(method.name)
