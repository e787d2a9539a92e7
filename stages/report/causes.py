"""Reads a run's causes from `triage.json` alone.

The report, the terminal and the annotations all show a `Cause`, so they can't disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from ...schemas.advice import Basis
from ...schemas.analysis import Course, Origin
from ...schemas.bundle import Quote
from ...schemas.narrative import CauseText
from ...schemas.proof import Culprit, OnMain
from ...schemas.remedy import Fix
from ...schemas.run import Status
from ...schemas.state import State
from ...schemas.triage import Degradation, Entry, Triage

EXCERPT_LINES = 4
_MOST_FIXES = 3
_COURSES = {Origin.ALREADY_FAILING: Course.RED, Origin.SEEN_INTERMITTENTLY: Course.ON_AND_OFF}


class Blame(IntEnum):
    """Each failure is in one of these classes. The most pressing class comes first."""

    MINE = auto()
    UNKNOWN = auto()
    FLAKY = auto()  # It is not the change's, and a rerun helps.
    RETRIED = auto()  # It passed on a retry, so it did not turn the build red.
    OLDER = auto()  # It is not the change's.
    QUARANTINED = auto()  # It is a known issue, whoever's it is.


@dataclass(frozen=True)
class Cause:
    """A cause is a group of failures, together with what is said about them."""

    blame: Blame
    text: CauseText
    members: list[Entry]  # The first stands for the rest.

    @property
    def first(self) -> Entry:
        return self.members[0]

    @property
    def basis(self) -> Basis | None:
        return self.text.basis

    @property
    def label(self) -> str:
        return label(self.blame, self.basis)

    @property
    def title(self) -> str:
        """Names its first failure, which need not be a test."""
        return "the command" if self.text.printed else self.first.title

    @property
    def noun(self) -> str:
        """Says what its failures are counted in. A file that does not load is no test."""
        return "test" if self.text.in_tests else "failure"

    @property
    def culprits(self) -> tuple[Culprit, ...]:
        return self.first.proof.culprits if self.first.proof else ()

    @property
    def fixes(self) -> list[Fix]:
        """Returns its members' different fixes, the verified ones first."""
        found = dict.fromkeys(each.fix for each in self.members if each.fix)
        return sorted(found, key=lambda each: not each.verified)[:_MOST_FIXES]

    @property
    def on_main(self) -> OnMain:
        return (self.first.proof and self.first.proof.main) or OnMain()

    @property
    def commit(self) -> str:
        """Returns the hash of the default branch's commit that brought it, if one is named."""
        commit = (self.first.proof and self.first.proof.commit) or ""
        return commit if commit.isalnum() else ""

    def origin(self, branch: str, commit: str, subject: str, places: str) -> str:
        """Names that commit and its lines, given as they are to be shown."""
        if self.on_main.is_skew:
            start = (
                f"Clashes with {commit} {subject} on {branch}"
                if commit
                else f"Clashes with {branch}"
            )
        elif not commit:
            return ""
        else:
            start = f"Red on {branch} since {commit} {subject}"
        return f"{start}, at {places}" if places else start

    @property
    def ranked(self) -> list[tuple[Quote, str]]:
        """Returns the first few ranked lines, each with the reason for its rank."""
        found = self.first.proof.ranked if self.first.proof else ()
        return [(line, at.reason) for line, at in zip(self.text.ranked, found, strict=False)]

    @property
    def fix_command(self) -> str | None:
        """Returns a check's own command, if it can fix any of these findings."""
        if self.blame is Blame.OLDER:  # The change should leave them alone.
            return None
        return next(filter(None, (e.check and e.check.fix_command for e in self.members)), None)


def causes(triage: Triage) -> list[Cause]:
    """Puts every failure under its own answers, even if the texts omit it or contradict them."""
    texts = triage.report.causes
    places = {
        failure: (number, rank)
        for number, text in enumerate(texts)
        for rank, failure in enumerate(text.failures)
    }
    last = len(texts), 0
    found: dict[object, Cause] = {}
    for entry in sorted(triage.failures, key=lambda each: places.get(each.id, last)):
        place, blame = places.get(entry.id), blame_of(entry)
        key = blame, entry.rerun_helps, place[0] if place else entry.cluster
        if key not in found:
            found[key] = Cause(blame, texts[place[0]] if place else _fallback_text(entry), [])
        found[key].members.append(entry)
    return sorted(found.values(), key=lambda cause: cause.blame)


def rest_of(at: Culprit) -> str:
    """Says where a hunk ends, if it is longer than an excerpt can show."""
    return f" to {at.end}" if at.end - at.line >= EXCERPT_LINES else ""


def is_settled(basis: Basis | None, *, disagrees: bool) -> bool:
    """Says whether the answer needs neither a verdict nor a history."""
    return basis is Basis.PROVED or (disagrees and basis is Basis.OBSERVED)


def are_settled(triage: Triage, texts: Sequence[CauseText]) -> bool:
    settled = (each for each in texts if is_settled(each.basis, disagrees=each.disagrees))
    names = {name for each in settled for name in each.failures}
    return all(each.id in names or each.check or each.known for each in triage.failures)


def degradations(triage: Triage) -> list[Degradation]:
    """Lists the degradations that matter to a reader. The footer names a missing key."""
    is_moot = are_settled(triage, triage.report.causes)
    left_out = (State.NO_KEY, State.MISSING_HISTORY) if is_moot else (State.NO_KEY,)
    return [each for each in triage.degraded if each.reason not in left_out]


def blame_of(entry: Entry) -> Blame:
    if entry.status is Status.FLAKY:
        return Blame.RETRIED
    if entry.known:
        return Blame.QUARANTINED
    if entry.mine is False:
        return Blame.FLAKY if entry.rerun_helps else Blame.OLDER
    return Blame.MINE if entry.mine else Blame.UNKNOWN


def label(blame: Blame, basis: Basis | None) -> str:
    """Answers "is this mine?" in a few words."""
    is_likely = basis is Basis.INFERRED
    match blame:
        case Blame.MINE if basis is Basis.PROVED:
            return "Proved yours"
        case Blame.MINE:
            return "Likely yours" if is_likely else "Yours"
        case Blame.UNKNOWN:
            return "Not known"
        case Blame.RETRIED:
            return "Passed on a retry"
        case Blame.QUARANTINED:
            return "Known issue"
        case Blame.FLAKY | Blame.OLDER:
            return "Likely not yours" if is_likely else "Not yours"


def _fallback_text(entry: Entry) -> CauseText:
    """Describes a failure by its own fields, for a file that has no text about it."""
    course, verdict = _COURSES.get(entry.origin, Course.NONE), entry.opinion
    is_observed = course is not Course.NONE and not entry.mine
    return CauseText(
        basis=Basis.OBSERVED if is_observed else Basis.INFERRED,
        course=course,
        error=entry.message.partition("\n")[0],
        suspect=next(iter(entry.suspects), None),
        inferred=f"{verdict.quadrant.label}, {verdict.confidence:.0%}. {verdict.reasoning}"
        if verdict and not verdict.unclear
        else "",
    )
