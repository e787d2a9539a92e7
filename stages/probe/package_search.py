"""Finds the fewest packages with whose earlier versions a test or a check passes."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from ...ecosystems.fetching import CannotFetch
from ...ecosystems.packages import Swap
from ...plumbing.sanitise import sanitise
from ...schemas.proof import Package
from .minimise import locate, minimise
from .outcomes import Outcome
from .packages import Packages, UsePackages

_IN_THE_ERROR, _IMPORTED = 30, 5  # weights, beside the 1 of any other package
_MOST_UNAVAILABLE = 3  # releases, after which the search for the first bad one gives up


class PackageSearch:
    def __init__(self, packages: Packages, outcome: Callable[[UsePackages], Outcome]) -> None:
        self._packages, self._run = packages, outcome
        self._tried: dict[frozenset[Swap], Outcome] = {}
        self._narrowest: Sequence[Swap] = ()
        self.gap = ""  # why some version could not be tried

    def fewest(self, swaps: Sequence[Swap], error: str, source: str) -> Sequence[Swap]:
        """Returns nothing if none make it pass. Those that the two texts name are tried first."""
        weight = {each: _weight(each, error, source) for each in swaps}
        likely = [each for each in swaps if weight[each] > 1]
        if self._outcome(likely) is not Outcome.PASSED:
            if self._outcome(swaps) in (Outcome.SAME_ERROR, Outcome.OUT_OF_TIME):
                return ()
            if not self._narrowest:  # An old runner may not start, or not take today's settings.
                self._outcome([each for each in swaps if each.name not in each.installation.tools])
        ranked = sorted(self._narrowest or swaps, key=lambda each: -weight[each])
        if unclear := locate(ranked, weight.__getitem__, lambda _: None, self._unless_spent):
            self._outcome(unclear)
        self._shrink(sorted(self._narrowest, key=ranked.index))
        return self._innermost(swaps)

    def first_bad(self, culprit: Swap, others: Collection[Swap]) -> tuple[str, str]:
        """Returns the last release that passes and, if it was found, the one that follows it."""
        good, between, unavailable = culprit.earlier, list[str](), 0
        try:
            if not (good and culprit.installed):
                return good, ""
            between += culprit.installation.releases_between(culprit)
        except CannotFetch:
            return good, ""
        bad = culprit.installed
        while between:
            middle = len(between) // 2
            outcome = self._outcome([replace(culprit, earlier=between[middle]), *others])
            unavailable += outcome is Outcome.DID_NOT_RUN
            if outcome is Outcome.OUT_OF_TIME or unavailable > _MOST_UNAVAILABLE:
                return good, ""
            if outcome is Outcome.PASSED:
                good, between = between[middle], between[middle + 1 :]
            else:
                bad, between = between[middle], between[:middle]
        return good, bad

    def described(self, culprits: Sequence[Swap], *, seeks_release: bool) -> tuple[Package, ...]:
        """Each is held at its last good release while the next one's is sought, as pins would."""
        found: list[Package] = []
        held = list(culprits)
        for number, each in enumerate(culprits):
            others = held[:number] + held[number + 1 :]
            good, bad = self.first_bad(each, others) if seeks_release else (each.earlier, "")
            held[number] = replace(each, earlier=good)
            pin = good and each.installation.pin(each.name, good, bad)
            path, line = each.installation.manifest_of(each.name)
            texts = (each.earlier, each.installed, bad, pin, path)
            passes, fails, bad, pin, path = (sanitise(text, 200) or None for text in texts)
            found.append(Package(sanitise(each.name), passes, fails, bad, pin, path, line))
        self._packages.pinned |= zip(found, held, strict=True)
        return tuple(found)

    def _shrink(self, swaps: Sequence[Swap]) -> None:
        def passes(some: Sequence[Swap]) -> bool | None:
            outcome = self._unless_spent(some)
            return outcome and outcome is Outcome.PASSED

        self._narrowest = minimise(swaps, passes)

    def _innermost(self, swaps: Sequence[Swap]) -> Sequence[Swap]:
        """A package may make it pass only through an older dependency that it brings along."""
        cleared: set[Swap] = set()
        while culprit := next((each for each in self._narrowest if each not in cleared), None):
            cleared.add(culprit)
            with suppress(CannotFetch):
                names = culprit.installation.brought_along(culprit)
                others = [each for each in self._narrowest if each != culprit]
                inner = [e for e in swaps if e.name in names and e not in (*cleared, *others)]
                if inner and self._outcome([*others, *inner]) is Outcome.PASSED:
                    self._shrink([*others, *inner])
        return self._narrowest

    def _unless_spent(self, swaps: Sequence[Swap]) -> Outcome | None:
        outcome = self._outcome(swaps)
        return None if outcome is Outcome.OUT_OF_TIME else outcome

    def _outcome(self, swaps: Sequence[Swap]) -> Outcome:
        if (key := frozenset(swaps)) not in self._tried:
            try:
                self._tried[key] = self._run(self._packages.use(key)) if key else Outcome.SAME_ERROR
            except CannotFetch as error:
                self._tried[key], self.gap = Outcome.DID_NOT_RUN, str(error)
        if self._tried[key] is Outcome.PASSED:
            self._narrowest = min(self._narrowest or swaps, swaps, key=len)
        return self._tried[key]


def bumps_beside(culprits: Collection[Swap], swaps: Sequence[Swap]) -> int:
    """Counts the other packages that have both versions."""
    return sum(bool(each.earlier and each.installed) for each in swaps if each not in culprits)


def _weight(swap: Swap, error: str, source: str) -> float:
    """The runner is on most stacks, so that says nothing about it."""
    names = "|".join(map(re.escape, (swap.name, *swap.installation.modules_of(swap.name))))
    mention = re.compile(rf"(?<![\w-])(?:{names})(?![\w-])")
    if swap.name in swap.installation.tools:
        return 1
    return _IN_THE_ERROR if mention.search(error) else _IMPORTED if mention.search(source) else 1
