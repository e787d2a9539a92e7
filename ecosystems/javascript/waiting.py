"""Rewrites a file of tests so that it waits before a line. `hooks/disturb-wait.cjs` loads it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from .syntax import parse

_WAIT = b"await eval('whyredWait()');"  # TypeScript would refuse a global that it does not know.
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_AWAITS_ITS_CALLBACK = re.compile(rb"(?:test|it)\b.*|.*\.then", re.DOTALL)


def with_wait(path: str, source: str, line: int) -> str:
    """Puts the wait before the innermost statement around a line that can await.

    Every line keeps its number. The source stays as it is where no such statement exists.
    """
    lines = source.encode().split(b"\n")
    if not 0 < line <= len(lines):
        return source
    start = (line - 1, len(lines[line - 1]) - len(lines[line - 1].lstrip()))
    first = parse(path, source).descendant_for_point_range(start, start)
    for statement in _outwards(first):
        if not statement.parent or statement.parent.type != "statement_block":
            continue
        function = next((e for e in _outwards(statement.parent) if e.type in _FUNCTIONS), None)
        is_async = function is not None and any(e.type == "async" for e in function.children)
        if function and (is_async or _may_become_async(function)):
            _insert(lines, statement, _WAIT)
            _insert(lines, function, b"" if is_async else b"async ")
            return b"\n".join(lines).decode()
    return source


def _outwards(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _may_become_async(function: Node) -> bool:
    """Says whether its caller would await it. A test that takes `done` must return no promise."""
    call = function.parent and function.parent.parent
    callee = call and call.child_by_field_name("function")
    name = (callee and callee.text) or b""
    parameters = function.child_by_field_name("parameters")
    takes_nothing = parameters is not None and not parameters.named_children
    return bool(_AWAITS_ITS_CALLBACK.fullmatch(name)) and (takes_nothing or name.endswith(b".then"))


def _insert(lines: list[bytes], before: Node, text: bytes) -> None:
    row, column = before.start_point
    lines[row] = lines[row][:column] + text + lines[row][column:]
