"""Reads what each line of a changed file is, by its words and its indentation, in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from ....ecosystems.languages import language_of
from ....ecosystems.outline import Definition, Kind
from ....plumbing.words import tokens
from ....sandbox.content import text_of
from ..hunks import File

STRING = re.compile(r"""(["'`])(?:\\.|(?!\1).)*\1""")
_ONLY_STRUCTURE = re.compile(r"(?:\W|else|try|finally|do|end|pass|default)*+")
_OPENS_A_LIST = re.compile(r"(?:[(\[\\]|(?:[=(,:]|return) *\{)$")
_BRANCH = re.compile(
    r"[\s}]*(?:else +)?(?:if|elif|while|for|case|switch|match|except|catch|unless)\b"
)
_OTHERWISE = re.compile(r"[\s}]*(?:else|elif)\b")
_LEAVES = re.compile(r"\b(?:return|raise|throw|continue|break)\b")
_FUNCTION = re.compile(r"=>|\) *(?::[^=]*)?\{$")
_LONGEST_LINE = 500


class Source:
    """The new side of a file. Lines count from 1."""

    def __init__(self, file: File) -> None:
        self.file, self.path = file, file.path
        self.lines = ["", *(each[:_LONGEST_LINE] for each in text_of(file.new).split("\n"))]
        self.language = language_of(file.path)
        self.outline = self.language.outline(file.path, text_of(file.new))
        self._old_lines, self._new_lines = (Counter(map(bytes.strip, e)) for e in file.lines)

    @cached_property
    def masked(self) -> list[str]:
        """Each line without its comment, and with spaces in place of the text of its strings."""
        comment = re.compile(rf"(?:^|\s)(?:{self.language.comment}).*")
        blanked = (STRING.sub(lambda e: e[1] + " " * (len(e[0]) - 2) + e[1], e) for e in self.lines)
        return [
            "" if number in self.outline.prose else comment.sub("", line).rstrip()
            for number, line in enumerate(blanked)
        ]

    def is_code(self, number: int) -> bool:
        """Whether a line could be wrong by itself, as a comment or a closing bracket can't."""
        line = self.masked[number].strip()
        has_content = STRING.search(line) or not _ONLY_STRUCTURE.fullmatch(line)
        return bool(has_content) and not line.startswith(("* ", "*/"))

    def is_branch(self, number: int) -> bool:
        return self.statement(number) == number and bool(_BRANCH.match(self.masked[number]))

    def has_moved(self, number: int) -> bool:
        """Whether the old side has this very line, and has it no less often."""
        line = self.file.lines[1][number - 1].strip()
        return self._old_lines[line] >= self._new_lines[line]

    def is_in_a_block(self, number: int) -> bool:
        """Whether a line stands in a function within its definition, as a callback's lines do."""
        definition = self.definition(number)
        return (
            bool(definition)
            and self.statement(number) > definition.start
            and any(_FUNCTION.search(each) for each in self.masked[definition.start : number])
        )

    @cached_property
    def uses(self) -> dict[str, list[int]]:
        """The lines on which each name stands."""
        found: defaultdict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self.lines):
            for name in tokens(line):
                found[name].append(number)
        return dict(found)

    def statement(self, number: int) -> int:
        """Returns the first line of the statement that a line belongs to."""
        while self._blocks[number][1]:
            number = self._blocks[number][0]
        return number

    def guards(self, number: int) -> Iterator[int]:
        """Yields the conditions that decide most directly whether a line runs."""
        number = self.statement(number)
        if self.is_branch(number) and _OTHERWISE.match(self.masked[number]):
            yield from self._earlier_branch(number)
        yield from (e for e in self._earlier_branch(number) if self._leaves(e, number))
        if parent := self._blocks[number][0]:
            yield from [parent] if self.is_branch(parent) else self._other_branch(parent)

    def definition(self, number: int) -> Definition | None:
        found = self.outline.at(number)
        return found if found and found.kind is not Kind.CLASS else None

    @cached_property
    def _blocks(self) -> list[tuple[int, bool]]:
        """For each line, the nearest above that is indented less, and whether it continues that.

        A header of several lines ends at a line such as `):`, and what follows is its block.
        """
        found: list[tuple[int, bool]] = []
        stack: list[tuple[int, bool]] = []
        for number, line in enumerate(self.masked):
            head = number
            while line and stack and self._indent(stack[-1][0]) >= self._indent(number):
                above, is_list = stack.pop()
                head = above if is_list and line.lstrip()[0] in ")]}" else number
            found.append((head, True) if head != number else stack[-1] if stack else (0, False))
            if line:
                stack.append((head, bool(_OPENS_A_LIST.search(line))))
        return found

    def _other_branch(self, number: int) -> Iterator[int]:
        if _OTHERWISE.match(self.masked[number]):
            yield from self._earlier_branch(number)

    def _earlier_branch(self, number: int) -> Iterator[int]:
        """Yields the statement before this one in its block, if that is a condition."""
        above = (n for n in range(number - 1, 0, -1) if self.is_code(n))
        before = next((n for n in above if self._indent(n) <= self._indent(number)), 0)
        if before and self._indent(before) == self._indent(number) and self.is_branch(before):
            yield before

    def _leaves(self, start: int, stop: int) -> bool:
        return any(map(_LEAVES.search, self.masked[start:stop]))

    def _indent(self, number: int) -> int:
        line = self.lines[number].expandtabs(4)
        return len(line) - len(line.lstrip())
