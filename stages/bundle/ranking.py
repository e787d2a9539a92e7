"""Ranks the hunks of the change by their bearing on one failure."""

import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ...schemas.analysis import Frame
from ...schemas.bundle import Diff, Link, Quote, RankedHunk
from ...schemas.change import Change, DiffLine, Hunk, Role
from ..words import tokens, words
from .outline.model import Definition
from .reach import Reach
from .sources import Sources

_KEPT = {Role.PRODUCT: 12, Role.TEST: 4, Role.DOCS: 5, Role.SETUP: 5, Role.DEPENDENCIES: 4}
_LINK_SCORES = {
    Link.NONE: 0,
    Link.IMPORTED: 1,
    Link.REACHED: 3,
    Link.ON_STACK: 6,
    Link.AT_FRAME: 10,
}
_MOST_FROM_TEXT = 6
_NO_CODE = re.compile(r"\s*(?:$|#(?!\w+[.(= ])|//|/\*|\* |\*/|[)\]}]+[,;]?$)")
_IMPORT = re.compile(r"\s*(?:import |from \S+ import )")


@dataclass(frozen=True, slots=True)
class Clues:
    """What a hunk is compared with."""

    frames: Sequence[Frame]
    reach: Reach
    imported: Sequence[str]
    everything_imported: bool
    error: str
    test: str
    test_file: str
    missing: str


@dataclass(frozen=True, slots=True)
class _Edit:
    """A hunk, seen through the parser."""

    code: list[DiffLine]
    definitions: list[Definition]


class Ranker:
    def __init__(self, change: Change, sources: Sources) -> None:
        self._change = change
        self._sources = sources
        self._by_path: defaultdict[str, list[int]] = defaultdict(list)
        self._by_term: defaultdict[str, list[int]] = defaultdict(list)
        self._always: list[int] = []
        for index, hunk in enumerate(change.hunks):
            self._by_path[hunk.path].append(index)
            added, removed = (
                "\n".join(line.text for line in side) for side in (hunk.added, hunk.removed)
            )
            for term in _terms(added) ^ _terms(removed):
                self._by_term[term].append(index)
            if hunk.role in (Role.SETUP, Role.DEPENDENCIES) or len(change.hunks) <= 40:
                self._always.append(index)
        self._edit = cache(self._parsed)

    def rank(self, clues: Clues) -> Diff:
        hunks = self._change.hunks
        affinity = self._affinity(clues)
        near = {
            *clues.imported,
            *(frame.path for frame in clues.frames),
            *(d.path for d in clues.reach),
        }
        candidates = {*self._always[:100], *sorted(affinity, key=lambda n: -affinity[n])[:60]}
        candidates.update(index for path in near for index in self._by_path.get(path, ()))
        ranked = [
            self._ranked(index, clues, affinity.get(index, 0)) for index in sorted(candidates)
        ]
        room = dict(_KEPT)
        kept: list[RankedHunk] = []
        for each in sorted(ranked, key=lambda each: -each.score):
            if room[each.hunk.role]:
                room[each.hunk.role] -= 1
                kept.append(each)
        return Diff(tuple(kept), len(hunks), self._change.messages)

    def _affinity(self, clues: Clues) -> dict[int, float]:
        """Each hunk's share of the failure's words, the rare ones counting most."""
        scores: defaultdict[int, float] = defaultdict(float)
        if not self._by_term:
            return scores
        for text, weight in ((clues.error, 1.0), (clues.test, 0.4)):
            for term in sorted(_terms(text) & self._by_term.keys()):
                users = self._by_term[term]
                for index in users[:200]:
                    scores[index] += weight / math.sqrt(len(users))
        return scores

    def _parsed(self, index: int) -> _Edit:
        hunk = self._change.hunks[index]
        outline = self._sources.outline(hunk.path)
        changed = hunk.added + hunk.removed
        if hunk.role not in (Role.PRODUCT, Role.TEST):
            return _Edit(changed, [])
        prose = [line for line in hunk.added if line.number in outline.prose]
        only_prose = len(prose) == len(hunk.added) and changed[0].number in outline.prose
        code = (
            []
            if only_prose
            else [each for each in changed if each not in prose and not _NO_CODE.match(each.text)]
        )
        # What a removal took away lay after the line before it, if it is indented.
        numbers = [line.number for line in hunk.added] or [
            changed[0].number - changed[0].text[:1].isspace()
        ]
        around = dict.fromkeys(outline.at(number) for number in numbers)
        return _Edit(code, [definition for definition in around if definition])

    def _ranked(self, index: int, clues: Clues, affinity: float) -> RankedHunk:
        hunk, edit = self._change.hunks[index], self._edit(index)
        link, nearness, lines, definition = _link(hunk, edit, clues)
        score = _LINK_SCORES[link] + nearness + min(affinity * 1.5, _MOST_FROM_TEXT)
        if not edit.code:
            score /= 3
        clue_words = words(clues.error) | words(clues.test)
        best = max(
            lines or hunk.added or hunk.removed,
            key=lambda line: (
                line.sign == "+",
                not _IMPORT.match(line.text),
                len(words(line.text) & clue_words - _other_side(hunk, line)),
            ),
        )
        at = Quote(best.text.strip(), hunk.path, best.number)
        return RankedHunk(hunk, link, round(score, 2), at, definition.name if definition else "")


def _link(
    hunk: Hunk, edit: _Edit, clues: Clues
) -> tuple[Link, float, list[DiffLine], Definition | None]:
    """The link, a bonus for nearness, and the lines and the definition that make the link."""
    first = next(iter(edit.definitions), None)
    on_stack = [(n, frame.line) for n, frame in enumerate(clues.frames) if frame.path == hunk.path]
    for depth, number in on_stack:
        if lines := [line for line in edit.code if line.sign == "+" and line.number == number]:
            around = next((d for d in edit.definitions if d.start <= number <= d.end), first)
            return Link.AT_FRAME, 2 / (1 + depth), lines, around
    if _takes_away(hunk, clues.missing):
        return Link.ON_STACK, 2, edit.code, first
    if edit.code:
        for depth, number in on_stack:
            for definition in (d for d in edit.definitions if d.start <= number <= d.end):
                return Link.ON_STACK, 2 / (1 + depth), _within(edit, definition), definition
        if reached := [d for d in edit.definitions if d in clues.reach]:
            nearest = min(reached, key=clues.reach.__getitem__)
            return Link.REACHED, 3 / max(1, clues.reach[nearest]), _within(edit, nearest), nearest
    related = hunk.path in clues.imported or on_stack or _is_subject(hunk.path, clues.test_file)
    if (
        related
        and edit.code
        and not edit.definitions
        and not hunk.path.endswith((".py", ".js", ".ts"))
    ):
        return Link.REACHED, 0, edit.code, None  # a language that we don't parse
    if related or (clues.everything_imported and hunk.role is Role.PRODUCT):
        return Link.IMPORTED, 0, edit.code, first
    return Link.NONE, 0, edit.code, first


def _takes_away(hunk: Hunk, name: str) -> bool:
    if not name or hunk.role is not Role.PRODUCT:
        return False
    last = re.split(r"[./]", re.sub(r"\.[cm]?[jt]sx?$", "", name))[-1]
    removed, added = (
        tokens("\n".join(line.text for line in side)) for side in (hunk.removed, hunk.added)
    )
    return last in removed - added


def _within(edit: _Edit, definition: Definition) -> list[DiffLine]:
    return [line for line in edit.code if definition.start <= line.number <= definition.end + 1]


def _other_side(hunk: Hunk, line: DiffLine) -> frozenset[str]:
    return words(
        "\n".join(each.text for each in (hunk.removed if line.sign == "+" else hunk.added))
    )


def _is_subject(path: str, test_file: str) -> bool:
    """Whether the test's file is named after it, as `CartTest.java` is after `Cart.java`."""
    stem = posixpath.basename(path).partition(".")[0]
    tested = re.sub(
        r"^test_|_test$|Tests?$|IT$", "", posixpath.basename(test_file).partition(".")[0]
    )
    return stem == tested and path != test_file


def _terms(text: str) -> frozenset[str]:
    """Words, and compound names whole, since those are rarer."""
    return words(text) | {
        token
        for token in tokens(text)
        if "_" in token or (not token[1:].islower() and len(token) > 4)
    }
