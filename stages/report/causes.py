"""Groups failures by cause, and orders the causes by how much they need the developer."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto

from ...schemas.analysis import Origin, Rerun
from ...schemas.bundle import Link
from ...schemas.run import EXIT_STATUS_ID, Status
from ...schemas.triage import Entry, Reported
from ...schemas.verdict import Quadrant, Suspect, Verdict


class Standing(IntEnum):
    BREAKS = auto()  # in the code or the tests, on every run
    SETUP = auto()
    UNCLEAR = auto()
    RACE = auto()
    FLAKY = auto()
    RETRIED = auto()  # passed on a retry, so it did not turn the build red
    KNOWN = auto()  # already fails on the default branch


_SURE = 0.8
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


def is_only_intent_unclear(verdict: Verdict) -> bool:
    """It surely breaks on every run; the doubt is whether the code or the test is wrong."""
    is_sure = (verdict.determinism_confidence or 0) >= _SURE
    return verdict.unclear and is_sure and _STANDINGS[verdict.quadrant] is Standing.BREAKS


def standing(reported: Reported) -> Standing:
    entry, verdict = reported.entry, opinion(reported.entry)
    if entry.status is Status.FLAKY:
        return Standing.RETRIED
    if entry.origin is Origin.ALREADY_FAILING:
        return Standing.KNOWN
    if verdict and (not verdict.unclear or is_only_intent_unclear(verdict)):
        return _STANDINGS[verdict.quadrant]
    passed_again = reported.bundle and reported.bundle.analysis.rerun is Rerun.PASSED
    return Standing.FLAKY if passed_again else Standing.UNCLEAR


def causes(reported: Iterable[Reported]) -> list[Cause]:
    """A cluster is listed once for each verdict in it. Those that one line broke are one cause."""
    groups: defaultdict[tuple[Standing, object, Quadrant | None], list[Reported]] = defaultdict(
        list
    )
    for each in sorted(reported, key=_best_first):
        verdict = opinion(each.entry)
        source = _breaking_line(each) or each.entry.cluster
        groups[standing(each), source, verdict and verdict.quadrant].append(each)

    def urgency(cause: Cause) -> tuple[int, int, int, float]:
        rank = list(Quadrant).index(cause.opinion.quadrant) if cause.opinion else len(Quadrant)
        return (
            cause.standing,
            rank,
            -len(cause.members),
            -(cause.opinion.confidence if cause.opinion else 0),
        )

    return sorted((Cause(key[0], members) for key, members in groups.items()), key=urgency)


def _best_first(reported: Reported) -> tuple[bool, float, str]:
    entry, verdict = reported.entry, opinion(reported.entry)
    return not entry.root_cause, -verdict.confidence if verdict else 0, entry.id


def _breaking_line(reported: Reported) -> Suspect | None:
    """A regression's first suspect, if that is a changed line which the test runs."""
    verdict, bundle = opinion(reported.entry), reported.bundle
    if not (verdict and verdict.quadrant is Quadrant.REGRESSION and bundle):
        return None
    run = (
        Suspect(each.at.path, each.at.line) for each in bundle.hunks if each.link >= Link.REACHED
    )
    return next((line for line in run if line in reported.entry.suspects[:1]), None)
