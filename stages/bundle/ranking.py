"""Ranks the hunks of the change by their bearing on one failure."""

import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...ecosystems.languages import in_any_language, language_of
from ...ecosystems.outline import Definition
from ...ecosystems.roles import role_of
from ...plumbing.words import terms, tokens, words
from ...schemas.analysis import Frame
from ...schemas.bundle import SMALL_CHANGE, Diff, Link, Quote, RankedHunk, Reached
from ...schemas.change import Change, DiffLine, Hunk, Role, text_of
from ...schemas.proof import Culprit
from .edits import Edit, Edits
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
_SETUP = (Role.SETUP, Role.DEPENDENCIES)
_MOST_FILES = 30
_MOST_FROM_WORDS = 6
_FOR_A_TWEAK = 3
_FOR_A_RETIRED_NAME = 4
_FOR_ITS_SUBJECT = 2
_FOR_A_CULPRIT = 30
_IDLE_SCORE = 2
# Dependencies and workflows that serve only the docs or a release, by their path or by their lines.
_APART_BY_PATH = re.compile(r"(?i)(?:^|[/._-])(?:docs?|documentation|pages|release|publish)[/._-]")
_APART_BY_LINE = re.compile(
    r"(?i)\s*(?:#.*|-? *(?:uses|name):.*|.*(?:sphinx|mkdocs|furo|myst|typedoc|docusaurus).*)?"
)
_IMPORT = in_any_language(lambda each: each.imports)


@dataclass(frozen=True, slots=True)
class Clues:
    """Each hunk is compared with these facts about a failure."""

    frames: Sequence[Frame]
    reach: Reach
    imported: Sequence[str]
    everything_imported: bool
    error: str
    test: str
    test_file: str
    missing: str
    is_beyond_change: Callable[[], bool]
    culprits: Sequence[Culprit]
    by_hooks: Reach


class _Connection(NamedTuple):
    link: Link
    nearness: float
    lines: list[DiffLine]
    definition: Definition | None


class Ranker:
    def __init__(self, change: Change, sources: Sources, edits: Edits) -> None:
        self._change = change
        self._sources = sources
        self._by_path: defaultdict[str, list[int]] = defaultdict(list)
        self._by_term: defaultdict[str, list[int]] = defaultdict(list)
        self._always: list[int] = []
        self._differences: list[frozenset[str]] = []
        for index, hunk in enumerate(change.hunks):
            added, removed = terms(text_of(hunk.added)), terms(text_of(hunk.removed))
            self._differences.append(added ^ removed)
            self._by_path[hunk.path].append(index)
            for term in added ^ removed:
                self._by_term[term].append(index)
            if hunk.role in _SETUP or len(change.hunks) <= SMALL_CHANGE:
                self._always.append(index)
        self._touches_setup = change.opaque or any(hunk.role in _SETUP for hunk in change.hunks)
        self._edit = edits.at
        has_code = any(hunk.role is Role.PRODUCT for hunk in change.hunks)
        self._bystanders = [n for n in self._always if has_code and _is_apart(change.hunks[n])]
        by_role = sorted(self._by_path, key=lambda path: [*Role].index(role_of(path)))
        self._files = tuple(by_role[:_MOST_FILES])

    def rank(self, clues: Clues) -> Diff:
        affinity = self._affinity(clues)
        near = {
            *clues.imported,
            *(frame.path for frame in clues.frames),
            *(d.path for d in clues.reach),
        }
        candidates = {*self._always[:100], *sorted(affinity, key=lambda n: -affinity[n])[:60]}
        candidates.update(index for path in near for index in self._by_path.get(path, ()))
        said = terms(clues.error) if self._bystanders else frozenset[str]()
        candidates -= {n for n in self._bystanders if said.isdisjoint(self._differences[n])}
        if clues.culprits:
            hunks = self._change.hunks
            if any(role_of(at.path) is Role.PRODUCT for at in clues.culprits):
                candidates = {
                    n for n in candidates if hunks[n].role is not Role.PRODUCT
                }  # innocent
            candidates.update(
                n
                for at in clues.culprits
                for n in self._by_path.get(at.path, ())
                if _is_culprit(hunks[n], clues)
            )
        scored = [
            self._scored(index, clues, affinity.get(index, 0)) for index in sorted(candidates)
        ]
        room = dict(_KEPT)
        kept: list[RankedHunk] = []
        for score, index, connection, retired in sorted(scored, key=lambda each: -each[0]):
            hunk = self._change.hunks[index]
            if room[hunk.role]:
                room[hunk.role] -= 1
                edit = self._edit(index)
                tweaks = [line for line in edit.tweaks if line in connection.lines]
                lines = _narrowed(hunk, clues) or tweaks or connection.lines
                line = _most_telling(hunk, lines, clues, retired)
                at = Quote(line.text.strip(), hunk.path, line.number)
                name = connection.definition.name if connection.definition else ""
                kept.append(
                    RankedHunk(
                        hunk,
                        connection.link,
                        round(score, 2),
                        at,
                        name,
                        edit.is_logic,
                        bool(tweaks),
                        retired,
                    )
                )
        if any(each.link >= Link.REACHED for each in kept):
            reached = Reached.YES
        else:
            reached = Reached.NO if clues.is_beyond_change() else Reached.UNKNOWN
        change = self._change
        return Diff(
            tuple(kept),
            len(change.hunks),
            change.messages,
            reached,
            self._touches_setup,
            self._files,
        )

    def _affinity(self, clues: Clues) -> dict[int, float]:
        """Scores each hunk by the words that it shares with the failure. Rare ones count most."""
        scores: defaultdict[int, float] = defaultdict(float)
        for text, weight in ((clues.error, 1.0), (clues.test, 0.4)) if self._by_term else ():
            for term in sorted(terms(text) & self._by_term.keys()):
                users = self._by_term[term]
                for index in users[:200]:
                    scores[index] += weight / math.sqrt(len(users))
        return scores

    def _scored(
        self, index: int, clues: Clues, affinity: float
    ) -> tuple[float, int, _Connection, str]:
        hunk, edit = self._change.hunks[index], self._edit(index)
        connection = _connection(hunk, edit, clues)
        if is_culprit := _is_culprit(hunk, clues):
            connection = connection._replace(link=max(connection.link, Link.REACHED))
        retired = self._retired(hunk, edit, clues) if connection.link else ""
        # A long hunk shares words with anything.
        from_words = affinity * 1.5 / max(1, len(self._differences[index]) / 20) ** 0.5
        score = (
            _LINK_SCORES[connection.link] + connection.nearness + min(from_words, _MOST_FROM_WORDS)
        )
        if retired:
            score += _FOR_A_RETIRED_NAME
        if edit.is_logic and _is_subject(hunk.path, clues.test_file):
            score += _FOR_ITS_SUBJECT
        if connection.link >= Link.REACHED and any(
            line in connection.lines for line in edit.tweaks
        ):
            score += _FOR_A_TWEAK / (1 if len(edit.code) <= 2 else 2)
        if hunk.role in (Role.PRODUCT, Role.TEST) and not edit.is_logic and not retired:
            score /= 1.5 if edit.code else 3
        if connection.definition and clues.by_hooks.get(connection.definition):
            score /= 1.5  # It runs for every test, and most of them pass.
        if edit.only_defines and connection.link < Link.REACHED:
            score = min(score, _IDLE_SCORE)
        if is_culprit:
            score += _FOR_A_CULPRIT
        return score, index, connection, retired

    def _retired(self, hunk: Hunk, edit: Edit, clues: Clues) -> str:
        """Finds a word that the test uses, and that the hunk takes out of the product."""
        used = edit.retired & tokens(clues.test) if hunk.role is Role.PRODUCT else ()
        product = [path for path in clues.imported if role_of(path) is Role.PRODUCT] if used else []
        gone = (
            token
            for token in sorted(used)
            if len(token) > 3
            and words(token)
            and token not in hunk.path
            and not any(token in self._sources.names(path) for path in product)
        )
        return max(gone, key=len, default="")


def _is_apart(hunk: Hunk) -> bool:
    """Says whether a hunk of the setup is one that tests hardly ever depend on."""
    if hunk.role not in _SETUP:
        return False
    lines = (line.text for line in (*hunk.added, *hunk.removed))
    return bool(_APART_BY_PATH.search(hunk.path)) or all(map(_APART_BY_LINE.fullmatch, lines))


def _is_culprit(hunk: Hunk, clues: Clues) -> bool:
    return any(hunk.overlaps(at.path, at.line, at.end) for at in clues.culprits)


def _narrowed(hunk: Hunk, clues: Clues) -> list[DiffLine]:
    """Returns the lines of a hunk that are culprits, if its other lines are not."""
    own = [at for at in clues.culprits if at.path == hunk.path]
    lines = [e for e in hunk.added if any(at.line <= e.number <= at.end for at in own)]
    return lines if len(lines) < len(hunk.added) else []


def _connection(hunk: Hunk, edit: Edit, clues: Clues) -> _Connection:
    first = next(iter(edit.definitions), None)
    on_stack = [(n, frame.line) for n, frame in enumerate(clues.frames) if frame.path == hunk.path]
    for depth, number in on_stack:
        if lines := [line for line in edit.code if line.sign == "+" and line.number == number]:
            around = next((d for d in edit.definitions if d.start <= number <= d.end), first)
            return _Connection(Link.AT_FRAME, 3 / (1 + depth) - min(depth, 5), lines, around)
    if _takes_away(hunk, clues.missing):
        return _Connection(Link.ON_STACK, 3, edit.code, first)
    if edit.code:
        for depth, number in on_stack:
            for definition in (d for d in edit.definitions if d.start <= number <= d.end):
                return _Connection(
                    Link.ON_STACK,
                    3 / (1 + depth) - min(depth, 3),
                    _within(edit, definition),
                    definition,
                )
        if reached := [d for d in edit.definitions if d in clues.reach]:
            nearest = min(reached, key=clues.reach.__getitem__)
            return _Connection(
                Link.REACHED, 2 / max(1, clues.reach[nearest]), _within(edit, nearest), nearest
            )
    related = hunk.path in clues.imported or on_stack or _is_subject(hunk.path, clues.test_file)
    if related and edit.code and not language_of(hunk.path).is_parsed:
        return _Connection(Link.REACHED, 0, edit.code, None)
    may_load_all = clues.everything_imported or not clues.test_file
    loaded = related or (may_load_all and hunk.role is Role.PRODUCT)
    return _Connection(Link.IMPORTED if loaded else Link.NONE, 0, edit.code, first)


def _takes_away(hunk: Hunk, name: str) -> bool:
    """Says whether the hunk removes the name that the error misses."""
    if not name or hunk.role is not Role.PRODUCT:
        return False
    stem = name.rpartition(".")[0] if "/" in name and language_of(name).suffixes else name
    last = re.escape(re.split(r"[./]", stem)[-1])
    removed, added = text_of(hunk.removed), text_of(hunk.added)
    uses = (rf"\b{last}\b", rf"\.{last}\b")
    return any(re.search(use, removed) and not re.search(use, added) for use in uses)


def _within(edit: Edit, definition: Definition) -> list[DiffLine]:
    return [line for line in edit.code if definition.start <= line.number <= definition.end + 1]


def _most_telling(hunk: Hunk, lines: list[DiffLine], clues: Clues, retired: str) -> DiffLine:
    wanted = words(clues.error) | words(clues.test)
    before = words(text_of(hunk.removed))

    def worth(line: DiffLine) -> tuple[bool, bool, int]:
        fresh = words(line.text) - before if line.sign == "+" else words(line.text)
        return (
            line.sign == "+",
            not _IMPORT.match(line.text.lstrip()),
            len(fresh & wanted) + (retired in tokens(line.text)),
        )

    return max(lines or hunk.added or hunk.removed, key=worth)


def _is_subject(path: str, test_file: str) -> bool:
    """Says whether the test's file is named after this one, as `CartTest` is after `Cart`."""
    stem = posixpath.basename(path).partition(".")[0]
    tested = re.sub(
        r"^test_|_(?:test|spec)$|Tests?$|IT$", "", posixpath.basename(test_file).partition(".")[0]
    )
    return stem == tested and role_of(path) is Role.PRODUCT
