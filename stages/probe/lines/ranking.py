"""Weighs each changed line by the chance that it holds the slip.

A line's weight is a product of three things: who runs it, how much could be wrong in it, and what
the error says about it. The factors are judged, and `docs/lines.md` has the measured result.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ....ecosystems.outline import Kind
from ....plumbing.words import tokens
from ....schemas.bundle import Bundle
from .source import STRING, Source
from .spectrum import Place, Spectrum

_OF_A_GUARDED_LINE = 0.8  # the share of a line's suspicion that its condition gets
_IF_NONE_GETS_PAST = 0.4  # the least suspicion of a condition that keeps all tests from new code
_IF_NOT_RECORDED = 0.3
_IF_MOVED, _IF_DECLARED, _IF_REPORTING = 0.1, 0.1, 0.3
_IF_RAISING, _IF_FEEDING, _IF_ON_THE_STACK, _IF_QUOTED = 6, 3, 1.5, 4
_DEEPEST_CONSTANT = 3
_MISSPELT = 0.85  # the likeness from which two names are taken for one

_WORD = re.compile(r"[\w$]+")
_OPERATOR = re.compile(
    r"[=!<>]=|[-+*/%&|?]|\s[<>]\s|\b(?:not|and|or|in|is|\d+|[Tt]rue|[Ff]alse)\b|!\w"
)
_RAISES = re.compile(r"\s*(?:raise|throw|panic)\b")
_REPORTS = re.compile(r"\s*(?:raise|throw|(?:self\.|this\.)?_?(?:log\w*|warnings|console)\.)")
_SIGNATURE = re.compile(
    r"\s*(?:export |default |async )*(?:def|class|function\*?|func|fn|type|interface) |\s*@"
)
_ASSIGNS = re.compile(r"\s*(?:for\b(.+?) (?:in|of) |(.+?)(?<![=!<>])=(?![=>]))")
_FIELD = re.compile(r"\$?\{.*?\}")
_MEMBER = re.compile(r"(?<!\bself)(?<!\bthis)\.[\w$]+")
_NO_VARIABLES = frozenset({"self", "this", "const", "let", "var"})
_NAMED_IN_AN_ERROR = re.compile(r"""['"`]([\w$]+)['"`]|([\w$]+) is not (?:a function|defined)""")


class Weighed(NamedTuple):
    place: Place
    weight: float
    reason: str


class _Evidence(NamedTuple):
    factor: float
    reason: str


_ONLY_LOADED = _Evidence(0.01, "it runs when its file is loaded")


def rank(
    changed: Mapping[Source, Collection[int]], spectrum: Spectrum, bundle: Bundle
) -> list[Weighed]:
    """Returns the changed lines that bear on the test, the likeliest first, if it runs any."""
    found: list[Weighed] = []
    is_run = False
    for source, numbers in changed.items():
        runs = _Runs(source, [*changed], numbers, spectrum, bundle)
        error = _Error(source, spectrum, bundle)
        for number in filter(source.is_code, sorted(numbers)):
            if (run := runs.of(number)).factor:
                is_run |= run is not _ONLY_LOADED
                said = error.about(number)
                weight = run.factor * said.factor * _room_for_a_slip(source, number)
                found.append(Weighed((source.path, number), weight, said.reason or run.reason))
    return sorted(found, key=lambda each: -each.weight) if is_run else []


def _room_for_a_slip(source: Source, number: int) -> float:
    line, first = source.masked[number], source.masked[source.statement(number)]
    size = len(_WORD.findall(line)) + len(STRING.findall(line)) + 2 * len(_OPERATOR.findall(line))
    room = min(max(size, 1) + 2 * source.is_branch(number), 20) ** 0.3
    is_import = source.language.imports and re.match(source.language.imports, first.lstrip())
    if is_import or (_SIGNATURE.match(first) and "=" not in line):
        room *= _IF_DECLARED
    elif _REPORTS.match(first) or _SIGNATURE.match(first):
        room *= _IF_REPORTING
    return room * _IF_MOVED if source.has_moved(number) else room


class _Runs:
    """Says how suspect a line is by the tests that run it."""

    def __init__(
        self,
        source: Source,
        sources: Collection[Source],
        changed: Collection[int],
        spectrum: Spectrum,
        bundle: Bundle,
    ) -> None:
        self._source, self._sources, self._changed = source, sources, changed
        self._spectrum, self._bundle = spectrum, bundle

    def of(self, number: int) -> _Evidence:
        if not self._spectrum.own:
            return self._by_reading(number)
        own, guarded = self._by_coverage(number), self._guards.get(self._source.statement(number))
        is_run = (self._source.path, self._recorded(number)) in self._spectrum.own
        return max(own, guarded) if guarded and is_run else own

    def _by_reading(self, number: int) -> _Evidence:
        """Without a record, as of a test that starts a process, the bundle's reach must do."""
        path, bundle = self._source.path, self._bundle
        near = [e.distance for e in bundle.product if e.path == path and e.start <= number <= e.end]
        return _Evidence(1 / (1 + min(near)) if near else 0, "the test seems to run it")

    def _by_coverage(self, number: int) -> _Evidence:
        source, spectrum = self._source, self._spectrum
        place = source.path, self._recorded(number)
        if place in spectrum.own:
            return self._suspicion([place])
        definition = source.definition(number)
        if definition and definition.kind is Kind.VALUE and not source.is_in_a_block(number):
            if users := self._users(definition.name):
                return self._suspicion(users)._replace(reason="the failing test uses this value")
            if definition.name in self._reached:
                return _Evidence(_IF_NOT_RECORDED, "the test seems to use this value")
        if place not in spectrum.loaded:
            return _Evidence(0, "")
        body = range(definition.start, definition.end + 1) if definition else ()
        if inside := spectrum.own.intersection((source.path, n) for n in body):
            return self._suspicion([min(inside)])  # It is a default value or a decorator.
        return _ONLY_LOADED

    def _recorded(self, number: int) -> int:
        """A line in the middle of a statement may have no record of its own."""
        is_recorded = (self._source.path, number) in self._spectrum.by_any
        return number if is_recorded else self._source.statement(number)

    def _suspicion(self, places: Collection[Place]) -> _Evidence:
        """This is Ochiai's measure, with more weight on failing tests that do not run the line."""
        failing, passing = self._spectrum.counts(places)
        share = failing / len(self._spectrum.failing)
        factor = share**2 * (failing / (failing + passing)) ** 0.7
        if passing:
            return _Evidence(factor, "the failing test runs it, and so do tests that pass")
        has_others = any(self._spectrum.passing)
        return _Evidence(factor, "only failing tests run it" if has_others else "the test runs it")

    def _users(self, name: str, depth: int = _DEEPEST_CONSTANT) -> set[Place]:
        """Finds the lines that the test ran and that use a value, also by way of other values."""
        found: set[Place] = set()
        for source in self._sources:
            for number in source.uses.get(name, ()):
                user = source.definition(number)
                if (source.path, number) in self._spectrum.own:
                    found.add((source.path, number))
                elif depth and user and user.kind is Kind.VALUE and user.name != name:
                    found |= self._users(user.name, depth - 1)
        return found

    @cached_property
    def _reached(self) -> set[str]:
        return {each.name for each in self._bundle.product if each.path == self._source.path}

    @cached_property
    def _guards(self) -> dict[int, _Evidence]:
        """A condition is suspect if it sends only failing tests one way, or no test at all."""
        source, spectrum = self._source, self._spectrum
        found: dict[int, _Evidence] = {}
        for number in filter(source.is_code, self._changed):
            place = source.path, self._recorded(number)
            for guard in source.guards(number):
                if place in spectrum.own:
                    factor = self._suspicion([place]).factor * _OF_A_GUARDED_LINE
                    evidence = _Evidence(factor, "it decides which way the failing test goes")
                elif place not in spectrum.by_any:
                    share = spectrum.counts([(source.path, guard)])[0] / len(spectrum.failing)
                    factor = share**2 * _IF_NONE_GETS_PAST
                    evidence = _Evidence(factor, "it guards new code that no recorded test ran")
                else:
                    continue
                found[guard] = max(evidence, found.get(guard, evidence))
        return found


class _Error:
    """Says what the error has to do with a line."""

    def __init__(self, source: Source, spectrum: Spectrum, bundle: Bundle) -> None:
        self._source, self._spectrum, self._bundle = source, spectrum, bundle
        self._by_stack: defaultdict[int, _Evidence] = defaultdict(lambda: _Evidence(1, ""))
        for number, evidence in self._on_the_stack():
            self._by_stack[number] = max(self._by_stack[number], evidence)

    def about(self, number: int) -> _Evidence:
        by_stack = max(self._by_stack[number], self._by_stack[self._source.statement(number)])
        if not self._is_quoted(number):
            return by_stack
        reason = by_stack.reason or "it has a value that the error quotes"
        return _Evidence(by_stack.factor * _IF_QUOTED, reason)

    def _on_the_stack(self) -> Iterator[tuple[int, _Evidence]]:
        source = self._source
        for depth, frame in enumerate(self._bundle.frames):
            if frame.path != source.path or frame.line >= len(source.lines):
                continue
            deciding = [frame.line]
            if depth:
                yield frame.line, _Evidence(_IF_ON_THE_STACK, "it is on the stack")
                continue
            if _RAISES.match(source.masked[source.statement(frame.line)]):
                deciding = [*source.guards(frame.line)]
                yield from ((n, _Evidence(_IF_RAISING, "it leads to the error")) for n in deciding)
            else:
                yield frame.line, _Evidence(_IF_RAISING, "it raised the error")
            feeding = _Evidence(_IF_FEEDING, "the line that raised the error uses its result")
            yield from ((number, feeding) for each in deciding for number in self._feeders(each))

    def _feeders(self, number: int) -> Iterator[int]:
        """Yields the earlier lines of a function that set the names which a line uses."""
        source, definition = self._source, self._source.definition(number)
        used = tokens(_MEMBER.sub("", source.masked[number])) - _NO_VARIABLES
        for earlier in range(definition.start if definition else number, number):
            target = _ASSIGNS.match(source.masked[earlier])
            if target and used & tokens(target[1] or target[2]):
                yield earlier

    def _is_quoted(self, number: int) -> bool:
        """Whether the line has much of the text by which the result is wrong, or a missing name."""
        line, compared = self._source.lines[number], self._bundle.comparison
        if compared.actual or compared.expected:
            texts = (e for each in STRING.finditer(line) for e in _FIELD.split(each[0][1:-1]))
            wrong = _length_of_difference(compared.actual, compared.expected)
            telling = (each for each in texts if each.strip() and len(each) * 4 >= wrong)
            return any(e in compared.actual and e not in compared.expected for e in telling)
        message = self._bundle.failure.test.error.message.partition("\n")[0]
        named = [each[1] or each[2] for each in _NAMED_IN_AN_ERROR.finditer(message)]
        return any(get_close_matches(each, _WORD.findall(line), 1, _MISSPELT) for each in named)


def _length_of_difference(text: str, other: str) -> int:
    """Measures a text without the start and the end that it shares with another."""
    ends = (zip(text[::step], other[::step], strict=False) for step in (1, -1))
    return len(text) - sum(len([*takewhile(lambda pair: pair[0] == pair[1], e)]) for e in ends)
