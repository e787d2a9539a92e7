"""Outlines a file by its language's tree-sitter query, whose captures mean:

@test @hook @function @class @value   a definition of that kind, with its @name; the first wins
@uses @member @string                 what the definition around it mentions
@call                                 a callee, whose trait the language's table gives
@fact.TRAIT                           a line with that trait
@loop @callback                       in which a sleep is a poll, or a delay
@written @local                       a name that is assigned to, and one that no test shares
@iterated @unordered @sorts           a name that is looped over, one without order, and its cure
@prose                                a comment

Other captures are the language's own.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from ..schemas.bundle import Trait
from .outline import Definition, Fact, Kind, Outline, call_traits

_KINDS = (Kind.TEST, Kind.HOOK, Kind.FUNCTION, Kind.CLASS, Kind.VALUE)
_LONGEST_STRING = 200

Match = dict[str, list[Node]]


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


class Grammar:
    def __init__(self, query: Path, language: object, calls: dict[Trait, str]) -> None:
        loaded = Language(language)
        self.parser = Parser(loaded)
        self.query = Query(loaded, query.read_text("utf-8"))
        self.trait_of: Callable[[str], Trait | None] = call_traits(calls)


class Reading:
    """One file's outline, and the captures from which its language completes it."""

    def __init__(self, grammar: Grammar, path: str, source: str) -> None:
        root = grammar.parser.parse(source.encode()).root_node
        self.outline = Outline(is_whole=not root.has_error)
        self._path = path
        self._matches: defaultdict[str, list[Match]] = defaultdict(list)
        for _, match in QueryCursor(grammar.query).matches(root):
            for capture in match:
                self._matches[capture].append(match)
        self._starts: list[int] = []
        self._innermost: list[Definition | None] = []  # from each of these bytes on
        self._define()
        self._note_mentions()
        self._note_calls(grammar.trait_of)
        self._note_facts()
        for node in self.nodes("prose"):
            self.outline.prose.update(range(node.start_point.row + 2, node.end_point.row + 2))

    def nodes(self, capture: str) -> list[Node]:
        return [match[capture][0] for match in self._matches[capture]]

    def texts(self, capture: str) -> set[str]:
        return set(map(text_of, self.nodes(capture)))

    def pairs(self, capture: str, partner: str) -> Iterator[tuple[Node, str]]:
        """Each node of a capture, with the text of another in the same match, if it has one."""
        for match in self._matches[capture]:
            yield match[capture][0], text_of(match[partner][0]) if partner in match else ""

    def around(self, node: Node) -> Definition | None:
        index = bisect_right(self._starts, node.start_byte)
        return self._innermost[index - 1] if index else None

    def _within(self, capture: str) -> Iterator[tuple[Definition, Node]]:
        return ((found, node) for node in self.nodes(capture) if (found := self.around(node)))

    def _define(self) -> None:
        """Only a class holds other definitions: a function's own classes are part of it."""
        found: dict[Node, tuple[Kind, str]] = {}
        for kind in _KINDS:
            for node, name in self.pairs(kind.name.lower(), "name"):
                found.setdefault(node, (kind, name))
        unclosed: list[tuple[int, Definition]] = []

        def close_until(byte: float) -> None:
            while unclosed and unclosed[-1][0] <= byte:
                self._starts.append(unclosed.pop()[0])
                self._innermost.append(unclosed[-1][1] if unclosed else None)

        for node in sorted(found, key=lambda each: (each.start_byte, -each.end_byte)):
            close_until(node.start_byte)
            owner = unclosed[-1][1] if unclosed else None
            if owner is None or owner.kind is Kind.CLASS:
                (kind, name), lines = found[node], (node.start_point.row, node.end_point.row)
                # Interfaces call what nothing names, so no code of a loaded file is surely idle.
                definition = Definition(
                    self._path, name, kind, lines[0] + 1, lines[1] + 1, owner, is_decorated=True
                )
                self.outline.definitions.append(definition)
                unclosed.append((node.end_byte, definition))
                self._starts.append(node.start_byte)
                self._innermost.append(definition)
        close_until(float("inf"))

    def _note_mentions(self) -> None:
        declared = set(self.nodes("name"))  # A namesake is no callee.
        for definition, node in self._within("uses"):
            if node not in declared:
                definition.names.add(text_of(node))
        for definition, node in self._within("member"):
            definition.members.add(text_of(node))
        for definition, node in self._within("string"):
            definition.strings.add(text_of(node)[:_LONGEST_STRING])

    def _note_calls(self, trait_of: Callable[[str], Trait | None]) -> None:
        loops, callbacks = set(self.nodes("loop")), set(self.nodes("callback"))
        for definition, node in self._within("call"):
            callee = _callee(node)
            trait = trait_of(callee)
            if trait is Trait.SLEEP and not loops.isdisjoint(_ancestors(node)):
                trait = Trait.POLL
            elif trait is Trait.SLEEP and not callbacks.isdisjoint(_ancestors(node)):
                trait = Trait.DELAY
            if trait:
                _note(definition, trait, node, callee)

    def _note_facts(self) -> None:
        for trait in Trait:
            for definition, node in self._within(f"fact.{trait}"):
                _note(definition, trait, node)
        unshared, unordered = self.texts("local"), self.texts("unordered")
        for definition, node in self._within("written"):
            if text_of(node) not in unshared:
                _note(definition, Trait.SHARED_WRITE, node, text_of(node))
        sorting = {definition for definition, _ in self._within("sorts")}
        for definition, node in self._within("iterated"):
            if text_of(node) in unordered and definition not in sorting:
                _note(definition, Trait.UNORDERED, node)


def _note(definition: Definition, trait: Trait, node: Node, subject: str = "") -> None:
    definition.facts.append(Fact(trait, node.start_point.row + 1, subject))


def _callee(name: Node) -> str:
    """`time.Sleep` for its last name: with the name before it, unless that ends a longer chain."""
    receiver = name.prev_named_sibling
    is_short = receiver and receiver.end_byte - receiver.start_byte <= _LONGEST_STRING
    before = text_of(receiver).rpartition(".")[2] if receiver and is_short else ""
    return f"{before}.{text_of(name)}" if before.isidentifier() else text_of(name)


def _ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)
