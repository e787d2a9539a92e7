"""Groups failures by cause, and orders the groups by how much they need the developer."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from ...ecosystems.checks.tools import Reach, tool_named
from ...schemas.advice import Basis
from ...schemas.analysis import Course, Precedent
from ...schemas.bundle import Link
from ...schemas.proof import Findings, Package
from ...schemas.run import UNEXPLAINED_ID
from ...schemas.triage import Reported
from ...schemas.verdict import Suspect, Verdict
from .causes import Blame, blame_of


@dataclass(frozen=True)
class FailureGroup:
    """The failures of one cause are held here with their evidence, until they are put in words."""

    blame: Blame
    members: list[Reported]  # The first stands for the rest.

    @property
    def first(self) -> Reported:
        return self.members[0]

    @property
    def opinion(self) -> Verdict | None:
        return self.first.entry.opinion

    @property
    def basis(self) -> Basis | None:
        """Says what the answer to "is this mine?" rests on."""
        return self.first.advice.mine and self.first.advice.mine.basis

    @property
    def findings(self) -> Findings | None:
        return self.first.bundle.findings if self.first.bundle else None

    @property
    def packages(self) -> tuple[Package, ...]:
        return self.findings.proof.packages if self.findings else ()

    @property
    def precedent(self) -> Precedent:
        return self.first.bundle.analysis.precedent if self.first.bundle else Precedent()

    @property
    def is_unexplained(self) -> bool:
        return self.first.entry.id == UNEXPLAINED_ID


def group_by_cause(reported: Iterable[Reported]) -> list[FailureGroup]:
    """Groups the failures that have both the same source and the same answers."""
    found = defaultdict[tuple[Blame, *tuple[Hashable, ...]], list[Reported]](list)
    for each in sorted(reported, key=_best_explained_first):
        entry = each.entry
        is_mended = each.bundle and each.bundle.analysis.precedent.course is Course.RED_AT_BASE
        main = entry.proof and entry.proof.main
        origin = entry.proof.commit if entry.proof else None, bool(main and main.is_mended)
        answers = blame_of(entry), entry.rerun_helps, entry.known, is_mended, origin
        found[*answers, _source(each)].append(each)
    merged = defaultdict[tuple[Blame, *tuple[Hashable, ...]], list[Reported]](list)
    for key, members in found.items():
        merged[key[0], *key[1:-1], _one_statement(members) or key[-1]] += members
    groups = (FailureGroup(key[0], members) for key, members in merged.items())
    return sorted(groups, key=_most_urgent_first)


def _one_statement(members: Sequence[Reported]) -> Hashable:
    """Returns the test and the line in which all these fail, as subtests do with their own values.

    Failures that the change may have caused stay apart, since each error may need its own mending.
    """
    if any(e.entry.mine is not False or e.entry.check or not e.entry.command for e in members):
        return None
    places = {(e.entry.command, e.bundle.frames[:1] if e.bundle else ()) for e in members}
    return places.pop() if len(places) == 1 and min(places)[1] else None


def _source(reported: Reported) -> Hashable:
    """Returns the most exact thing that is known to bring a failure about."""
    if reported.entry.check:  # All the findings of one rule go together, if the same is known.
        proof, basis = reported.entry.proof, reported.advice.mine and reported.advice.mine.basis
        tool = tool_named(reported.entry.check.tool)
        rule = tool if tool.reach is Reach.TESTS else reported.entry.cluster
        return rule, basis, proof and (proof.culprits, proof.packages, proof.stopped)
    return (
        (reported.bundle and reported.bundle.culprits)
        or (reported.entry.proof and (reported.entry.proof.packages or reported.entry.proof.after))
        or _on_main(reported)
        or (reported.bundle and tuple((e.path, e.line) for e in reported.bundle.ranked[:1]))
        or _breaking_line(reported)
        or reported.entry.cluster
    )


def _on_main(reported: Reported) -> Hashable:
    """Returns the default branch's hunks that brought a failure, or else their commit."""
    proof = reported.entry.proof
    return proof and proof.main and (proof.main.hunks or proof.commit)


def _most_urgent_first(group: FailureGroup) -> tuple[int, int, bool, int, float]:
    confidence = group.opinion.confidence if group.opinion else 0
    rerun_helps = bool(group.first.entry.rerun_helps)
    return group.blame, -(group.basis or 0), rerun_helps, -len(group.members), -confidence


def _best_explained_first(reported: Reported) -> tuple[bool, bool, float, str, int]:
    entry, bundle = reported.entry, reported.bundle
    if entry.check:
        return True, True, not entry.file, entry.file, entry.check.line or 0
    was_probed = bool(bundle and bundle.findings and bundle.findings.experiments)
    confidence = entry.opinion.confidence if entry.opinion else 0
    return not entry.root_cause, not was_probed, -confidence, entry.id, 0


def _breaking_line(reported: Reported) -> Suspect | None:
    """Returns the best suspect among the changed lines that a test runs, if the change broke it."""
    hunks = reported.bundle.hunks if reported.bundle and reported.entry.mine else ()
    run = [Suspect(each.at.path, each.at.line) for each in hunks if each.link >= Link.REACHED]
    return next((line for line in reported.entry.suspects if line in run), None)
