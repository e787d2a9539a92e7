"""Makes small edits of a line, each of which undoes a common kind of slip."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....sandbox.content import Content, text_of
from .source import Source

_OPERATORS = (
    ("<", "<=", ">", ">="),
    ("==", "!="),
    ("===", "!=="),
    ("+", "-"),
    ("+=", "-=", "="),
    ("*", "/"),
    ("/", "//"),
    ("and", "or"),
    ("&&", "||"),
    ("??", "||"),
    ("is not", "is"),
    ("not in", "in"),
)
_WORDS = (
    ("True", "False"),
    ("true", "false"),
    ("min", "max"),
    ("any", "all"),
    ("some", "every"),
    ("break", "continue"),
    ("floor", "ceil", "round"),
    ("upper", "lower", "capitalize"),
    ("toUpperCase", "toLowerCase"),
    ("startswith", "endswith"),
    ("startsWith", "endsWith"),
    ("keys", "values"),
    ("indexOf", "lastIndexOf"),
)
_OPERATOR = re.compile(r"(?<=\s)(?:is not|not in|is|in|and|or|[-+*/<>=!&|?]{1,3})(?=\s|$)")
_NUMBER = re.compile(r"(?<![\w.])\d{1,6}(?![\w.])")
_NEGATION = re.compile(r"(?<!is )\bnot (?!in\b)|(?<![\w)\]])!(?=[\w(])")
_BY_ONE = re.compile(r" [-+] 1(?![\w.])")
_CONDITION = re.compile(
    r"\b(?:el)?if (?P<bare>(?!not )[^:]+)(?=:$)|\bif \((?P<enclosed>(?!!).+)\)(?: \{)?$"
)
_ARGUMENTS = re.compile(r"(?<=\w\()([\w.]+), ([\w.]+)(?=[,)])")
_LOOP = re.compile(r"\s*for\b")


class Mutant(NamedTuple):
    line: int
    start: int
    end: int
    new: str
    chance: float  # up to a factor, that it mends a line that is wrong

    def applied(self, source: Source) -> Content | None:
        """Returns the file with this edit, unless it would no longer parse."""
        assert source.file.new
        lines = list(source.file.lines[1])
        old = lines[self.line - 1].decode(errors="replace")
        lines[self.line - 1] = (old[: self.start] + self.new + old[self.end :]).encode()
        edited = source.file.new._replace(data=b"".join(lines))
        is_broken = source.outline.is_whole and not source.language.parses(
            source.path, text_of(edited)
        )
        return None if is_broken else edited

    def described(self, source: Source) -> str:
        old = source.lines[self.line][self.start : self.end].strip()
        return f"with `{self.new}` in place of `{old}`" if self.new else f"without `{old}`"


def mutants(source: Source, number: int) -> Iterator[Mutant]:
    code, text = source.masked[number], source.lines[number]

    def mutant(found: re.Match[str], new: str, chance: float, group: int | str = 0) -> Mutant:
        return Mutant(number, *found.span(group), new, chance)

    words = (*_WORDS, *source.language.confusable_methods)
    for pattern, families in ((_OPERATOR, _OPERATORS), (re.compile(r"\w+"), words)):
        for found in pattern.finditer(code):
            if found[0] != "=" and not (found[0] == "in" and _LOOP.match(code)):
                others = [
                    e for family in families if found[0] in family for e in family if e != found[0]
                ]
                others.sort(key=lambda each: each[0] != found[0][0])
                yield from (mutant(found, each, 1 / n) for n, each in enumerate(others, 1))
    yield from (
        mutant(found, "", 0.8) for each in (_NEGATION, _BY_ONE) for found in each.finditer(code)
    )
    for found in _NUMBER.finditer(code):
        near = (each for each in (int(found[0]) - 1, int(found[0]) + 1) if each >= 0)
        yield from (mutant(found, str(each), 0.6) for each in near)
    for found in _CONDITION.finditer(code):
        group = found.lastgroup or 0
        condition = text[slice(*found.span(group))]
        yield mutant(
            found, f"not ({condition})" if found["bare"] else f"!({condition})", 0.5, group
        )
    yield from (
        mutant(e, f"{e[2]}, {e[1]}", 0.3) for e in _ARGUMENTS.finditer(code) if e[1] != e[2]
    )
