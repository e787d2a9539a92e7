"""Finds what one Python definition uses and does."""

import ast
import re

from ...schemas.bundle import Trait
from ..outline import CONTAINER_WRITE, MUTATING, Definition, Fact, Import, Outline, call_traits

_LONGEST_SHORT_LIMIT = 2.0
trait_of = call_traits(
    {
        Trait.SLEEP: r"sleep|wait_for_timeout",
        Trait.PINNED: r"seed|freeze_time|travel",
        Trait.RANDOM: r"random\.\w+|randint|randrange|choices?|shuffle|uniform|uuid[14]|urandom"
        r"|token_(?:hex|urlsafe|bytes)|Faker|default_rng",
        Trait.STOPWATCH: r"(?:perf_counter|monotonic)(?:_ns)?|loop\.time",
        Trait.CLOCK: r"date(?:time)?\.(?:now|today|utcnow)|time\.time(?:_ns)?",
        Trait.ARRIVAL_ORDER: r"as_completed|imap_unordered|add_done_callback",
        Trait.CONCURRENT: r"Thread|Timer|Process|\w*Pool(?:Executor)?|TaskGroup|gather|create_task"
        r"|ensure_future|run_in_executor|(?:pool|executor)\.submit|call_later",
        Trait.WAIT: r"wait\w*|flush|drain|result|eventually|a?close|shutdown",
        Trait.LOCK: r"acquire",
        Trait.SHARED_WRITE: r"chdir|putenv|setlocale|tzset|setcontext",
    }
)
_LOCK = re.compile(r"(?<![bc])lock|mutex|cond|semaphore|guard|transaction", re.IGNORECASE)
UNORDERED = re.compile(
    r"(?:^|\.)(?:set|frozenset|listdir|scandir|r?glob|iterdir|union|intersection|difference)$"
)
_STARTS_WORK = re.compile(
    r"(?:create_task|ensure_future|\.submit|(?:Thread|Timer)\(\)\.start)\(\)$"
)
_KEEPS_ORDER = frozenset(
    {"list", "tuple", "iter", "enumerate", "zip", "join", "extend", "fromkeys"}
)
_IGNORES_ORDER = frozenset({"sorted", "set", "frozenset", "sum", "any", "all", "len", "min", "max"})


def dotted(node: ast.AST) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(value, member):
            return f"{dotted(value)}.{member}"
        case ast.Call(callee):
            return f"{dotted(callee)}()"
        case ast.Subscript(value) | ast.Await(value):
            return dotted(value)
        case _:
            return "?"


def set_valued_names(tree: ast.Module) -> set[str]:
    """The module's own values, and the attributes that its classes' constructors make sets."""
    statements = list(tree.body)
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        for method in owner.body:
            if isinstance(method, ast.FunctionDef) and method.name == "__init__":
                statements += method.body
    return {name for node in statements for name in _assigned_sets(node, set())}


def _assigned_sets(node: ast.stmt, sets: set[str]) -> list[str]:
    match node:
        case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
            holds_sets = dotted(value).endswith("defaultdict()") and "(set)" in ast.unparse(value)
            return [dotted(target)] if holds_sets or _is_unordered(value, sets) else []
        case _:
            return []


def _is_unordered(node: ast.expr, sets: set[str]) -> bool:
    match node:
        case ast.Set() | ast.SetComp():
            return True
        case ast.Call(callee):
            return bool(UNORDERED.search(dotted(callee)))
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() | ast.Sub(), right):
            sides = (left, right)
            return any(_is_unordered(s, sets) or dotted(s).endswith(".keys()") for s in sides)
        case _:
            return dotted(node) in sets


class FactFinder(ast.NodeVisitor):
    def __init__(self, definition: Definition, outline: Outline, sets: set[str]) -> None:
        self._definition = definition
        self._outline = outline
        self._sets = set(sets)
        self._locals = {"self", "?"}
        self._globals: set[str] = set()
        self._writes: list[tuple[str, int]] = []
        self._sorted: set[ast.AST] = set()
        self._managed: set[str] = set()  # A pool waits for its work where its `with` ends.
        self._loops = self._functions = 0

    def finish(self) -> None:
        for target, line in self._writes:
            root, *members = target.split(".")
            is_foreign = root in self._globals or (members and root not in self._locals)
            if is_foreign and CONTAINER_WRITE.search(target):
                self._note(Trait.SHARED_WRITE, line, target)

    def _note(self, trait: Trait, line: int, subject: str = "") -> None:
        self._definition.facts.append(Fact(trait, line, subject))

    def _consume_in_order(self, node: ast.expr) -> None:
        if _is_unordered(node, self._sets):
            self._note(Trait.UNORDERED, node.lineno)

    def visit_Import(self, node: ast.Import) -> None:
        self._outline.imports += (Import(alias.name) for alias in node.names)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = "." * node.level + (node.module or "")
        for alias in node.names:
            self._outline.imports.append(Import(module, alias.asname or alias.name, alias.name))
            self._definition.names.add(alias.name)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        self._functions += 1
        self.generic_visit(node)
        self._functions -= 1

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> None:
        self.visit_FunctionDef(node)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self.visit_FunctionDef(node)

    def visit_Global(self, node: ast.Global) -> None:
        self._globals.update(node.names)

    def visit_arg(self, node: ast.arg) -> None:
        self._locals.add(node.arg)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self._definition.names.add(node.id)
        elif node.id in self._globals:
            self._writes.append((node.id, node.lineno))
        else:
            self._locals.add(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        self._definition.members.add(node.attr)
        if not isinstance(node.ctx, ast.Load):
            self._writes.append((dotted(node), node.lineno))
        if node.attr == "FIRST_COMPLETED":
            self._note(Trait.ARRIVAL_ORDER, node.lineno)
        self.visit(node.value)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._writes.append((f"{dotted(node)}.[]", node.lineno))
        self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str):
            self._definition.strings.add(node.value[:200])

    def visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Constant):
            self._outline.prose.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
            return
        callee = dotted(node.value) if isinstance(node.value, ast.Call) else ""
        if _STARTS_WORK.search(callee) and callee.partition(".")[0] not in self._managed:
            self._note(Trait.UNAWAITED, node.lineno)
        self.visit(node.value)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._sets.update(_assigned_sets(node, self._sets))
        if isinstance(node.targets[0], ast.Tuple):
            self._consume_in_order(node.value)
        self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> None:
        if node.value and _is_unordered(node.value, self._sets):
            self._note(Trait.RETURNS_SET, node.lineno)
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        self._consume_in_order(node.iter)
        retries = any(isinstance(each, ast.Break | ast.Return) for each in ast.walk(node))
        self._loops += retries
        self.generic_visit(node)
        self._loops -= retries

    def visit_While(self, node: ast.While) -> None:
        self._loops += 1
        self.generic_visit(node)
        self._loops -= 1

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.DictComp) -> None:
        if node not in self._sorted:
            self._consume_in_order(node.generators[0].iter)
        self.generic_visit(node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> None:
        self.visit_ListComp(node)

    def visit_DictComp(self, node: ast.DictComp) -> None:
        self.visit_ListComp(node)

    def visit_With(self, node: ast.With | ast.AsyncWith) -> None:
        locks = any(_LOCK.search(dotted(item.context_expr)) for item in node.items)
        self._managed.update(
            dotted(item.optional_vars) for item in node.items if item.optional_vars
        )
        if locks:
            self._note(Trait.LOCK, node.lineno)
        self.generic_visit(node)

    def visit_AsyncWith(self, node: ast.AsyncWith) -> None:
        self.visit_With(node)

    def visit_Call(self, node: ast.Call) -> None:
        callee = dotted(node.func)
        receiver, _, name = callee.rpartition(".")
        self._call_trait(node, callee, name)
        keyed = any(keyword.arg == "key" for keyword in node.keywords)  # A key can leave ties.
        if name in _KEEPS_ORDER or (name in _IGNORES_ORDER and keyed):
            for argument in node.args if node not in self._sorted else ():
                self._consume_in_order(argument)
        elif name in _IGNORES_ORDER:
            self._sorted.update(node.args)
        if isinstance(node.func, ast.Attribute) and MUTATING.match(name):
            if name == "pop" and not node.args:
                self._consume_in_order(node.func.value)
            self._writes.append((f"{receiver}.{name}()", node.lineno))
        self.generic_visit(node)

    def _call_trait(self, node: ast.Call, callee: str, name: str) -> None:
        numbers = [
            a for a in node.args if isinstance(a, ast.Constant) and not isinstance(a.value, str)
        ]
        trait = trait_of(callee)
        if name == "join" and len(numbers) == len(node.args):
            trait = Trait.WAIT
        elif name in ("Random", "default_rng") and node.args:
            trait = Trait.PINNED
        elif trait is Trait.SLEEP and (self._loops or self._functions > 1):
            trait = Trait.POLL if self._loops else Trait.DELAY
        if trait:
            self._note(trait, node.lineno, callee)
        limits = [k.value for k in node.keywords if k.arg and re.search("timeout|deadline", k.arg)]
        if trait is Trait.WAIT or name in ("timeout", "settimeout"):
            limits += numbers
        for limit in limits:
            seconds = limit.value if isinstance(limit, ast.Constant) else 0
            if isinstance(seconds, int | float) and seconds <= _LONGEST_SHORT_LIMIT:
                self._note(Trait.TIME_LIMIT, node.lineno)
