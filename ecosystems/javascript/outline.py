"""Outlines JavaScript and TypeScript."""

import re

from tree_sitter import Node

from ...plumbing.words import tokens
from ...schemas.bundle import Trait
from ..outline import Definition, Fact, Import, Kind, Outline
from .facts import FUNCTIONS, FactFinder, child, dotted, is_short_limit, line_of, text_of
from .syntax import errors_in, is_small, parse

_GROUP = re.compile(r"(?:\w+\.)?(?:describe|suite|context)\b")
_HOOK = re.compile(r"(?:\w+\.)?(?:before|after)(?:Each|All)?$")
_TEST = re.compile(
    r"(?:it|test|specify)(?:\.(?:only|concurrent|each|for|fails?|failing|sequential)|\(\))*$"
)
_LOADS = re.compile(r"\b(?:import|require)\b|\bfrom\s*['\"]")
_INSTANCES = ("new_expression", "await_expression")
_FACTORY = re.compile(r"(?:create|make|build|open)\w*\(")


def outline(path: str, source: str) -> Outline:
    root = parse(path, source)
    try:
        found = _Outliner(path, root).outline
    except RecursionError:
        return Outline(is_whole=False)
    found.is_whole = all(_contain(error, source, found) for error in errors_in(root))
    return found


def _contain(error: Node, source: str, found: Outline) -> bool:
    """Says whether an error hides no more than which names its own few lines use.

    The definitions around it are then taken to use them all, and to run without being named.
    """
    first, last = line_of(error), error.end_point.row + 1
    text = "\n".join(source.split("\n")[first - 1 : last])
    around = [each for each in found.definitions if each.start <= first and last <= each.end]
    for each in around:
        each.names |= tokens(text)
        each.members |= tokens(text)
        each.is_decorated = True
    is_at_top = error.parent is None or error.parent.parent is None
    return bool(around) and not is_at_top and is_small(error) and not _LOADS.search(text)


class _Outliner:
    def __init__(self, path: str, root: Node) -> None:
        self.outline = Outline()
        self._path = path
        self._block(root, None)

    def _block(self, block: Node, owner: Definition | None) -> None:
        for node in block.named_children:
            if node.type in ("import_statement", "export_statement") and (
                source := node.child_by_field_name("source")
            ):
                self._import(node, text_of(source)[1:-1])
                continue
            node = node.child_by_field_name("declaration") or node
            if node.type in ("lexical_declaration", "variable_declaration"):
                for declarator in node.named_children:
                    self._declaration(declarator, owner)
            elif node.type.endswith(("function_declaration", "class_declaration")):
                kind = Kind.CLASS if "class" in node.type else Kind.FUNCTION
                self._define(node, text_of(child(node, "name")), kind, owner)
            elif node.type == "comment":
                self.outline.prose.update(range(line_of(node), node.end_point.row + 2))
            elif not self._runner_call(node, owner):
                self._define(node, "", Kind.STATEMENT, owner)

    def _import(self, node: Node, module: str) -> None:
        self.outline.imports.append(Import(module))
        pending = list(node.named_children)
        while pending:
            part = pending.pop()
            if part.type in ("import_specifier", "export_specifier"):
                original = text_of(child(part, "name"))
                alias = part.child_by_field_name("alias")
                self.outline.imports.append(
                    Import(module, text_of(alias) if alias else original, original)
                )
            elif part.type == "identifier":
                self.outline.imports.append(Import(module, text_of(part), text_of(part)))
            else:
                pending += part.named_children

    def _declaration(self, declarator: Node, owner: Definition | None) -> None:
        name, value = child(declarator, "name"), child(declarator, "value")
        if dotted(value) == "require()":
            module = text_of(child(value, "arguments")).strip("()'\"` ")
            bound = re.findall(r"(\w+)(?:\s*:\s*(\w+))?", text_of(name))
            self.outline.imports += (Import(module, alias or own, own) for own, alias in bound)
            return
        kind = Kind.FUNCTION if value.type in FUNCTIONS else Kind.VALUE
        definition = self._define(
            value if kind is Kind.FUNCTION else declarator, text_of(name), kind, owner
        )
        if value.type in _INSTANCES or _FACTORY.match(dotted(value)):
            definition.facts.append(Fact(Trait.SHARED_FIXTURE, definition.start, definition.name))

    def _runner_call(self, statement: Node, owner: Definition | None) -> bool:
        """Outline a `describe`, a hook or a test, if the statement is one or loops over them."""
        if statement.type in ("for_in_statement", "for_statement") and re.search(
            r"\b(?:it|test)\(", text_of(statement)
        ):
            self._block(child(statement, "body"), owner)
            return True
        call = next(iter(statement.named_children), statement)
        if call.type != "call_expression":
            return False
        callee, arguments = dotted(child(call, "function")), child(call, "arguments").named_children
        callback = next((each for each in arguments if each.type in FUNCTIONS), None)
        if callback is None:
            return False
        title = text_of(arguments[0])[1:-1]
        if _GROUP.match(callee):
            group = Definition(
                self._path, title, Kind.CLASS, line_of(call), call.end_point.row + 1, owner
            )
            self._block(child(callback, "body"), group)
        elif _HOOK.match(callee):
            hook = self._define(call, callee, Kind.HOOK, owner)
            if callee.endswith(("beforeAll", "before")):
                written = [fact for fact in hook.facts if fact.trait is Trait.SHARED_WRITE]
                hook.facts += (fact._replace(trait=Trait.SHARED_FIXTURE) for fact in written)
        elif _TEST.match(callee):
            test = self._define(call, title, Kind.TEST, owner)
            if is_short_limit(arguments[-1]):
                test.facts.append(Fact(Trait.TIME_LIMIT, line_of(arguments[-1])))
        else:
            return False
        return True

    def _define(self, node: Node, name: str, kind: Kind, owner: Definition | None) -> Definition:
        definition = Definition(
            self._path, name, kind, line_of(node), node.end_point.row + 1, owner
        )
        self.outline.definitions.append(definition)
        finder = FactFinder(definition, self.outline)
        finder.find(node)
        for inner_name, inner in finder.named_functions:
            self._define(inner, inner_name, Kind.FUNCTION, definition)
        return definition
