"""Recovers scraps of source from the report and the diff, for when there is no checkout to read.

A scrap seldom parses, so its traits are told from the names that each line calls. What a scrap
lacks is never evidence.
"""

import re
from collections.abc import Iterator, Sequence

from ....ecosystems import stacks
from ....ecosystems.languages import language_of
from ....ecosystems.roles import role_of
from ....schemas.bundle import Bundle, Link, Mark, Quote, RankedHunk, Snippet, Trait
from ....schemas.change import Role

_CALLEE = re.compile(r"(?<![\w$.])([\w$.]{1,200})\(")
_LOOP = re.compile(r"\s*(?:while|do|for)\b")
_FUNCTION = re.compile(r"\b(?:def|func|function|lambda)\b|=>|->")


def of_test(bundle: Bundle) -> Snippet | None:
    """Returns the test as the runner quoted it, or else the lines that the change wrote in it."""
    file = bundle.failure.test.file
    written = (
        _of_hunk(each)
        for each in (bundle.diff.hunks if bundle.diff else ())
        if each.hunk.path == file and each.link is Link.AT_FRAME
    )
    quoted = (each for each in _quoted(bundle) if each.path == file)
    return next(quoted, None) or next((_from_its_start(each, bundle) for each in written), None)


def of_product(bundle: Bundle, hunks: Sequence[RankedHunk]) -> list[Snippet]:
    """Returns the product's code that the runner quoted, and these hunks as they now read."""
    quoted = (each for each in _quoted(bundle) if role_of(each.path) is Role.PRODUCT)
    return [*quoted, *map(_of_hunk, hunks)]


def _quoted(bundle: Bundle) -> Iterator[Snippet]:
    for place, start, lines in stacks.quoted_source(bundle.failure.test.error.stack):
        for frame in bundle.frames:
            if frame.line == place.line and place.path.endswith(frame.path):
                yield _snippet(frame.path, frame.function, start, lines)
                break


def _of_hunk(each: RankedHunk) -> Snippet:
    lines = [line for line in each.hunk.lines if line.sign != "-"]
    start = lines[0].number if lines else 0
    return _snippet(each.hunk.path, each.definition, start, [line.text for line in lines])


def _from_its_start(hunk: Snippet, bundle: Bundle) -> Snippet:
    """Cuts off the other tests that a hunk adds before the failing one."""
    lines, names = hunk.text.split("\n"), bundle.failure.test.names
    name = language_of(hunk.path).defined_name(names[-1]) if names else ""
    first = next((n for n, line in enumerate(lines) if name in line), 0)
    last = bundle.statement.line - hunk.start if bundle.statement else len(lines)
    return _snippet(hunk.path, name, hunk.start + first, lines[first : last + 1])


def _snippet(path: str, name: str, start: int, lines: Sequence[str]) -> Snippet:
    language = language_of(path)
    marks = tuple(
        Mark(_in_context(trait, lines[: n + 1]), Quote(line.strip(), path, start + n), callee)
        for n, line in enumerate(lines)
        for callee in _CALLEE.findall(line)
        if (trait := language.trait_of_call(callee))
    )
    return Snippet(path, name, start, start + len(lines) - 1, "\n".join(lines), marks)


def _in_context(trait: Trait, lines: Sequence[str]) -> Trait:
    """Tells a fixed sleep on the last of these lines from one in a loop or in a callback."""
    if trait is not Trait.SLEEP:
        return trait
    around = [lines[-1]]
    for line in reversed(lines):
        if line.strip() and _indent(line) < _indent(around[-1]):
            around.append(line)
    if any(map(_LOOP.match, around)):
        return Trait.POLL
    is_nested = sum(bool(_FUNCTION.search(line)) for line in around[1:]) > 1
    return Trait.DELAY if is_nested else trait


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
