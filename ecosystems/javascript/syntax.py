"""Parses JavaScript and TypeScript, also where valid code is beyond the grammar."""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

# Each rewrites valid code as code that the grammar knows, and keeps every line where it is.
_REWRITES = (
    # Without a semicolon, `<T>(…)` on the next line is taken for the arguments of the type before.
    (
        re.compile(
            r"(?<=[\w\])}>'\"`])(?<!\breturn)(?<!=>)"
            r"(?=[ \t\r]*+(?://.*+)?\n(?:\s++|//.*+|/\*(?s:.*?)\*/)*+<\s*+(?:const )?\w++\s*+"
            r"(?:extends\b|[,=]|>\s*+\())"
        ),
        ";",
    ),
    (re.compile(r"\bexport type (?=\*)"), "export "),
    (re.compile(r"(?<=[<,])(\s*+)(?:in out|in|out) (?=[A-Z])"), r"\1"),  # a parameter's variance
    (re.compile(r"<typeof import\((?:'[^'\n]*'|\"[^\"\n]*\")\)>(?=\()"), ""),
)
_MOST_LINES_OF_A_SMALL_ERROR = 5


def parse(path: str, source: str) -> Node:
    parser = _parser(jsx=not path.endswith((".ts", ".mts", ".cts")))
    root = parser.parse(source.encode()).root_node
    for pattern, replacement in _REWRITES:
        if root.has_error and (rewritten := pattern.sub(replacement, source)) != source:
            other = parser.parse(rewritten.encode()).root_node
            if _damage(other) < _damage(root):
                root, source = other, rewritten
    return root


def errors_in(root: Node) -> Iterator[Node]:
    """Yields the outermost pieces that could not be parsed, and the tokens that are missing."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [each for each in node.children if each.has_error]
        pending += inner
        if not inner:
            yield node


def is_small(error: Node) -> bool:
    """Whether it takes few lines, and leaves the blocks around it as they were meant."""
    text = error.type.encode() if error.is_missing else error.text or b""
    lines = error.end_point.row - error.start_point.row + 1
    return lines <= _MOST_LINES_OF_A_SMALL_ERROR and text.count(b"{") == text.count(b"}")


def _damage(root: Node) -> int:
    return sum(1 + each.end_byte - each.start_byte for each in errors_in(root))


@cache
def _parser(*, jsx: bool) -> Parser:
    grammars = tree_sitter_typescript
    return Parser(Language(grammars.language_tsx() if jsx else grammars.language_typescript()))
