"""Parses the lines of TAP into streams of test points, each with its subtests."""

import re
from dataclasses import dataclass, field

from ..reading.refusal import Malformed
from ..reading.xml_trees import DEEPEST

_POINT = re.compile(r"(not )?ok(?: +(\d{1,18}))?(?: +(-)(?= |$))?( .*)?")
_PLAN = re.compile(r"1\.\.(\d{1,9})(?: *#.*)?")
_VERSION = re.compile(r"TAP version \d+", re.IGNORECASE)
_SUBTEST = re.compile(r"# Subtest(?:: (.*))?")
# What `prove -v` prints before a file's TAP, and after it.
_FILE = re.compile(r"(?:\[[\d:]+\] )?(\S+\.\w+) \.{2,}(?: (skipped:.*|ok\b.*))?")
_FILE_PASSED = re.compile(r"ok(?: +\d+ ms.*| +[\d.]+s)?")
_FILE_DIED = re.compile(r"Dubious, test returned .*")


@dataclass(slots=True)
class Point:
    is_ok: bool
    text: str  # its description and its directive
    heading: str = ""  # the comment that names its group, as tape writes one
    before: list[str] = field(default_factory=list[str])  # output since the point before it
    after: list[str] = field(default_factory=list[str])
    yaml: list[str] = field(default_factory=list[str])
    subtests: "Block | None" = None
    number: int | None = None


@dataclass(slots=True)
class Block:
    """The points of one level of indentation."""

    indent: int = 0
    points: list[Point] = field(default_factory=list[Point])
    plan: int | None = None
    announced: str = ""  # the name of the subtest that has begun


@dataclass(slots=True)
class Stream:
    """The output of one test program."""

    file: str = ""
    top: Block = field(default_factory=Block)
    stopped: str = ""  # the line that says why it ended early
    last_words: list[str] = field(default_factory=list[str])


def streams(text: str) -> list[Stream]:
    parser = _Parser()
    for line in text.split("\n"):
        parser.take(line.rstrip())
    parser.end_subtests(0)
    return [s for s in parser.streams if s.file or s.stopped or s.top.points or s.top.plan]


class _Parser:
    def __init__(self) -> None:
        self.streams: list[Stream] = []
        self._open: list[Block] = []
        self._begin()

    def _begin(self, file: str = "", *, has_version: bool = False) -> None:
        self.end_subtests(0)
        self._stream = Stream(file)
        self.streams.append(self._stream)
        self._open = [self._stream.top]
        self._last: Point | None = None
        self._yaml_indent: int | None = None
        self._heading = ""
        self._has_headings = has_version

    def take(self, line: str) -> None:
        text = line.lstrip()
        indent = len(line) - len(text)
        if self._takes_yaml(line, text, indent) or (not indent and self._takes_frame(text)):
            return
        if point := _POINT.fullmatch(text):
            self._take_point(point, indent)
        elif plan := _PLAN.fullmatch(text):
            self._take_plan(int(plan[1]), indent)
        elif text.lower().startswith("bail out!"):
            self._stream.stopped = text
        elif subtest := _SUBTEST.fullmatch(text):
            self._block_at(indent).announced, self._last = subtest[1] or "", None
        elif text == "}" and (opener := self._opener(indent)):
            opener.subtests, self._last = self._close_to(indent), None
        else:
            self._take_output(line)

    def _takes_yaml(self, line: str, text: str, indent: int) -> bool:
        if self._last is None:
            return False
        if self._yaml_indent is None:
            begins = text == "---" and indent > 0 and not self._last.yaml
            self._yaml_indent = indent if begins else None
            return begins
        if text and indent < self._yaml_indent:
            self._yaml_indent = None
            return False
        if text == "..." and indent == self._yaml_indent:
            self._yaml_indent = None
        else:
            self._last.yaml.append(line[self._yaml_indent :])
        return True

    def _takes_frame(self, text: str) -> bool:
        """Whether the line begins or ends a stream."""
        stream = self._stream
        if _VERSION.fullmatch(text):
            if stream.top.points or not stream.file:
                self._begin(has_version=True)
        elif file := _FILE.fullmatch(text):
            self._begin("" if file[2] else file[1])
        elif stream.file and _FILE_PASSED.fullmatch(text):
            self._begin()
        elif _FILE_DIED.fullmatch(text):
            stream.stopped = stream.stopped or text
            self._begin()
        else:
            return False
        return True

    def _take_point(self, found: re.Match[str], indent: int) -> None:
        top = self._stream.top
        if not indent and found[2] == "1" and top.points and top.plan == len(top.points):
            self._begin()
        subtests, block = self._close_to(indent), self._block_at(indent)
        heading = "" if found[3] else self._heading
        self._last = Point(not found[1], found[4] or "", heading, self._stream.last_words)
        self._last.subtests, self._stream.last_words = subtests, []
        self._last.number = int(found[2]) if found[2] else None
        block.points.append(self._last)
        block.announced = ""
        self._has_headings = bool(heading)

    def _take_plan(self, count: int, indent: int) -> None:
        if not indent and self._stream.top.plan is not None:
            self._begin()
        self.end_subtests(indent)
        self._block_at(indent).plan, self._last = count, None
        self._has_headings = False

    def _take_output(self, line: str) -> None:
        self._stream.last_words.append(line)
        if self._has_headings and line.startswith("# "):
            self._heading, self._last = line[2:], None
        elif self._last:
            self._last.after.append(line)

    def _opener(self, indent: int) -> Point | None:
        """The point at this indentation whose subtests follow it in braces."""
        last = [p for block in self._open if block.indent == indent for p in block.points[-1:]]
        return last[0] if last and last[0].text.endswith("{") else None

    def _block_at(self, indent: int) -> Block:
        if indent > self._open[-1].indent:
            self._open.append(Block(indent))
        if len(self._open) > DEEPEST:
            raise Malformed(f"the subtests are nested more than {DEEPEST} deep")
        return next(block for block in reversed(self._open) if block.indent <= indent)

    def _close_to(self, indent: int) -> Block | None:
        """End the deeper blocks, and return the outermost of them."""
        depth = sum(block.indent <= indent for block in self._open)
        if depth == len(self._open):
            return None
        self.end_subtests(self._open[depth].indent)
        return self._open.pop()

    def end_subtests(self, indent: int) -> None:
        """Give the subtests that no point closed a failed one, so that their results are kept."""
        if (subtests := self._close_to(indent)) and subtests.points:
            block = self._block_at(indent)
            block.points.append(Point(False, block.announced, subtests=subtests))
