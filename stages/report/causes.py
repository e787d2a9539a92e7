"""Groups failures by cause, and orders the causes by how much they need the developer."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto

from ...schemas.analysis import Origin, Rerun
from ...schemas.run import EXIT_STATUS_ID, Status
from ...schemas.triage import Entry, Reported
from ...schemas.verdict import Quadrant, Verdict


class Standing(IntEnum):
    BREAKS = auto()  # in the code or the tests, on every run
    SETUP = auto()
    UNCLEAR = auto()
    RACE = auto()
    FLAKY = auto()
    RETRIED = auto()  # passed on a retry, so it did not turn the build red
    KNOWN = auto()  # already fails on the default branch


_STANDINGS = {
    Quadrant.REGRESSION: Standing.BREAKS,
    Quadrant.STALE_TEST: Standing.BREAKS,
    Quadrant.BROKEN_SETUP: Standing.SETUP,
    Quadrant.PRODUCT_RACE: Standing.RACE,
    Quadrant.UNSYNCHRONISED_TEST: Standing.FLAKY,
    Quadrant.INFRA_NOISE: Standing.FLAKY,
}


@dataclass(frozen=True)
class Cause:
    standing: Standing
    members: list[Reported]  # the first stands for the rest

    @property
    def first(self) -> Reported:
        return self.members[0]

    @property
    def opinion(self) -> Verdict | None:
        return opinion(self.first.entry)

    @property
    def is_unexplained_exit(self) -> bool:
        return self.first.entry.id == EXIT_STATUS_ID


def opinion(entry: Entry) -> Verdict | None:
    return entry.verdict or entry.hint


def standing(reported: Reported) -> Standing:
    entry, verdict = reported.entry, opinion(reported.entry)
    if entry.status is Status.FLAKY:
        return Standing.RETRIED
    if entry.origin is Origin.ALREADY_FAILING:
        return Standing.KNOWN
    if verdict and not verdict.unclear:
        return _STANDINGS[verdict.quadrant]
    passed_again = reported.bundle and reported.bundle.analysis.rerun is Rerun.PASSED
    return Standing.FLAKY if passed_again else Standing.UNCLEAR


def causes(reported: Iterable[Reported]) -> list[Cause]:
    """A cluster is listed once for each verdict in it."""
    groups: defaultdict[tuple[Standing, str, Quadrant | None], list[Reported]] = defaultdict(list)
    for each in sorted(reported, key=lambda each: (not each.entry.root_cause, each.entry.id)):
        verdict = opinion(each.entry)
        groups[standing(each), each.entry.cluster, verdict and verdict.quadrant].append(each)

    def urgency(cause: Cause) -> tuple[int, int, int, float]:
        rank = list(Quadrant).index(cause.opinion.quadrant) if cause.opinion else len(Quadrant)
        return (
            cause.standing,
            rank,
            -len(cause.members),
            -(cause.opinion.confidence if cause.opinion else 0),
        )

    return sorted((Cause(key[0], members) for key, members in groups.items()), key=urgency)
