"""Tells which of one test's failures on the default branch were flakes, and which were breaks.

An error is flaky if the test also passed with the same code, or if it came and went twice.
Every other failure is part of a break, however soon it was mended. The triage and the health page
both use this rule.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ..schemas.health import FlakeEvidence
from ..schemas.history import Outcome

LONG_STRETCH = 3  # Chance seldom gives this many failures in a row.
_MANY_STRETCHES = 4  # Breaks seldom give this many short stretches, even with different errors.
_FEWEST_QUIET_RUNS = 10
_UNLIKELY = 0.02


class Result(NamedTuple):
    """This is what a test did in a run that did not skip it."""

    run: int
    outcome: str
    code: str  # The commit that was tested, or the build if no commit is known.
    error: int | None  # An index into the test's distinct errors.


class FlakesAndBreaks:
    """Sorts a test's failures. `flakes`, `breaks` and `last_trouble` index its `results`."""

    def __init__(self, results: Sequence[Result]) -> None:
        """Take the results from oldest to newest. At least one must be a failure or a retry."""
        self.results = results
        self._last_pass = {r.code: n for n, r in enumerate(results) if r.outcome != Outcome.FAILED}
        failures = [n for n, each in enumerate(results) if each.outcome == Outcome.FAILED]
        self._retries = [n for n, each in enumerate(results) if each.outcome == Outcome.RETRIED]
        self._evidence = self._find_evidence(stretches_of(failures))
        self.evidence = tuple(kind for kind, shown in self._evidence.items() if shown)
        self.flakes = sorted(self._retries + self._flakes_among(failures))
        self.breaks = stretches_of(sorted({*failures} - {*self.flakes}))
        self.last_trouble = max(failures + self._retries)
        self.passes = len(results) - 1 - self.last_trouble  # It has passed so many times since.

    @cached_property
    def is_broken(self) -> bool:
        return bool(self.breaks) and self._lasts_until_now(self.breaks[-1])

    @cached_property
    def is_flaky(self) -> bool:
        """Say whether the test has flaked, and has not been quiet for too long since."""
        if not self.flakes:
            return False
        until = self.flakes[-1] + 1
        quiet = sum(each.outcome == Outcome.PASSED for each in self.results[until:])
        return quiet < _FEWEST_QUIET_RUNS or chance_explains_quiet(len(self.flakes) / until, quiet)

    @cached_property
    def runs_turned_red(self) -> list[int]:
        """Return the runs that its flakes turned red."""
        flakes = (self.results[n] for n in self.flakes)
        return [each.run for each in flakes if each.outcome == Outcome.FAILED]

    def _find_evidence(self, stretches: list[list[int]]) -> dict[FlakeEvidence, list[int]]:
        """Return the results that show each kind of evidence."""
        results = self.results
        # A pass before a long stretch shows only that something outside the commit broke it.
        contradicted = [
            n
            for stretch in stretches
            for n in stretch
            if self._last_pass.get(results[n].code, -1)
            > (n if len(stretch) >= LONG_STRETCH else -1)
        ]
        # A stretch in which a rerun failed too speaks for a break.
        brief = [
            stretch
            for stretch in stretches
            if len({results[n].code for n in stretch}) == len(stretch) < LONG_STRETCH
            and not self._lasts_until_now(stretch)
        ]
        times = Counter(error for each in brief for error in {results[n].error for n in each})
        recurring = [
            n
            for each in brief
            for n in each
            if times[results[n].error] > 1 or len(brief) >= _MANY_STRETCHES
        ]
        return {
            FlakeEvidence.PASSED_AT_SAME_COMMIT: contradicted,
            FlakeEvidence.PASSED_ON_RETRY: self._retries,
            FlakeEvidence.CAME_AND_WENT: [n for n in recurring if n not in contradicted],
        }

    def _flakes_among(self, failures: list[int]) -> list[int]:
        """Return the failures with a flaky error, except in stretches too long to be chance."""
        results = self.results
        shown = {n for each in self._evidence.values() for n in each}
        errors = {results[n].error for n in shown}
        rate = len(shown) / max(1, len(shown) + len(results) - len(failures))

        def is_chance(stretch: list[int]) -> bool:
            expected = len(results) * rate ** len(stretch)
            return len(stretch) < LONG_STRETCH or (
                not self._lasts_until_now(stretch) and expected > _UNLIKELY
            )

        suspects = stretches_of([n for n in failures if results[n].error in errors])
        return [n for each in suspects for n in each if n in shown or is_chance(each)]

    def _lasts_until_now(self, stretch: list[int]) -> bool:
        return stretch[-1] == len(self.results) - 1


def chance_explains_quiet(rate: float, quiet_runs: int) -> bool:
    """Say whether a test that still flakes at this rate could well pass so many runs in a row."""
    return (1 - rate) ** quiet_runs > _UNLIKELY


def stretches_of(indices: list[int]) -> list[list[int]]:
    """Split ascending indices into stretches of consecutive ones."""
    neighbours = groupby(enumerate(indices), lambda pair: pair[1] - pair[0])
    return [[index for _, index in pairs] for _, pairs in neighbours]
