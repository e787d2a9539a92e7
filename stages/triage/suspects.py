"""Finds where the fix may go, given a verdict. A place needs evidence to be a suspect."""

import re
from collections.abc import Iterator

from ...ecosystems.roles import is_workflow, named_as_test, role_of
from ...schemas.bundle import Bundle, Link, Quote, Reached
from ...schemas.change import Role
from ...schemas.state import Bundled
from ...schemas.verdict import Owner, Quadrant, Suspect
from .new_code import disagrees
from .rules import is_observed, supporting

_MOST = 5
_FEW_HUNKS = 3
_BEST_RANKED = 3  # lines, which come before the hunk that holds or calls them
_CHOOSES_VERSIONS = re.compile(r"(?i)version|\b(?:install|image|runs-on)\b|\d\.\d")
_ROLES = {
    Owner.APP_CODE: (Role.PRODUCT,),
    Owner.TEST_CODE: (Role.TEST,),
    Owner.ENVIRONMENT: (Role.SETUP, Role.DEPENDENCIES),
}


def suspects(value: Bundled, quadrant: Quadrant) -> tuple[Suspect, ...]:
    """A cause outside the change comes first: an ignore rule, or a line of the default branch."""
    findings, file = value.bundle.findings, value.bundle.ignored_file
    hunks = findings.proof.main.hunks if findings and findings.proof.main else ()
    outside = [Suspect(file.source, file.line)] if file else []
    outside += (Suspect(e.path, e.line) for e in hunks if e not in value.bundle.culprits)
    found = (e for e in _by_evidence(value, quadrant) if not _is_idle_workflow(e, value.bundle))
    return tuple(dict.fromkeys((*outside, *found)))[:_MOST]


def _is_idle_workflow(at: Suspect, bundle: Bundle) -> bool:
    """Says whether it is a workflow's line that nothing ties to a failure with another source."""
    findings, line = bundle.findings, at.line or 1
    if not (findings and is_workflow(at.path)) or findings.proof.packages or bundle.culprits:
        return False
    own = (each for each in bundle.hunks if each.hunk.overlaps(at.path, line, line))
    is_tied = any(each.bears_on_failure or _CHOOSES_VERSIONS.search(each.at.text) for each in own)
    return bool(findings.fails_without_change or bundle.ignored_file) and not is_tied


def _by_evidence(value: Bundled, quadrant: Quadrant) -> tuple[Suspect, ...]:
    packages = value.bundle.findings.proof.packages if value.bundle.findings else ()
    if pinned := [Suspect(each.manifest, each.line) for each in packages if each.manifest]:
        return tuple(dict.fromkeys(pinned))[:_MOST]
    is_ranked = value.bundle.ranked and quadrant.owner is not Owner.ENVIRONMENT
    if value.bundle.culprits or value.bundle.leads or is_ranked:
        return _by_experiment(value.bundle, quadrant)[:_MOST]
    if quadrant is Quadrant.INFRA_NOISE:
        return ()
    roles = _ROLES[quadrant.owner]
    test_file = value.failure.test.file
    places = [place for place in _places(value, quadrant) if place and place.path]
    owned = [p for p in places if (Role.TEST if p.path == test_file else role_of(p.path)) in roles]
    changed = [at for at in places if any(at == each.at for each in value.bundle.hunks)]
    is_unclear = value.hint.quadrant is quadrant and value.hint.unclear
    is_guess = is_unclear and quadrant is not Quadrant.STALE_TEST
    ranked = (
        changed + owned
        if is_guess and not any(map(is_observed, value.signals))
        else owned + changed
    )
    return tuple(dict.fromkeys(Suspect(at.path, at.line or None) for at in ranked))[:_MOST]


def _by_experiment(bundle: Bundle, quadrant: Quadrant) -> tuple[Suspect, ...]:
    """Returns what experiments found. A stale test comes first, since the fix goes there."""
    blamed = bundle.culprits or bundle.leads
    places = (*bundle.ranked[:_BEST_RANKED], *blamed, *bundle.ranked)
    if blamed and all(role_of(e.path) is Role.TEST for e in blamed) and not disagrees(bundle):
        places = (*blamed, *bundle.ranked)
    found = tuple(dict.fromkeys(Suspect(each.path, each.line) for each in places))
    test = bundle.statement or Quote("", bundle.failure.test.file)
    is_outside_tests = any(role_of(each.path) is not Role.TEST for each in found)
    if quadrant is Quadrant.STALE_TEST and is_outside_tests and test.path:
        return Suspect(test.path, test.line or None), *found
    return found


def _edited_helper(bundle: Bundle, statement: Quote) -> Quote | None:
    """Returns the top hunk if it edits a helper of the test, which is likelier than its caller."""
    if not bundle.hunks:
        return None
    top = bundle.hunks[0]
    is_edited = top.hunk.role is Role.TEST and top.link >= Link.REACHED and top.hunk.removed
    return top.at if is_edited and top.at.path != statement.path else None


def _places(value: Bundled, quadrant: Quadrant) -> Iterator[Quote | None]:
    bundle, hunks = value.bundle, value.bundle.hunks
    reasons = supporting(value.signals, quadrant)
    evidence = [each.evidence for each in reasons if role_of(each.evidence.path) is not Role.DOCS]
    match quadrant:
        case Quadrant.REGRESSION:
            if bundle.missing and not any(each.is_tweak for each in hunks[:1]):
                yield bundle.crash  # A rename missed this caller.
            product = (each for each in hunks if each.hunk.role is Role.PRODUCT)
            yield from (each.at for each in product if each.link and each.bears_on_failure)
            yield bundle.crash
        case Quadrant.STALE_TEST | Quadrant.UNSYNCHRONISED_TEST:
            if quadrant is Quadrant.UNSYNCHRONISED_TEST:
                yield from (at for at in evidence if named_as_test(at.path))
            if bundle.statement:
                yield _edited_helper(bundle, bundle.statement)
                yield bundle.statement
            yield from evidence
        case Quadrant.BROKEN_SETUP:
            yield from evidence
            yield from (each.at for each in hunks if each.hunk.role in _ROLES[quadrant.owner])
            if not bundle.unfollowed:
                return
        case _:
            yield from evidence
            yield bundle.crash
    yield from (
        each.at for each in hunks if each.bears_on_failure and each.hunk.role is not Role.DOCS
    )
    # With no other lead, a change whose reach is unknown still stands out where it is small.
    diff = bundle.diff
    if diff and diff.reached is Reached.UNKNOWN and diff.total <= _FEW_HUNKS:
        yield from (each.at for each in hunks if each.hunk.role is not Role.DOCS)
