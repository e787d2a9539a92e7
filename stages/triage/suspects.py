"""Where the fix may go, given a verdict. A place with nothing against it is no suspect."""

from collections.abc import Iterator

from ...schemas.bundle import Link, Quote, Reached
from ...schemas.change import Role
from ...schemas.state import Bundled
from ...schemas.verdict import Owner, Quadrant, Suspect
from ..shared.checkout.roles import named_as_test, role_of
from .rules import is_observed, supporting

_MOST = 5
_FEW_HUNKS = 3
_ROLES = {
    Owner.APP_CODE: (Role.PRODUCT,),
    Owner.TEST_CODE: (Role.TEST,),
    Owner.ENVIRONMENT: (Role.SETUP, Role.DEPENDENCIES),
}


def suspects(value: Bundled, quadrant: Quadrant) -> tuple[Suspect, ...]:
    if culprits := [
        Suspect(each.path, each.line) for each in value.bundle.culprits or value.bundle.leads
    ]:
        at = value.bundle.statement or Quote("", value.failure.test.file)
        is_stale = quadrant is Quadrant.STALE_TEST and any(
            role_of(e.path) is not Role.TEST for e in culprits
        )
        return (*[Suspect(at.path, at.line or None)] * bool(is_stale and at.path), *culprits)[
            :_MOST
        ]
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
            in_tests = (at for at in evidence if named_as_test(at.path))
            yield from in_tests if quadrant is Quadrant.UNSYNCHRONISED_TEST else ()
            if bundle.statement:  # A helper that the change edits is likelier than its caller.
                edited = (
                    e.at
                    for e in hunks
                    if e.hunk.role is Role.TEST
                    and e.link >= Link.REACHED
                    and e.hunk.removed
                    and e is hunks[0]
                )
                yield from (at for at in edited if at.path != bundle.statement.path)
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
