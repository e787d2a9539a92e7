"""Reads a hunk through the parser: which of its lines are code, and in which definitions."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from ...schemas.change import DiffLine, Hunk, Role
from ..words import tokens
from .outline.model import Definition, Outline
from .sources import Sources

_NO_CODE = re.compile(r"\s*(?:$|#(?!\w+[.(= ])|//|/\*|\* |\*/|[)\]}]+[,;]?$)")
_DECLARES_A_TYPE = re.compile(
    r"\s*(?:(?:async )?def |import |from \S+ import |\) *->"
    r"|\*{0,2}\w+: [^=]+(?:,| = [\w.\"']+,)$|@\w*\.?overload)"
)
_PIECE = re.compile(r"\w+|[<>=!]=+|&&|\|\||\?\?|\?\.|\S")
_LOGIC = re.compile(r"[-+*/!012]|[<>]=?|[=!]==?|&&|\|\||\?[?.]|and|or|not|await|[Tt]rue|[Ff]alse")
_MOST_PAIRS = 400
_LONGEST_DROPPED = 5


@dataclass(frozen=True, slots=True)
class Edit:
    code: list[DiffLine]
    definitions: list[Definition]
    is_logic: bool = False  # as opposed to signatures, annotations and imports
    tweaks: tuple[DiffLine, ...] = ()
    retired: frozenset[str] = frozenset()  # names that it removes, and its file no longer has


def read(hunk: Hunk, sources: Sources) -> Edit:
    added, removed = hunk.added, hunk.removed
    if hunk.role not in (Role.PRODUCT, Role.TEST):
        return Edit([line for line in added + removed if not _NO_CODE.match(line.text)], [])
    outline = sources.outline(hunk.path)
    code = _code(added, removed, outline)
    # What a removal took away lay after the line before it, if it is indented.
    numbers = [line.number for line in added] or [removed[0].number - removed[0].text[:1].isspace()]
    around = dict.fromkeys(map(outline.at, numbers))
    gone = tokens("\n".join(line.text for line in code if line.sign == "-"))
    is_deleted = not added and not any(line.sign == " " for line in hunk.lines)
    is_known = is_deleted or sources.lines(hunk.path)
    return Edit(
        code=code,
        definitions=[definition for definition in around if definition],
        is_logic=any(not _DECLARES_A_TYPE.match(line.text) for line in code),
        tweaks=_tweaks(code),
        retired=gone - sources.names(hunk.path) if is_known else frozenset(),
    )


def _code(added: list[DiffLine], removed: list[DiffLine], outline: Outline) -> list[DiffLine]:
    fresh = [line for line in added if line.number not in outline.prose]
    first = (added or removed)[0].number
    within_prose = not fresh and first in outline.prose and (added or first - 1 in outline.prose)
    return (
        [] if within_prose else [line for line in fresh + removed if not _NO_CODE.match(line.text)]
    )


def _tweaks(code: list[DiffLine]) -> tuple[DiffLine, ...]:
    """Lines that differ from a removed one by an operator, a truth value or a small omission."""
    logic = [line for line in code if not _DECLARES_A_TYPE.match(line.text)]
    old = [_PIECE.findall(line.text) for line in logic if line.sign == "-"]
    new = [(line, _PIECE.findall(line.text)) for line in logic if line.sign == "+"]
    if len(old) * len(new) > _MOST_PAIRS:
        return ()
    moved = [pieces for _, pieces in new if pieces in old]
    old = [pieces for pieces in old if pieces not in moved]
    return tuple(
        line
        for line, after in new
        if after not in moved and any(_is_tweak(before, after) for before in old)
    )


def _is_tweak(before: list[str], after: list[str]) -> bool:
    if (
        abs(len(before) - len(after)) > _LONGEST_DROPPED
        or before[:1] != after[:1]
        or len(after) < 3
    ):
        return False
    changes = [
        each
        for each in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if each[0] != "equal"
    ]
    lost = [piece for _, start, end, _, _ in changes for piece in before[start:end]]
    gained = [piece for _, _, _, start, end in changes for piece in after[start:end]]
    if not gained:
        return len(changes) <= 2 and bool(set(lost) - {",", ";", "(", ")"}) and "#" not in lost
    return len(changes) == 1 and len(gained) <= 2 and all(map(_LOGIC.fullmatch, lost + gained))
