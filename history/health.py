"""Sums a history up: what is broken, what is flaky, and what has recovered."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, zip_longest
from typing import Protocol

from ..checkout.files import Checkout
from ..plumbing.sanitise import sanitise
from ..plumbing.text import excerpt
from ..schemas.health import (
    Break,
    BrokenTogether,
    DistinctError,
    Flakes,
    Health,
    ListedTest,
    Listing,
    Run,
)
from ..schemas.history import History, Outcome, RunKey
from . import triggers
from .failing_tests import TroubledTest, troubled_tests
from .flakes import FlakesAndBreaks
from .outcomes import WORST_LAST, decided
from .timeline import Timeline, serial

_WEB_ADDRESS = re.compile(r"https?://\w[!-~]{0,1000}")
_COMMIT = re.compile("[0-9a-f]{7,64}")

Owners = Callable[[str], Sequence[str]]  # It returns the owners of a file.


class Addresses(Protocol):
    """Gives the addresses of the project's pages at its forge, or "" where one is not known."""

    def run(self, key: RunKey) -> str: ...
    def page(self, path: str) -> str: ...


def health_of(
    history: History,
    checkout: Checkout,
    addresses: Addresses,
    owners: Owners,
    *,
    branch: str,
    limit: int,
) -> Health:
    """Sum the history up. Each list counts all its tests, and holds at most `limit` of them."""
    order = Timeline(history.runs, checkout).order
    tests = sorted(troubled_tests(history, order), key=lambda test: test.id)
    runs = tuple(_runs(history, order, tests, addresses))
    builds = [history.runs[n].key.id for n in order]
    lists = _ListBuilder(runs, builds, checkout, addresses, owners, limit)

    broken: list[TroubledTest] = []
    flaky: list[TroubledTest] = []
    recovered: list[TroubledTest] = []
    stopped: list[TroubledTest] = []
    for test in tests:
        failures, still_runs = test.pattern.failures, test.pattern.still_runs
        if still_runs and failures.is_broken:
            broken.append(test)
        if still_runs and failures.is_flaky:
            flaky.append(test)
        if still_runs and not (failures.is_broken or failures.is_flaky):
            recovered.append(test)
        if not still_runs and (failures.is_broken or failures.is_flaky):
            stopped.append(test)
    return Health(
        branch=branch,
        tests=len(history.tests),
        runs=runs,
        breaks=lists.by_break(broken),
        flaky=lists.by_red_builds(flaky),
        recovered=lists.latest_first(recovered),
        stopped=lists.latest_first(stopped),
    )


def _runs(
    history: History, order: list[int], tests: Iterable[TroubledTest], addresses: Addresses
) -> Iterator[Run]:
    rows = [row.rjust(len(order), Outcome.ABSENT) for row in {*history.tests.values()}]
    patterns = Counter(test.pattern for test in tests)
    attempts: Counter[str] = Counter()
    for place, index in enumerate(order):
        past = history.runs[index]
        attempts[past.key.id] += 1
        commit = past.key.commit if _COMMIT.fullmatch(past.key.commit) else ""
        url = past.url or (addresses.run(past.key) if serial(past.key) else "")
        letters = decided("".join({row[index] for row in rows})) or Outcome.ABSENT
        failed = {each: n for each, n in patterns.items() if each.outcomes[place] == Outcome.FAILED}
        yield Run(
            number=past.number,
            commit=commit,
            attempt=attempts[past.key.id],
            time=past.time,
            url=url if _WEB_ADDRESS.fullmatch(url) else "",
            commit_url=commit and addresses.page(f"commit/{commit}"),
            outcome=Outcome(max(letters, key=WORST_LAST.index)),
            failed=sum(failed.values()),
            flakes=sum(n for each, n in failed.items() if place in each.failures.runs_turned_red),
        )


class _ListBuilder:
    """Ranks tests, and describes those within the limit."""

    def __init__(
        self,
        runs: Sequence[Run],
        builds: Sequence[str],
        checkout: Checkout,
        addresses: Addresses,
        owners: Owners,
        limit: int,
    ) -> None:
        """`builds` names the build of each run."""
        self._runs, self._builds, self._limit = runs, builds, limit
        self._checkout, self._addresses, self._owners = checkout, addresses, owners
        self._flakes, self._last_break = cache(self._count_flakes), cache(self._find_last_break)

    def by_break(self, tests: list[TroubledTest]) -> tuple[BrokenTogether, ...]:
        """Group tests by their break. Breaks share the limit, so a large one hides no other."""
        groups: defaultdict[tuple[int, str, bool], list[TroubledTest]] = defaultdict(list)
        for test in tests:
            failures = test.pattern.failures
            found = self._last_break(failures)
            since = failures.results[failures.breaks[-1][0]].run
            last_green = found.passed.commit if found.passed else ""
            groups[since, last_green, not found.passed].append(test)
        oldest_first = [groups[key] for key in sorted(groups)]
        turns = filter(None, chain.from_iterable(zip_longest(*oldest_first)))
        listed = {test.id for test in islice(turns, self._limit)}
        return tuple(
            BrokenTogether(
                len(group),
                tuple(self._describe(test) for test in group if test.id in listed),
                self._last_break(group[0].pattern.failures),
            )
            for group in oldest_first
        )

    def by_red_builds(self, tests: list[TroubledTest]) -> Listing:
        def harm(test: TroubledTest) -> tuple[int, ...]:
            flakes = self._flakes(test.pattern.failures)
            return flakes.builds, flakes.retries, _last_trouble(test)

        return self._listing(sorted(tests, key=harm, reverse=True))

    def latest_first(self, tests: list[TroubledTest]) -> Listing:
        return self._listing(sorted(tests, key=_last_trouble, reverse=True))

    def _listing(self, ranked: list[TroubledTest]) -> Listing:
        return Listing(len(ranked), tuple(map(self._describe, ranked[: self._limit])))

    def _describe(self, test: TroubledTest) -> ListedTest:
        found, file = test.pattern.failures, self._file(test)
        ends_in_break = found.breaks and found.breaks[-1][-1] == found.last_trouble
        last_ran = self._runs[found.results[-1].run]
        can_link = last_ran.commit and file in self._checkout.files
        described = trigger.description if (trigger := triggers.latest(test.errors)) else ""
        return ListedTest(
            id=_shown(test.id),
            file=_shown(file),
            file_url=self._addresses.page(f"blob/{last_ran.commit}/{file}") if can_link else "",
            owners=tuple(map(_shown, self._owners(file))) if file else (),
            outcomes=test.pattern.outcomes,
            errors=self._errors(test),
            flakes=self._flakes(found) if found.flakes else None,
            trigger=_shown(" ".join(described.replace("`", "").split())),
            last_break=self._last_break(found) if ends_in_break else None,
            last_ran=last_ran,
            passing_since=self._runs[found.results[-found.passes].run] if found.passes else None,
        )

    def _file(self, test: TroubledTest) -> str:
        """Return the file that the test's id names, or else the one stored with an error."""
        named = map(self._checkout.paths.locate, test.id.split("::")[:2])
        return next(filter(None, chain(named, (error.file for error in test.errors))), "")

    def _errors(self, test: TroubledTest) -> tuple[DistinctError, ...]:
        places = {run.number: place for place, run in enumerate(self._runs)}
        seen = [
            (sorted({places[n] for n in error.runs if n in places}, reverse=True), error.sample)
            for error in test.errors
        ]
        return tuple(
            DistinctError(_shown(sample), tuple(self._runs[n] for n in runs))
            for runs, sample in sorted(seen, reverse=True)
        )

    def _count_flakes(self, found: FlakesAndBreaks) -> Flakes:
        builds = {self._builds[n] for n in found.runs_turned_red}
        return Flakes(found.evidence, len(builds), len(found.flakes) - len(found.runs_turned_red))

    def _find_last_break(self, found: FlakesAndBreaks) -> Break:
        stretch = found.breaks[-1]
        passes = [e.run for e in found.results[: stretch[0]] if e.outcome != Outcome.FAILED]
        since = self._runs[found.results[stretch[0]].run]
        passed = self._runs[passes[-1]] if passes else None
        changes = ""
        if passed and passed.commit and since.commit not in ("", passed.commit):
            changes = self._addresses.page(f"compare/{passed.commit}...{since.commit}")
        return Break(since, len(stretch), passed, changes)


def _last_trouble(test: TroubledTest) -> int:
    found = test.pattern.failures
    return found.results[found.last_trouble].run


def _shown(text: str) -> str:
    return excerpt(sanitise(text), 300)
