"""Adds calls of `Pauses` to the project's files as they are compiled.

A trace function would be simpler, but a debugger needs that for itself. Every line keeps its
number, and no cache of bytecode is read or written for a file that is rewritten.
"""

from __future__ import annotations

import ast
import builtins
import re
from importlib.machinery import SourceFileLoader

from whyred_imports import when_loaded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from whyred_pauses import Pauses
    from whyred_record import Record

_NAME = "__whyred__"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_WITHOUT_EFFECT = (ast.Global, ast.Nonlocal, ast.Pass, ast.ClassDef, ast.Try, *_FUNCTIONS)
_TIME_LIMIT = re.compile(r"timeout|^max_wait|^wait_(?:time|seconds)$", re.IGNORECASE)
# These functions take a length of time, as the argument in this position.
_WAITS = {
    **dict.fromkeys(("sleep", "wait", "join", "result", "poll", "timeout", "settimeout"), 0),
    **dict.fromkeys(("fail_after", "move_on_after"), 0),
    **dict.fromkeys(("wait_for", "wait_until", "acquire"), 1),
}


def install(pauses: Pauses, record: Record) -> None:
    setattr(builtins, _NAME, pauses)

    def is_chosen(file: Any) -> bool:
        path = record.path_of(str(file))
        is_needed = pauses.lines_in(path) or pauses.wait_in(path) or pauses.is_patient_in(path)
        return bool(path and (record.is_wanted or is_needed))

    def rewritten(tree: Any, file: str, *more: Any, **options: Any) -> Any:
        if isinstance(tree, ast.Module) and is_chosen(file):
            path = record.path_of(file)
            if pauses.is_patient_in(path):
                _lengthen_waits(tree)
            lines = None if record.is_wanted else pauses.lines_in(path)
            _Rewriter(path, lines, pauses.wait_in(path)).rewrite(tree, None)
        return compile(tree, file, *more, **options)  # pyright: ignore[reportUnknownVariableType]

    loader: Any = SourceFileLoader
    get_code = loader.get_code

    def get_rewritten_code(self: Any, name: str) -> Any:
        file = self.get_filename(name)
        if not is_chosen(file):
            return get_code(self, name)
        return rewritten(ast.parse(self.get_data(file), file), file, "exec", dont_inherit=True)

    def patch_pytest(module: Any) -> None:
        """pytest rewrites assertions first, so that their messages stay as they are."""
        read, write = module._read_pyc, module._write_pyc

        def read_unless_chosen(source: Any, *more: Any) -> Any:
            return None if is_chosen(source) else read(source, *more)

        def write_unless_chosen(state: Any, code: Any, *more: Any) -> Any:
            return not is_chosen(code.co_filename) and write(state, code, *more)

        module._read_pyc, module._write_pyc = read_unless_chosen, write_unless_chosen
        module.compile = rewritten

    loader.get_code = get_rewritten_code
    when_loaded("_pytest.assertion.rewrite", patch_pytest)


class _Rewriter:
    """A pause comes before its statement. On a line that awaits, it delays the result instead."""

    def __init__(self, path: str, lines: set[int] | None, wait: int) -> None:
        """Without `lines`, every line of every function is rewritten."""
        self._path, self._lines, self._wait = path, lines, wait
        self._done: set[int] = set()

    def rewrite(self, node: Any, function: Any) -> None:
        if isinstance(node, _FUNCTIONS):
            function = node
        if isinstance(node, ast.AsyncFunctionDef):
            self._delay_awaits(node)
        for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            self.rewrite(part, function)
        for name in ("body", "orelse", "finalbody"):
            block: list[Any] = []
            for statement in getattr(node, name, ()):
                if function and not isinstance(node, ast.ClassDef):
                    block += self._before(statement, function)
                self.rewrite(statement, function)
                block.append(statement)
            if block:
                setattr(node, name, block)

    def _before(self, statement: Any, function: Any) -> list[Any]:
        calls: list[Any] = []
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            return calls  # It may be a docstring.
        if statement.lineno <= self._wait <= _last_line_of_head(statement):
            self._wait = 0
            is_async = isinstance(function, ast.AsyncFunctionDef)
            calls.append(ast.Await(_call("wait_in_task")) if is_async else _call("wait"))
        if not isinstance(statement, _WITHOUT_EFFECT) and self._takes(statement.lineno):
            calls.append(_call("reach", ast.Constant(self._path), ast.Constant(statement.lineno)))
        return [_placed(ast.Expr(each), statement) for each in calls]

    def _delay_awaits(self, function: Any) -> None:
        for node in [each for each in ast.walk(function) if isinstance(each, ast.Await)]:
            if self._takes(node.lineno):
                place = ast.Constant(self._path), ast.Constant(node.lineno)
                node.value = _placed(_call("late", node.value, *place), node)

    def _takes(self, line: int) -> bool:
        """Each line gets one call, though pytest makes many statements of an assertion."""
        is_taken = line not in self._done and (self._lines is None or line in self._lines)
        self._done.add(line)
        return is_taken


def _last_line_of_head(statement: Any) -> int:
    is_compound = hasattr(statement, "body") or hasattr(statement, "cases")
    return statement.lineno if is_compound else getattr(statement, "end_lineno", statement.lineno)


def _lengthen_waits(tree: ast.Module) -> None:
    def longer(length: Any) -> Any:
        return _placed(_call("longer", length), length)

    for node in list(ast.walk(tree)):
        if isinstance(node, ast.keyword) and _TIME_LIMIT.search(node.arg or ""):
            node.value = longer(node.value)
        elif isinstance(node, ast.arguments):
            for n, parameter in zip(range(len(node.defaults))[::-1], node.args[::-1]):  # noqa: B905
                if _TIME_LIMIT.search(parameter.arg):
                    node.defaults[n] = longer(node.defaults[n])
        elif isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            n = _WAITS.get(name, len(node.args))
            if n < len(node.args) and not isinstance(node.args[n], ast.Starred):
                node.args[n] = longer(node.args[n])


def _call(method: str, *arguments: Any) -> ast.Call:
    function = ast.Attribute(ast.Name(_NAME, ast.Load()), method, ast.Load())
    return ast.Call(function, list(arguments), [])


def _placed(new: Any, at: Any) -> Any:
    return ast.fix_missing_locations(ast.copy_location(new, at))
