"""Reads the frames out of a stack, whatever its language."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from ..schemas.analysis import Frame
from .languages import LANGUAGES, in_any_language, language_of

_LONGEST_LINE = 600
_MARKED = re.compile(r"^(?:> {3,}| *> +\d+ \|)(.+)", re.MULTILINE)
_NUMBERED = re.compile(r"^ *(>?) *(\d{1,9}) \|(.*)", re.MULTILINE)
_ARGUMENT = re.compile(r"\w+ = ")  # Such lines list a frame's arguments above its source.
_DIFF_BEGINS = re.compile(r"^(?=- Expected|\+ expected - actual|Expected: )", re.MULTILINE)
_LONGEST_DIFF = 20_000
_ANNOUNCEMENT = in_any_language(lambda each: each.announcement)
_STOPPED_AT = in_any_language(lambda each: each.stopped_at)
_CHAINED = in_any_language(lambda each: each.chained)
_LIBRARY = in_any_language(lambda each: each.libraries, r"(?:^|/)vendor/|^<")


@lru_cache(maxsize=8192)
def parse(stack: str) -> tuple[Frame, ...]:
    """The frames of a stack, innermost first."""
    inward: list[Frame] = []
    outward: list[Frame] = []
    announced = ""
    for line in stack.split("\n"):
        frame, name = _read(line) if len(line) <= _LONGEST_LINE else (None, "")
        announced = announced or name
        if frame:
            frame = replace(frame, function=frame.function or announced) if announced else frame
            (inward if language_of(frame.path).outermost_first else outward).append(frame)
            announced = ""
    return (*reversed(inward), *outward)


def stopped_at(stack: str) -> tuple[Frame, ...]:
    """The last place in a template, or at which a compiler stopped. It lies within all frames."""
    place = next(filter(None, map(_stop_on, reversed(stack.split("\n")))), None)
    return (place,) if place and not _LIBRARY.search(place.path) else ()


def chained(stack: str) -> list[str]:
    """The messages of all errors in a stack: causes, and those of other threads."""
    return [found[found.lastindex or 0] for found in _CHAINED.finditer(stack)]


def diff_in(stack: str) -> str:
    """Returns the diff of two values, which Vitest and Mocha put after the frames."""
    return "".join(_DIFF_BEGINS.split(stack[-_LONGEST_DIFF:], maxsplit=1)[1:])


def without_libraries(stack: str) -> str:
    """A stack without libraries' frames and source. The innermost place and all errors stay."""
    lines = stack.split("\n")
    frames = [
        (n, found) for n, line in enumerate(lines) if (found := _read(line[:_LONGEST_LINE])[0])
    ]
    innermost = next(iter(parse(stack)), None)
    dropped: set[int] = set()
    for number, frame in (each for each in frames if each[1].library):
        dropped.update(language_of(frame.path).lines_of_frame(lines, number))
        dropped -= {number} if innermost and frame.path == innermost.path else set[int]()
    return "\n".join(line for n, line in enumerate(lines) if n not in dropped)


def marked_statement(stack: str) -> str:
    """The line of the test at which the runner's own excerpt points."""
    found = ">" in stack and _MARKED.search(stack)
    return found[1].strip() if found else ""


def quoted_source(stack: str) -> Iterator[tuple[Frame, int, list[str]]]:
    """Yields each frame whose source the runner printed, its first line's number, and the lines."""
    lines = stack.split("\n")
    numbered = _NUMBERED.findall(stack)
    pointed_at = next((int(number) for mark, number, _ in numbered if mark), None)
    for n, line in enumerate(lines):
        frame = _read(line[:_LONGEST_LINE])[0]
        if frame is None or frame.library:
            continue
        if frame.line == pointed_at:
            before = [text for _, number, text in numbered if int(number) <= frame.line]
        else:
            own = sorted({*language_of(frame.path).lines_of_frame(lines, n)} - {n})
            before = _up_to_the_mark([lines[each] for each in own])
        if before:
            yield frame, frame.line - len(before) + 1, before


def _up_to_the_mark(lines: list[str]) -> list[str]:
    """Cuts a frame's source after its failing line, which is the marked one or else the first."""
    last = next((n for n, line in enumerate(lines) if line.startswith(">")), 0)
    return [re.sub("^>", " ", line) for line in lines[: last + 1] if not _ARGUMENT.match(line)]


@lru_cache(maxsize=16_384)
def _read(line: str) -> tuple[Frame | None, str]:
    """The frame on a line, or else the function that it names for the next frame."""
    line = line.strip()
    for language in LANGUAGES:
        if frame := language.frame(line):
            return replace(frame, library=frame.library or bool(_LIBRARY.search(frame.path))), ""
    found = _ANNOUNCEMENT.match(line)
    return None, found[found.lastindex or 0] if found else ""


@lru_cache(maxsize=16_384)
def _stop_on(line: str) -> Frame | None:
    places = [[*filter(None, found.groups())] for found in _STOPPED_AT.finditer(line)]
    return Frame(places[-1][0], int(places[-1][1])) if places else None
