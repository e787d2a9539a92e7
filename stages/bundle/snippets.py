"""Cuts definitions out of their files, with what the parser saw in them."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from ...ecosystems.languages import language_of
from ...ecosystems.outline import Definition, Fact, Kind
from ...ecosystems.roles import role_of
from ...plumbing.listings import shortened
from ...schemas.analysis import Frame
from ...schemas.bundle import Mark, Snippet, Trait
from ...schemas.change import Role
from ...schemas.run import TestResult
from .reach import Graph, Reach
from .sources import Sources

_LONGEST = 3400
_PROSE_LINES = 5
_WINDOW = 8
_DEPTH_OF_A_WRITE = 2


class Snippets:
    def __init__(self, sources: Sources, graph: Graph) -> None:
        self._sources = sources
        self._graph = graph
        self.of = cache(self._of)
        self._writes = cache(self._shared_writes)

    def find_test(self, test: TestResult, frames: Sequence[Frame] = ()) -> Definition | None:
        definitions = self._sources.outline(test.file).definitions
        if not definitions or not test.names:
            return None
        tests = [each for each in definitions if each.kind is Kind.TEST]
        lines = [frame.line for frame in frames if frame.path == test.file] + [test.line]
        name = language_of(test.file).defined_name(test.names[-1])
        named = [each for each in tests if each.name == name]
        around = (
            each for each in named or tests for line in lines if each.start <= line <= each.end
        )
        grouped = (each for each in named if each.owner and each.owner.name in test.names)
        suffixed = (each for each in tests if name.endswith(f" {each.name}"))
        return (
            next(around, None)
            or next(grouped, None)
            or next(iter(named), None)
            or next(suffixed, None)
        )

    def around(self, frame: Frame) -> Snippet:
        """Cuts out the lines around a frame, where the parser knows no definition."""
        lines = self._sources.lines(frame.path)
        start, end = max(1, frame.line - _WINDOW), min(len(lines), frame.line + _WINDOW // 2)
        return Snippet(frame.path, frame.function, start, end, "\n".join(lines[start - 1 : end]))

    def neighbour(self, earlier: TestResult, reach: Reach, read: set[str]) -> Snippet | None:
        """Cuts out an earlier test, and marks where it or its callees write a name in `read`."""
        definition = self.find_test(earlier)
        if definition is None or definition in reach:
            return None
        marks = tuple(
            mark
            for writer, mark in self._writes(definition)
            if written_name(mark.subject) in read and writer not in reach
        )
        return replace(self.of(definition.path, definition, 0), marks=marks)

    def _shared_writes(self, test: Definition) -> list[tuple[Definition, Mark]]:
        # What a product in another process writes is not this worker's state.
        depth = 0 if self._graph.is_outside(test.path) else _DEPTH_OF_A_WRITE
        return [
            (writer, self._mark(writer, fact))
            for writer in self._graph.reach(test.path, [test], depth)
            if writer is test
            or (role_of(writer.path) is not Role.TEST and writer.kind is not Kind.VALUE)
            for fact in writer.facts
            if fact.trait is Trait.SHARED_WRITE
        ]

    def _of(self, test_file: str, definition: Definition, distance: int) -> Snippet:
        facts = list(definition.facts)
        for callee, line in definition.dropped_calls:
            namesakes = self._graph.named(test_file, callee)
            if namesakes and all(each.is_async for each in namesakes):
                facts.append(Fact(Trait.UNAWAITED, line))
        end = definition.end
        # A class's methods are definitions of their own. A test double's are named by no test.
        if definition.kind is Kind.CLASS and role_of(definition.path) is not Role.TEST:
            inner = (
                each
                for each in self._sources.outline(definition.path).definitions
                if each.owner is definition
            )
            end = max(definition.start, min((each.start - 1 for each in inner), default=end))
        lines = self._sources.lines(definition.path)[definition.start - 1 : end]
        prose = self._sources.outline(definition.path).prose
        text = "\n".join(  # A long docstring would crowd out the code.
            "" if prose.issuperset(range(number - _PROSE_LINES, number + 2)) else line
            for number, line in enumerate(lines, definition.start)
        )
        marks = tuple(
            self._mark(definition, fact) for fact in sorted(set(facts), key=lambda f: (f.line, f))
        )
        return Snippet(
            definition.path,
            definition.name,
            definition.start,
            end,
            shortened(text, definition.start, _LONGEST),
            marks,
            distance,
        )

    def _mark(self, definition: Definition, fact: Fact) -> Mark:
        return Mark(fact.trait, self._sources.quote(definition.path, fact.line), fact.subject)


def written_name(target: str) -> str:
    """Names what a statement writes to, such as `LIMITS` for `config.LIMITS.update()`."""
    return next((part for part in reversed(target.split(".")) if re.fullmatch(r"\w+", part)), "")
