"""Gathers what a fix must not break: the other failures, the change's tests, the oldest version."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice

from ...checkout.files import Checkout
from ...ecosystems.languages import language_of
from ...plumbing.text import shorten
from ...schemas.bundle import Sibling
from ...schemas.change import Change, Hunk, Role
from ...schemas.run import Failure, Status

_MOST_SIBLINGS = 8
_MOST_TEST_HUNKS = 6
_MOST_LINES = 150  # of one hunk


class Surroundings:
    def __init__(
        self, checkout: Checkout, change: Change | None, failures: Sequence[Failure]
    ) -> None:
        self._checkout = checkout
        self._failed = [e for e in failures if e.test.status is Status.FAILED and not e.test.check]
        self._failed_in: defaultdict[str, list[Failure]] = defaultdict(list)
        for each in self._failed:
            self._failed_in[each.test.file].append(each)
        hunks = change.hunks if change else ()
        self._test_hunks = [each for each in hunks if each.role is Role.TEST and each.added]
        self._hunks_for, self._declared = cache(self._nearest_hunks), cache(self._find_declared)

    def siblings(self, failure: Failure) -> tuple[Sibling, ...]:
        """Lists other failed tests of the run, those of the same file first."""
        file = failure.test.file
        elsewhere = (e for e in self._failed[: _MOST_SIBLINGS * 10] if e.test.file != file)
        others = (e.test for e in chain(self._failed_in[file], elsewhere) if e.id != failure.id)
        return tuple(
            Sibling(test.file, shorten(test.title, 150), shorten(test.error.message, 200))
            for test in islice(others, _MOST_SIBLINGS)
        )

    def test_hunks(self, failure: Failure) -> tuple[Hunk, ...]:
        """Returns what the change adds to the tests, which shows what it meant to do."""
        return self._hunks_for(failure.test.file)

    def versions(self, failure: Failure) -> tuple[str, ...]:
        """Names the version of the language that ran, and those that the project declares."""
        test = failure.test
        ran = [f"{test.launch.runtime} ran the test"] if test.launch and test.launch.runtime else []
        return (*ran, *self._declared(test.file))

    def _nearest_hunks(self, test_file: str) -> tuple[Hunk, ...]:
        nearest = sorted(self._test_hunks, key=lambda each: each.path != test_file)
        return tuple(
            Hunk(each.path, each.role, each.lines[:_MOST_LINES])
            for each in nearest[:_MOST_TEST_HUNKS]
        )

    def _find_declared(self, test_file: str) -> list[str]:
        found: list[str] = []
        for name, pattern in language_of(test_file).declares_version.items():
            path = next((e for e in _upwards(test_file, name) if e in self._checkout.files), "")
            if said := re.search(pattern, "\n".join(self._checkout.lines(path)), re.MULTILINE):
                found.append(f"{path}: {shorten(said[0], 100)}")
        return found


def _upwards(file: str, name: str) -> Iterator[str]:
    """Yields the path that a name would have in each folder above a file, nearest first."""
    folders = file.split("/")[:-1]
    return (posixpath.join(*folders[:depth], name) for depth in range(len(folders), -1, -1))
