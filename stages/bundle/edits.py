"""Reads a hunk through the parser: which of its lines are code, and in which definitions."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, cached_property

from ...ecosystems.languages import in_any_language
from ...ecosystems.outline import Definition, Outline
from ...plumbing.words import tokens
from ...schemas.change import DiffLine, Hunk, Role, text_of
from .sources import Sources

_NO_CODE = re.compile(r"\s*(?:$|#(?!\w+[.(= ])|//|/\*|\* |\*/|[)\]}]+[,;]?$)")
_NO_LOGIC = in_any_language(
    lambda each: "|".join(filter(None, (each.declarations, each.imports))),
    r"\*{0,2}\w+: [^=]+(?:,| = [\w.\"']+,)$",  # a parameter with its type
    r"(?:console|log|logger|logging)\.(?:log|debug|info|warn\w*)\(",
)
_PIECE = re.compile(r"\w+|[<>=!]=+|&&|\|\||\?\?|\?\.|\S")
_LOGIC = re.compile(r"[-+*/!012]|[<>]=?|[=!]==?|&&|\|\||\?[?.]|and|or|not|await|[Tt]rue|[Ff]alse")
_IDLE = frozenset({",", ";", "(", ")", "self", "this", "."})
_MOST_PAIRS = 400
_LONGEST_DROPPED = 5


@dataclass(frozen=True, slots=True)
class Edit:
    code: list[DiffLine]
    definitions: list[Definition]
    is_logic: bool = False  # as opposed to signatures, annotations, imports and logging
    only_defines: bool = False  # it adds whole definitions, which matter only to their callers
    tweaks: tuple[DiffLine, ...] = ()
    retired: frozenset[str] = frozenset()  # names that it removes, and its file no longer has


class Edits:
    """Reads each hunk of a change once, when it is first asked for."""

    def __init__(self, hunks: Sequence[Hunk], sources: Sources) -> None:
        self._hunks = hunks
        self._sources = sources
        self.at = cache(self._read)

    @cached_property
    def _added_lines(self) -> frozenset[str]:
        return frozenset(line.text.strip() for hunk in self._hunks for line in hunk.added)

    @cached_property
    def _new_names(self) -> Counter[str]:
        """Counts, for each new name, the hunks in which it turns up."""
        return Counter(
            name for hunk in self._hunks for name in _names(hunk.added) - _names(hunk.removed)
        )

    def _read(self, index: int) -> Edit:
        hunk = self._hunks[index]
        added, removed = hunk.added, hunk.removed
        if hunk.role not in (Role.PRODUCT, Role.TEST):
            return Edit([line for line in added + removed if not _NO_CODE.match(line.text)], [])
        outline = self._sources.outline(hunk.path)
        code = _code(added, removed, outline)
        fresh = [line for line in code if line.sign == "+"] or added
        # What a removal took away lay after the line before it, if it is indented.
        numbers = [line.number for line in fresh] or [
            removed[0].number - removed[0].text[:1].isspace()
        ]
        around = dict.fromkeys(map(outline.at, numbers))
        is_deleted = not added and not any(line.sign == " " for line in hunk.lines)
        is_known = is_deleted or self._sources.lines(hunk.path)
        gone = _names(line for line in code if line.sign == "-") if is_known else frozenset[str]()
        retired = gone - self._sources.names(hunk.path)
        logic = [line for line in code if not _NO_LOGIC.match(line.text.lstrip())]
        return Edit(
            code=code,
            definitions=[definition for definition in around if definition],
            is_logic=bool(logic),
            only_defines=not removed
            and all(each and each.name and each.start >= added[0].number for each in around),
            tweaks=self._lost_statement(code, retired) or self._tweaks(logic) if logic else (),
            retired=retired,
        )

    def _lost_statement(
        self, code: list[DiffLine], retired: frozenset[str]
    ) -> tuple[DiffLine, ...]:
        """Finds a statement that a hunk only deletes, unless it moved or its names went too."""
        line = code[0]
        is_lone = len(code) == 1 and line.sign == "-" and line.text[:1].isspace()
        return (
            (line,)
            if is_lone and not retired and line.text.strip() not in self._added_lines
            else ()
        )

    def _tweaks(self, logic: list[DiffLine]) -> tuple[DiffLine, ...]:
        """Finds lines that differ from a removed one by an operator, a letter or an omission."""
        old = [_PIECE.findall(line.text) for line in logic if line.sign == "-"]
        new = [(line, _PIECE.findall(line.text)) for line in logic if line.sign == "+"]
        if len(old) * len(new) > _MOST_PAIRS:
            return ()
        moved = [pieces for _, pieces in new if pieces in old]
        old = [pieces for pieces in old if pieces not in moved]
        return tuple(
            line
            for line, after in new
            if after not in moved and any(self._is_tweak(before, after) for before in old)
        )

    def _is_tweak(self, before: list[str], after: list[str]) -> bool:
        if (
            abs(len(before) - len(after)) > _LONGEST_DROPPED
            or before[:1] != after[:1]
            or len(after) < 3
        ):
            return False
        steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        changes = [each for each in steps if each[0] != "equal"]
        lost = [piece for _, start, end, _, _ in changes for piece in before[start:end]]
        gained = [piece for _, _, _, start, end in changes for piece in after[start:end]]
        if not gained:
            return len(changes) <= 2 and bool(set(lost) - _IDLE) and "#" not in lost
        if len(lost) == len(gained) == 1 and _is_misspelling(lost[0], gained[0]):
            return self._new_names[gained[0]] <= 1  # In several places, it is a rename.
        return len(changes) == 1 and len(gained) <= 2 and all(map(_LOGIC.fullmatch, lost + gained))


def _names(lines: Iterable[DiffLine]) -> frozenset[str]:
    return tokens(text_of(lines))


def _code(added: list[DiffLine], removed: list[DiffLine], outline: Outline) -> list[DiffLine]:
    fresh = [line for line in added if line.number not in outline.prose]
    first = (added or removed)[0].number
    within_prose = not fresh and first in outline.prose and (added or first - 1 in outline.prose)
    return (
        [] if within_prose else [line for line in fresh + removed if not _NO_CODE.match(line.text)]
    )


def _is_misspelling(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    without_a_letter = (longer[:n] + longer[n + 1 :] for n in range(len(longer)))
    return not shorter.isdigit() and shorter in without_a_letter
