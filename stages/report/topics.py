"""The causes again, read from `triage.json` alone."""

from dataclasses import dataclass

from ...schemas.advice import Basis
from ...schemas.analysis import Course, Origin
from ...schemas.narrative import Account
from ...schemas.triage import Entry, Triage
from .causes import Standing, opinion, standing_of

_COURSES = {Origin.ALREADY_FAILING: Course.RED, Origin.SEEN_INTERMITTENTLY: Course.ON_AND_OFF}


@dataclass(frozen=True)
class Topic:
    """The failures of one cause, and what is told of them."""

    standing: Standing
    account: Account
    members: list[Entry]

    @property
    def first(self) -> Entry:
        return self.members[0]

    @property
    def basis(self) -> Basis | None:
        return self.account.basis


def topics(triage: Triage) -> list[Topic]:
    """Every failure is in one, under its own answers, whatever the narrative says or lacks."""
    accounts = triage.report.causes
    places = {
        failure: (number, rank)
        for number, account in enumerate(accounts)
        for rank, failure in enumerate(account.failures)
    }
    untold = len(accounts), 0
    found: dict[object, Topic] = {}
    for entry in sorted(triage.failures, key=lambda each: places.get(each.id, untold)):
        place, standing = places.get(entry.id), standing_of(entry)
        key = standing, entry.rerun_helps, place[0] if place else entry.cluster
        if key not in found:
            found[key] = Topic(standing, accounts[place[0]] if place else _bare(entry), [])
        found[key].members.append(entry)
    return sorted(found.values(), key=lambda topic: topic.standing)


def _bare(entry: Entry) -> Account:
    """What a failure's own fields tell, as in a file that has no narrative."""
    course, verdict = _COURSES.get(entry.origin, Course.NONE), opinion(entry)
    is_observed = course is not Course.NONE and not entry.mine
    return Account(
        basis=Basis.OBSERVED if is_observed else Basis.INFERRED,
        course=course,
        error=entry.message.partition("\n")[0],
        suspect=next(iter(entry.suspects), None),
        inferred=f"{verdict.quadrant.label}, {verdict.confidence:.0%}. {verdict.reasoning}"
        if verdict and not verdict.unclear
        else "",
    )
