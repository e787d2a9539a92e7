"""Finds the ids under which the history knows a test: a move or a volatile name changes them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from functools import cached_property
from os.path import commonprefix

from ..schemas.history import History, Outcome

_VOLATILE = re.compile(
    r"(?<=\w@)[0-9a-f]{5,16}\b|\b0x[0-9a-fA-F]{6,}"  # an object's address
    r"|(?i:chrom|firefox|webkit|safari|edge|electron)[A-Za-z_ ]{0,14}[ _/-]v?\d+(?:[._]\d+)*"
)


class Namesakes:
    """Indexes a history's tests by name, without their files. All runs of a batch share one."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        self._unindexed: AbstractSet[str] = history.tests.keys()
        self._last_run: frozenset[str] | None = None

    def absent(self, test_id: str, present: frozenset[str]) -> list[str]:
        """Return the stored tests that have this test's name, and are not `present` in the run."""
        if present is not self._last_run:  # Only what a run lacks is indexed: usually little.
            for each in self._unindexed - present:
                self._by_name[_name(each)].append(each)
            self._unindexed, self._last_run = self._unindexed & present, present
        return sorted(each for each in self._by_name.get(_name(test_id), ()) if each not in present)


class Lineage:
    """Follows the tests of one run back through their earlier ids."""

    def __init__(self, namesakes: Namesakes, present: Iterable[str]) -> None:
        """`present` are the ids that a run has. They are read only if needed."""
        self._namesakes, self._history = namesakes, namesakes.history
        self._ids = present

    def ids(self, test_id: str) -> list[str]:
        """Return the test's own id, and those that it had before."""
        rows = self._history.tests
        length = len(rows.get(test_id, ""))
        if length == len(self._history.runs) and not _VOLATILE.search(test_id):
            return [test_id]
        steady = _steady_id(test_id)
        gone = self._namesakes.absent(test_id, self._present)
        if renamed := [each for each in gone if _steady_id(each) == steady]:
            return [test_id, *renamed]
        found = [test_id]
        while moved := self._id_before_move(
            steady, [e for e in gone if _has_ended(rows[e], length)], length
        ):
            found.append(moved)
            length = len(rows[moved])
        return found

    def _id_before_move(self, steady: str, candidates: list[str], length: int) -> str | None:
        """Return the id that the test had before a move, if only one candidate fits best.

        It must have ended just as this test began. The longest common ending decides the rest.
        """
        rows = self._history.tests
        likeness = {
            each: len(commonprefix([_steady_id(each)[::-1], steady[::-1]]))  # noqa: RUF071 - no paths
            for each in candidates
            if rows[each][-length - 1] != Outcome.ABSENT
        }
        best = [each for each, alike in likeness.items() if alike == max(likeness.values())]
        return best[0] if len(best) == 1 else None

    @cached_property
    def _present(self) -> frozenset[str]:
        return frozenset(self._ids)


def _name(test_id: str) -> str:
    return _steady_id(test_id).rpartition("::")[2]


def _steady_id(test_id: str) -> str:
    return _VOLATILE.sub(lambda found: re.sub(r"^[\da-fA-Fx]+$|[\d._]+", "", found[0]), test_id)


def _has_ended(row: str, runs_ago: int) -> bool:
    return len(row) > runs_ago and not row[len(row) - runs_ago :].strip(Outcome.ABSENT)
