"""Computes figures from one test's outcomes, which are letters from oldest to newest."""

from functools import lru_cache

from ..schemas.history import Outcome

WORST_LAST = Outcome.ABSENT + Outcome.SKIPPED + Outcome.PASSED + Outcome.RETRIED + Outcome.FAILED


def decided(outcomes: str) -> str:
    """Return the outcomes of the runs in which the test really ran."""
    return outcomes.replace(Outcome.ABSENT, "").replace(Outcome.SKIPPED, "")


@lru_cache(maxsize=4096)
def flakiness(outcomes: str, half_life: float = 10) -> float:
    """Return the share of runs that differ from the run before. Recent runs weigh more.

    This is not a failure rate, since a test that always fails is broken and not flaky.
    A pass on a retry counts as a change.
    """
    runs = decided(outcomes)
    changes = [
        outcome == Outcome.RETRIED or (outcome == Outcome.FAILED) != (before == Outcome.FAILED)
        for before, outcome in zip(" " + runs, runs, strict=False)
        if before != " " or outcome == Outcome.RETRIED
    ]
    weights = [0.5 ** (age / half_life) for age in reversed(range(len(changes)))]
    changed = sum(weight for weight, change in zip(weights, changes, strict=True) if change)
    return round(changed / sum(weights), 3) if changed else 0.0


def streak(outcomes: str) -> int:
    """Count the newest runs that failed in a row."""
    runs = decided(outcomes)
    return len(runs) - len(runs.rstrip(Outcome.FAILED))
