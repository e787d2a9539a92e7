"""Groups failures by cause, and orders the causes by how much they need the developer."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto

from ...schemas.advice import Basis
from ...schemas.analysis import Course, Precedent
from ...schemas.bundle import Link
from ...schemas.run import UNEXPLAINED_ID, Status
from ...schemas.triage import Entry, Reported
from ...schemas.verdict import Suspect, Verdict


class Standing(IntEnum):
    """What the two answers make of a failure."""

    MINE = auto()
    UNKNOWN = auto()
    FLAKY = auto()  # not the change's, and a rerun helps
    RETRIED = auto()  # passed on a retry, so it did not turn the build red
    OLDER = auto()  # not the change's
    QUARANTINED = auto()  # a known issue, whoever's it is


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
    def basis(self) -> Basis | None:
        """What the answer to "is this mine?" rests on."""
        return self.first.advice.mine and self.first.advice.mine.basis

    @property
    def precedent(self) -> Precedent:
        return self.first.bundle.analysis.precedent if self.first.bundle else Precedent()

    @property
    def is_unexplained(self) -> bool:
        return self.first.entry.id == UNEXPLAINED_ID


def opinion(entry: Entry) -> Verdict | None:
    return entry.verdict or entry.hint


def causes(reported: Iterable[Reported]) -> list[Cause]:
    """A cause is a cluster, or all that one line broke. Its failures have the same answers."""
    groups = defaultdict[tuple[Standing, *tuple[object, ...]], list[Reported]](list)
    for each in sorted(reported, key=_best_first):
        is_mended = each.bundle and each.bundle.analysis.precedent.course is Course.RED_AT_BASE
        source = (
            (each.bundle and each.bundle.culprits)
            or (each.entry.proof and each.entry.proof.after)
            or _breaking_line(each)
            or each.entry.cluster
        )
        entry = each.entry
        groups[standing_of(entry), entry.rerun_helps, entry.known, is_mended, source].append(each)

    def urgency(cause: Cause) -> tuple[int, int, bool, int, float]:
        sure = cause.opinion.confidence if cause.opinion else 0
        helps = bool(cause.first.entry.rerun_helps)
        return cause.standing, -(cause.basis or 0), helps, -len(cause.members), -sure

    return sorted((Cause(key[0], members) for key, members in groups.items()), key=urgency)


def standing_of(entry: Entry) -> Standing:
    if entry.status is Status.FLAKY:
        return Standing.RETRIED
    if entry.known:
        return Standing.QUARANTINED
    if entry.mine is False:
        return Standing.FLAKY if entry.rerun_helps else Standing.OLDER
    return Standing.MINE if entry.mine else Standing.UNKNOWN


def _best_first(reported: Reported) -> tuple[bool, bool, float, str]:
    entry, verdict = reported.entry, opinion(reported.entry)
    was_probed = bool(
        reported.bundle and reported.bundle.findings and reported.bundle.findings.experiments
    )
    return not entry.root_cause, not was_probed, -verdict.confidence if verdict else 0, entry.id


def _breaking_line(reported: Reported) -> Suspect | None:
    """For a failure of the change's, its best suspect among the changed lines that it runs."""
    hunks = reported.bundle.hunks if reported.bundle and reported.entry.mine else ()
    run = [Suspect(each.at.path, each.at.line) for each in hunks if each.link >= Link.REACHED]
    return next((line for line in reported.entry.suspects if line in run), None)
