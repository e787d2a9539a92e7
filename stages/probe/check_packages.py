"""Does a check's finding come from another version of a package, such as the tool itself?"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ...ecosystems.packages import Earlier
from ...plumbing.sanitise import sanitise
from ...schemas.proof import Findings, Package
from .check_runs import Mark
from .outcomes import Outcome
from .package_search import PackageSearch, bumps_beside
from .packages import Packages, UsePackages

_MOST_SEARCHES = 3  # Further findings are only checked against what those found.


class Blamed(NamedTuple):
    packages: tuple[Package, ...] = ()
    harmless_bumps: int = 0
    unfetched: str = ""

    def added_to(self, findings: Findings) -> Findings:
        unfetched = sanitise(self.unfetched, 400) or None
        proof = replace(findings.proof, packages=self.packages, unfetched=unfetched)
        return replace(findings, proof=proof, harmless_bumps=self.harmless_bumps)


class CheckPackages:
    def __init__(
        self,
        packages: Packages,
        has: Callable[[Mark, UsePackages], Outcome],
        marks_with: Callable[[UsePackages], set[Mark]],
    ) -> None:
        """`has` runs the check with other packages, unless it already has, and looks for a mark."""
        self._packages, self._has, self._marks_with = packages, has, marks_with
        self._found: list[tuple[UsePackages, Blamed]] = []

    def for_a_bump(self, mark: Mark) -> Blamed:
        base = self._packages.at_base
        return self._search(mark, [Earlier(base.swaps, base.gap)], is_drift=False)

    def for_drift(self, mark: Mark) -> Blamed:
        blamed = self._search(mark, self._packages.earlier(()), is_drift=True)
        return (
            blamed
            if blamed.packages
            else Blamed(unfetched=self._packages.at_base.gap or blamed.unfetched)
        )

    def _search(self, mark: Mark, candidates: Iterable[Earlier], *, is_drift: bool) -> Blamed:
        if len(self._found) >= _MOST_SEARCHES:
            known = (each for use, each in self._found if self._has(mark, use) is Outcome.PASSED)
            return next(known, Blamed())
        gap = ""
        for earlier in candidates:
            search = PackageSearch(self._packages, partial(self._has, mark))
            if culprits := search.fewest(earlier.swaps, mark.tool.name, mark.words):
                use = self._packages.use(frozenset(culprits))
                releases = PackageSearch(self._packages, partial(self._as_clean_as, use, mark))
                packages = releases.described(culprits, seeks_release=is_drift)
                others = 0 if is_drift else bumps_beside(culprits, earlier.swaps)
                found = use, Blamed(packages, others)
                self._found += [] if found in self._found else [found]
                return found[1]
            gap = gap or earlier.gap or search.gap
        return Blamed(unfetched=gap)

    def _as_clean_as(self, earlier: UsePackages, mark: Mark, use: UsePackages) -> Outcome:
        """A release without this finding is no good one if it brings other findings."""
        found = self._has(mark, use)
        is_worse = found is Outcome.PASSED and self._marks_with(use) - self._marks_with(earlier)
        return Outcome.OTHER_ERROR if is_worse else found
