"""Bundles a check's finding. The tool has named the place, so no reach needs to be followed."""

from collections.abc import Sequence

from ...ecosystems.checks.tools import may_configure_a_check
from ...schemas.analysis import Analysis, Frame
from ...schemas.bundle import Bundle, Comparison, Diff, Link, Quote, RankedHunk, Reached
from ...schemas.change import Change, Hunk, Role
from ...schemas.proof import Culprit
from ...schemas.run import Failure, TestResult

_CONTEXT = 4  # lines


def bundle_of_check(
    failure: Failure, analysis: Analysis, change: Change | None, culprits: Sequence[Culprit]
) -> Bundle:
    test = failure.test
    return Bundle(
        failure=failure,
        analysis=analysis,
        frames=(Frame(test.file, test.line),) if test.file else (),
        raised_in_library=False,
        comparison=Comparison(),
        missing=None,
        statement=None,
        crash=None,
        test=None,
        helpers=(),
        product=(),
        neighbours=(),
        diff=change and _diff(test, change, culprits),
    )


def _diff(test: TestResult, change: Change, culprits: Sequence[Culprit]) -> Diff:
    """Keeps the culprits, or else the one hunk that is nearest to the finding."""
    blamed = [
        _ranked(hunk, Link.REACHED, at.line)
        for at in culprits
        for hunk in change.hunks
        if hunk.overlaps(at.path, at.line, at.end)
    ]
    hunks = tuple(blamed or _nearest(test, change))
    touches_setup = change.opaque or any(
        hunk.role in (Role.SETUP, Role.DEPENDENCIES) or may_configure_a_check(hunk.path)
        for hunk in change.hunks
    )
    is_reached = any(each.link for each in hunks)
    reached = Reached.YES if is_reached else Reached.UNKNOWN
    return Diff(hunks, len(change.hunks), (), reached, touches_setup)


def _nearest(test: TestResult, change: Change) -> list[RankedHunk]:
    """The link is `AT_FRAME` if the change wrote the line, and `ON_STACK` if it edits the file."""
    if not test.file:  # A floor is most likely missed for the product's longest new code.
        product = (each for each in change.hunks if each.role is Role.PRODUCT and each.added)
        longest = max(product, key=lambda each: len(each.added), default=None)
        return [_ranked(longest, Link.NONE, longest.added[0].number)] if longest else []
    own = [each for each in change.hunks if each.path == test.file]
    for hunk in own:
        if any(line.number == test.line for line in hunk.added):
            return [_ranked(hunk, Link.AT_FRAME, test.line)]
    return [_ranked(hunk, Link.ON_STACK, test.line) for hunk in own[:1]]


def _ranked(hunk: Hunk, link: Link, line: int) -> RankedHunk:
    """A new file is one hunk, of which a finding needs only a few lines."""
    near = tuple(each for each in hunk.lines if abs(each.number - line) <= _CONTEXT)
    return RankedHunk(Hunk(hunk.path, hunk.role, near), link, link, Quote("", hunk.path, line))
