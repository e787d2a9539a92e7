"""Outlines Python."""

import ast
from contextlib import suppress

from ...schemas.bundle import Trait
from ..outline import ALL, Definition, Fact, Import, Kind, Outline
from .facts import FactFinder, dotted, set_valued_names
from .syntax import parse, parse_newer

_HOOKS = ("setUp", "tearDown", "setup_", "teardown_", "asyncSetUp")
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def outline(path: str, source: str) -> Outline:
    with suppress(RecursionError, ValueError):  # The latter for a number too long to print.
        if tree := (whole := parse(source)) or parse_newer(source):
            found = _Outliner(path, tree, set_valued_names(tree)).outline
            found.is_whole = whole is not None
            return found
    return Outline(is_whole=False)


class _Outliner:
    def __init__(self, path: str, tree: ast.Module, sets: set[str]) -> None:
        self.outline = Outline()
        self._path = path
        self._sets = sets
        self._block(tree.body, None)

    def _block(self, statements: list[ast.stmt], owner: Definition | None) -> None:
        for node in statements:
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    if not any(dotted(each).endswith("overload") for each in node.decorator_list):
                        self._function(node, owner)
                case ast.ClassDef():
                    header = [*node.bases, *node.decorator_list]
                    self._block(node.body, self._define(node, node.name, Kind.CLASS, owner, header))
                case ast.Assign(targets=[ast.Name("pytest_plugins")]):
                    modules = (n.value for n in ast.walk(node) if isinstance(n, ast.Constant))
                    self.outline.imports += (Import(str(each), ALL, ALL) for each in modules)
                case ast.Assign(targets=[ast.Name(name), *_]) | ast.AnnAssign(ast.Name(name)):
                    self._define(node, name, Kind.VALUE, owner, [node.value] if node.value else [])
                case ast.Try() | ast.If() if any(isinstance(n, _Function) for n in node.body):
                    self._block(node.body + node.orelse, owner)
                case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
                    FactFinder(Definition("", "", Kind.VALUE, 0, 0), self.outline, set()).visit(
                        node
                    )
                case _:
                    self._define(node, "", Kind.STATEMENT, owner, [node])

    def _function(self, node: _Function, owner: Definition | None) -> None:
        fixtures = [
            d for d in node.decorator_list if dotted(d).removesuffix("()").endswith("fixture")
        ]
        options = {
            keyword.arg: keyword.value.value
            for call in fixtures
            if isinstance(call, ast.Call)
            for keyword in call.keywords
            if isinstance(keyword.value, ast.Constant)
        }
        if options.get("autouse") or node.name.startswith(_HOOKS):
            kind = Kind.HOOK
        else:
            kind = Kind.TEST if node.name.startswith("test") and not fixtures else Kind.FUNCTION
        definition = self._define(node, str(options.get("name", node.name)), kind, owner, [node])
        if fixtures or kind is Kind.TEST:  # pytest fills parameters with the fixtures they name
            definition.names |= {parameter.arg for parameter in node.args.args}
        once = node.name.lower().replace("_", "") in ("setupclass", "setupmodule")
        if once or options.get("scope", "function") != "function":
            definition.facts.append(Fact(Trait.SHARED_FIXTURE, definition.start, definition.name))

    def _define(
        self,
        node: ast.stmt,
        name: str,
        kind: Kind,
        owner: Definition | None,
        parts: list[ast.expr] | list[ast.stmt],
    ) -> Definition:
        decorators: list[ast.expr] = getattr(node, "decorator_list", [])
        start = min(each.lineno for each in (node, *decorators))
        definition = Definition(self._path, name, kind, start, node.end_lineno or start, owner)
        definition.is_decorated = bool(decorators)
        finder = FactFinder(definition, self.outline, self._sets)
        for part in parts:
            finder.visit(part)
        finder.finish()
        self.outline.definitions.append(definition)
        return definition
