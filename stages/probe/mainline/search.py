"""Asks which commit of the default branch brought a failure, and whether a rebase cures it."""

import math
from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from msgspec.structs import replace as replace_fields

from ....ecosystems.roles import role_of
from ....plumbing.sanitise import sanitise
from ....plumbing.text import count
from ....sandbox.conditions import Interventions
from ....schemas.change import Role
from ....schemas.ci import how_to_fetch_all
from ....schemas.proof import OnMain
from ..hunks import Hunk
from ..minimise import minimise
from . import quoting
from .commits import Mainline
from .origin import Origin, State, Witness

_MOST_UNCLEAR = 5  # commits in a row, beyond which the search gives up
_MOST_TRIES = 12  # runs to find a commit's hunk
_MOST_NAMED = 5  # hunks
# An older commit that added the test may have been green then, with the packages of its day.
_RECENT = 20
_WHICH = "which commit of main?"


def at_a_red_base(
    main: Mainline, witness: Witness, base: Interventions, green: Collection[str], red: str
) -> Origin:
    """Searches from the base backwards. The history has runs at the commits `green` and `red`."""
    line = main.line_from(main.base)
    bound = next((n for n, each in enumerate(line) if each in green), None)
    search = _Search(main, witness, lambda commit: main.at(commit, base))
    if bound is not None:
        line = line[: bound + 1]
        if not bound or search.state(line[-1]) is State.RED:
            note = f"it once passed at `{line[-1][:7]}` and fails there now, so no commit broke it"
            return Origin(OnMain(note=note))
    start = line.index(red) if red in line and search.state(red) is State.RED else 0
    return search.along(line, start) or search.at_the_end(line)


def in_a_push(main: Mainline, witness: Witness, base: Interventions) -> Origin:
    """Searches the commits by which the default branch's own build went red."""
    search = _Search(main, witness, lambda commit: main.at(commit, base))
    line = main.line_from(main.head, main.base)
    is_red = bool(line) and search.state(line[0]) is State.RED
    return (is_red and search.along(line)) or Origin()


def in_a_merge(main: Mainline, witness: Witness, base: Interventions) -> Origin:
    """Searches what the default branch got since the fork, if the branch alone is not red."""
    if not (fork := main.fork):
        return Origin()
    search = _Search(main, witness, main.merged_with, math.inf)
    alone = main.merged_with(fork.commit) if fork.commit else main.at(fork.tip, base)
    state = State.UNCLEAR if alone is None else witness.state("is the branch alone red?", alone)
    if state in (State.RED, State.UNCLEAR):
        return Origin()
    if fork.commit:
        found = search.along(main.line_from(main.base, fork.commit))
    else:  # The clone is shallow. What the merge has and the branch lacks is still main's.
        search = _Search(main, witness, lambda commit: main.at(commit, base))
        found = search.state(main.head) is State.RED and search.blame(
            main.head, fork.tip, is_absent=state is State.ABSENT
        )
        lacking = OnMain(note=_too_shallow(main))
        if found and found.commit:
            lacking = replace_fields(found.main, subject="", note=lacking.note)
        found = found and replace(found, commit="", main=lacking)
    return replace(found, main=replace_fields(found.main, is_skew=True)) if found else Origin()


def mending_rebase(main: Mainline, witness: Witness, base: Interventions) -> Interventions | None:
    """Returns the rebased change if that passes. Where the two conflict, the tip runs alone."""
    if not main.tip:
        return None
    rebased = main.merged_with(main.tip)
    rebased = main.at(main.tip, base) if rebased is None else rebased
    if not rebased or witness.state("does a rebase cure it?", rebased) is not State.GREEN:
        return None
    return rebased if witness.confirms((), rebased) else None


@dataclass(frozen=True)
class _Search:
    main: Mainline
    witness: Witness
    version_at: Callable[[str], Interventions | None]
    recent: float = _RECENT  # commits, among which one may be named for adding the test

    def state(self, commit: str) -> State:
        version = self.version_at(commit)
        return State.UNCLEAR if version is None else self.witness.state(_WHICH, version)

    def along(self, line: Sequence[str], red: int = 0) -> Origin | None:
        """Finds where a line of commits, the newest first, turned red. `line[red]` is red."""
        while True:
            red = self._oldest_red(line, red)
            older = range(red + 1, min(red + 2 + _MOST_UNCLEAR, len(line)))
            clear = next((n for n in older if self.state(line[n]) is not State.UNCLEAR), None)
            if clear is None:
                return None
            if self.state(line[clear]) is not State.RED:
                break
            red = clear
        is_absent = self.state(line[clear]) is State.ABSENT
        if clear > red + 1:
            return None if is_absent else self._among(line[red : clear + 1])
        if is_absent and red >= self.recent:
            return None
        return self._in_branch(line[red]) or self.blame(line[red], line[clear], is_absent=is_absent)

    def at_the_end(self, line: Sequence[str]) -> Origin:
        """Says why no commit was found."""
        if not self.witness.has_time:
            return Origin(OnMain(note="no time was left to find the commit that broke it"))
        if len(line) > 1 and self.state(line[-1]) is not State.RED:
            return Origin()
        if self.main.git.is_shallow() and not self.main.parents(line[-1]):
            return Origin(OnMain(note=_too_shallow(self.main)))
        note = f"it fails {count(len(line) - 1, 'commit')} before the base too"
        return Origin(OnMain(note=note)) if len(line) > 1 else Origin()

    def blame(self, commit: str, parent: str, *, is_absent: bool) -> Origin | None:
        """Explains a commit that is red, while its parent is green or lacks the test."""
        failing, passing = self.version_at(commit), self.version_at(parent)
        assert failing is not None
        assert passing is not None
        hunks = self._likeliest_first(self.main.hunks_between(parent, commit))
        if not is_absent:
            return self._proved(commit, hunks, failing, passing)
        marks = [each.encode() for each in self.witness.marks]
        if any(mark in each.removed for each in hunks for mark in marks):
            return None
        own = [each for each in hunks if any(mark in each.added for mark in marks)]
        shown = [e for e in hunks if e.file.path in self.witness.near and e not in own] + own
        found = self._origin(commit, shown[:1])
        main = replace_fields(found.main, adds_the_test=True)
        return replace(found, main=main, failing=failing, passing=passing)

    def _oldest_red(self, line: Sequence[str], red: int) -> int:
        """Takes ever longer steps back, since a recent commit is the likeliest, and then halves."""
        step, end = 1, len(line) - 1
        while red < end and self.state(line[probe := min(red + step, end)]) is State.RED:
            red, step = probe, step * 2
        end = min(red + step, end + 1 if red == end else end)
        return (
            bisect_left(line, True, red + 1, end, key=lambda e: self.state(e) is not State.RED) - 1
        )

    def _in_branch(self, merge: str) -> Origin | None:
        """Looks among the commits that a merge brought, if the branch was red by itself."""
        first, *others = self.main.parents(merge)
        if len(others) != 1 or self.state(others[0]) is not State.RED:
            return None
        return self.along(self.main.line_from(others[0], first))

    def _among(self, line: Sequence[str]) -> Origin | None:
        """Between a red commit and a green one, none can be tested. So each is undone in turn."""
        failing = self.version_at(line[0])
        assert failing is not None
        for commit, parent in pairwise(line):
            hunks = self._likeliest_first(self.main.hunks_between(parent, commit))
            passing = self.main.undoing(hunks, failing) if hunks else None
            if passing and self.witness.state(_WHICH, passing) is State.GREEN:
                return self._proved(commit, hunks, failing, passing)
        return None

    def _proved(
        self, commit: str, hunks: Sequence[Hunk], failing: Interventions, passing: Interventions
    ) -> Origin | None:
        tried: list[Interventions] = []

        def mends(some: Sequence[Hunk]) -> bool | None:
            if len(tried) >= _MOST_TRIES or not self.witness.has_time:
                return None
            if (version := self.main.undoing(some, failing)) is None:
                return False
            tried.append(version)
            return self.witness.state("which lines of main?", version) is State.GREEN

        fewest = hunks[:1] if len(hunks) > 2 and mends(hunks[:1]) else minimise(hunks, mends)
        without = passing if len(fewest) < len(hunks) else None
        if without is not None:
            passing = self.main.undoing(fewest, failing) or passing
        if (is_proved := self.witness.confirms(failing, passing)) is None:
            note = f"it turned red at `{commit[:7]}`, but no time was left to prove that"
            return Origin(OnMain(note=note))
        found = self._origin(commit, fewest if len(fewest) <= _MOST_NAMED else ())
        found = replace(found, failing=failing, passing=passing, without=without, hunks=fewest)
        return found if is_proved else None

    def _origin(self, commit: str, hunks: Sequence[Hunk]) -> Origin:
        places = tuple(quoting.place_today(each, self.main.checkout) for each in hunks)
        subject = sanitise(self.main.git.subject(commit), 200)
        return Origin(OnMain(subject, places, quoting.excerpt(hunks)), commit)

    def _likeliest_first(self, hunks: Sequence[Hunk]) -> list[Hunk]:
        def rank(hunk: Hunk) -> tuple[bool, bool, bool, bool]:
            path, role = hunk.file.path, role_of(hunk.file.path)
            is_far = path not in self.witness.near and path != self.witness.file
            return role is Role.DOCS, is_far, role is not Role.PRODUCT, not hunk.removed

        return sorted(hunks, key=rank)


def _too_shallow(main: Mainline) -> str:
    advice = how_to_fetch_all(main.change.ci)
    return f"the clone is too shallow to hold the commit that broke it. {advice}"
