"""Finds what one JavaScript definition uses and does."""

import re

from tree_sitter import Node

from ...schemas.bundle import Trait
from ..outline import (
    CONTAINER_WRITE,
    MUTATING,
    Definition,
    Fact,
    Import,
    Kind,
    Outline,
    call_traits,
)

FUNCTIONS = frozenset(
    {"arrow_function", "function_expression", "function_declaration", "method_definition"}
)

_LONGEST_SHORT_LIMIT_MS = 2000
trait_of = call_traits(
    {
        Trait.TIME_LIMIT: r"(?:test|jest)\.setTimeout|setDefaultTimeout|AbortSignal\.timeout",
        Trait.SLEEP: r"waitForTimeout|setTimeout|sleep|delay|pause|^wait|cy\.wait|setImmediate",
        Trait.PINNED: r"useFakeTimers|setSystemTime|seed|clock\.\w+",
        Trait.RANDOM: r"Math\.random|random(?:UUID|Int|Bytes)|faker\.[\w.]+"
        r"|shuffle|nanoid|uuid(?:v4)?",
        Trait.STOPWATCH: r"performance\.now|hrtime(?:\.bigint)?",
        Trait.CLOCK: r"Date\.now",
        Trait.ARRIVAL_ORDER: r"Promise\.(?:race|any)",
        Trait.CONCURRENT: r"Promise\.all(?:Settled)?|setInterval|Worker",
        Trait.WAIT: r"waitFor\w*|waitUntil|poll|toPass|find(?:All)?By\w+|flush\w*|drain|idle|once",
        Trait.LOCK: r"\w*(?:L|(?<![bBcC])l)ock|mutex\.\w+|runExclusive|acquire|transaction|abort",
        Trait.SHARED_WRITE: r"stubEnv|stubGlobal|spyOn|chdir",
    }
)
_NAMES = ("identifier", "shorthand_property_identifier")
_LOOPS = ("while_statement", "do_statement")
_BINDINGS = {
    "variable_declarator": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "for_in_statement": "left",
    "arrow_function": "parameter",
}


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def line_of(node: Node) -> int:
    return node.start_point.row + 1


def child(node: Node, field: str) -> Node:
    """The child in a field, or the node itself where broken code lacks it."""
    return node.child_by_field_name(field) or node


def dotted(node: Node) -> str:
    match node.type:
        case "identifier" | "this" | "import":
            return text_of(node)
        case "member_expression":
            return f"{dotted(child(node, 'object'))}.{text_of(child(node, 'property'))}"
        case "subscript_expression":
            return f"{dotted(child(node, 'object'))}.[]"
        case "call_expression":
            return f"{dotted(child(node, 'function'))}()"
        case _:
            return "?"


def is_short_limit(node: Node) -> bool:
    digits = text_of(node).replace("_", "") if node.type == "number" else ""
    return digits.isdecimal() and 0 < int(digits[:9]) <= _LONGEST_SHORT_LIMIT_MS


class FactFinder:
    def __init__(self, definition: Definition, outline: Outline) -> None:
        self.named_functions: list[tuple[str, Node]] = []  # each is a definition of its own
        self._definition = definition
        self._outline = outline
        self._locals = {"?"}
        self._loops = self._callbacks = 0

    def find(self, root: Node) -> None:
        self._definition.is_async = _is_async(root)
        self._enter(root)

    def _note(self, trait: Trait, node: Node, subject: str = "") -> None:
        self._definition.facts.append(Fact(trait, line_of(node), subject))

    def _visit(self, node: Node) -> None:
        in_test = self._definition.kind in (Kind.TEST, Kind.HOOK)
        if node.type in FUNCTIONS and not in_test and (name := _name_of(node)):
            self.named_functions.append((name, node))
        else:
            self._enter(node)

    def _enter(self, node: Node) -> None:
        kind = node.type
        if kind in _NAMES:
            self._definition.names.add(text_of(node))
        elif kind in ("property_identifier", "private_property_identifier"):
            self._definition.members.add(text_of(node))
        elif kind in ("string_fragment", "regex_pattern", "jsx_text"):
            self._definition.strings.add(text_of(node)[:200])
        elif kind == "comment":
            self._outline.prose.update(range(line_of(node) + 1, node.end_point.row + 2))
        elif kind in _BINDINGS and (bound := node.child_by_field_name(_BINDINGS[kind])):
            self._locals.update(re.findall(r"[\w$]+", text_of(bound)))

        deferred = kind in FUNCTIONS and _is_deferred(node)
        loops = kind in _LOOPS or (
            kind == "for_statement" and re.search(r"\b(?:break|return)\b", text_of(node))
        )
        self._callbacks += deferred
        self._loops += bool(loops)
        for each in node.named_children:
            self._visit(each)
        self._callbacks -= deferred
        self._loops -= bool(loops)
        self._leave(node)

    def _leave(self, node: Node) -> None:
        """After the children, which is the order in which JavaScript evaluates them."""
        match node.type:
            case "call_expression":
                self._call(node, dotted(child(node, "function")))
            case "new_expression" if text_of(node) == "new Date()":
                self._note(Trait.CLOCK, node)
            case "new_expression" if dotted(child(node, "constructor")) == "Promise":
                self._definition.is_async = True
            case "assignment_expression" | "augmented_assignment_expression":
                self._write(node, dotted(child(node, "left")))
            case "pair" if text_of(child(node, "key")) == "timeout":
                if is_short_limit(child(node, "value")):
                    self._note(Trait.TIME_LIMIT, node)
            case "expression_statement" if node.named_children:
                self._dropped(node.named_children[0])
            case _:
                pass

    def _call(self, node: Node, callee: str) -> None:
        arguments = child(node, "arguments").named_children
        receiver, _, name = callee.rpartition(".")
        trait = trait_of(callee)
        if trait is Trait.SLEEP and self._loops:
            trait = Trait.POLL
        elif trait is Trait.SLEEP and self._definition.kind is Kind.TEST and _nesting(node) > 1:
            trait = Trait.DELAY
        generous = trait is Trait.TIME_LIMIT and not any(map(is_short_limit, arguments))
        if trait and not generous:
            self._note(trait, node, callee)
        if name == "forEach" and any(map(_is_async, arguments)):
            self._note(Trait.UNAWAITED, node)
        if callee in ("require", "import") and arguments and arguments[0].type == "string":
            self._outline.imports.append(Import(text_of(arguments[0])[1:-1]))
        if receiver and MUTATING.match(name) and trait is None:
            if name == "push" and self._callbacks:
                self._note(Trait.ARRIVAL_ORDER, node)
            self._write(node, f"{callee}()")

    def _write(self, node: Node, target: str) -> None:
        root = re.split(r"[.(]", target)[0]
        is_foreign = (
            root not in self._locals and root != "this" and not target.startswith(f"{root}(")
        )
        if is_foreign and CONTAINER_WRITE.search(target):
            is_global = root in ("process", "globalThis", "global", "window")
            self._note(Trait.SHARED_WRITE, node, target if is_global else root)

    def _dropped(self, expression: Node) -> None:
        """A call whose promise, if it returns one, nobody waits for."""
        if text_of(expression).startswith("void "):
            self._note(Trait.UNAWAITED, expression)
        elif expression.type == "call_expression":
            callee = dotted(child(expression, "function"))
            if callee.endswith((".then", ".catch", ".finally")):
                self._note(Trait.UNAWAITED, expression)
            else:
                self._definition.dropped_calls.append(
                    (callee.rpartition(".")[2], line_of(expression))
                )


def _is_async(node: Node) -> bool:
    return node.type in FUNCTIONS and any(each.type == "async" for each in node.children[:2])


def _is_deferred(function: Node) -> bool:
    """Whether it is a callback that goes on after the call that it was given to has returned."""
    call = function.parent and function.parent.parent
    callee = dotted(child(call, "function")) if call and call.type == "call_expression" else ""
    return callee.endswith(".then") or (
        callee.endswith((".map", ".forEach")) and _is_async(function)
    )


def _name_of(function: Node) -> str:
    holder = function.parent
    name = function.child_by_field_name("name")
    if (
        name is None
        and holder
        and holder.type in ("variable_declarator", "pair", "public_field_definition")
    ):
        name = holder.child_by_field_name("key" if holder.type == "pair" else "name")
        if holder.parent and holder.parent.parent and holder.parent.parent.type == "arguments":
            return ""  # an option or a handler, which whoever receives it calls
    return text_of(name).strip("'\"") if name else ""


def _nesting(node: Node) -> int:
    """The functions around a node, up to its test's own. A promise's executor does not count."""
    depth = 0
    while parent := node.parent:
        call = parent.parent.parent if parent.type in FUNCTIONS and parent.parent else None
        if call and dotted(child(call, "constructor")) != "Promise":
            depth += 1
            if re.match(r"(?:it|test)\b", dotted(child(call, "function"))):
                break
        node = parent
    return depth
