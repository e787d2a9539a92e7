"""Finds what clears a change without a proof: a flake of the default branch, or an outage."""

import re

from ...schemas.analysis import Course, Rerun
from ...schemas.bundle import Link, Reached
from ...schemas.change import Role
from ...schemas.run import Status
from ...schemas.state import Bundled
from ...schemas.verdict import Determinism, Quadrant, Verdict

_OUTAGES = {"network_error", "machine_resource_unavailable", "rate_limit_reached"}
_PLAIN_BREAK = {"change_edits_what_test_runs", "nothing_in_sight_varies"}
# A service of the job's own is down or doubled by its setup as often as by chance.
_LOCAL = re.compile(
    r"localhost|127\.0\.0\.1|::1\b|0\.0\.0\.0|(?i:refused|already in use)|EADDRINUSE"
)


def may_be_worse(value: Bundled) -> bool:
    """Says whether a test that was red already runs the change, and now has other values."""
    diff = value.bundle.diff
    runs_change = bool(diff and diff.reached is Reached.YES) or _may_run_unseen_edit(value)
    return runs_change and not value.analysis.precedent.same_values


def _may_run_unseen_edit(value: Bundled) -> bool:
    """Says whether the change edits the product's logic, and the test's source can't be read."""
    bundle = value.bundle
    hunks = bundle.diff.hunks if bundle.diff and bundle.test is None else ()
    return any(each.is_logic and each.link and each.hunk.role is Role.PRODUCT for each in hunks)


def is_known_flake(value: Bundled) -> bool:
    """Says whether today's error comes and goes on the default branch, and is not a break.

    A change can break a flaky test for good, with the very error that it has at times.
    """
    course, diff = value.analysis.precedent.course, value.bundle.diff
    if diff and diff.reached is Reached.NO:
        return course in (Course.ONCE, Course.ON_AND_OFF)
    has_passed = value.failure.test.status is Status.FLAKY or value.analysis.rerun is Rerun.PASSED
    is_edited = _may_run_unseen_edit(value) or any(
        each.is_logic and (each.link >= Link.REACHED or each.hunk.role is Role.TEST)  # It may leak.
        for each in value.bundle.hunks
    )
    return course is Course.ON_AND_OFF and (
        has_passed or (_looks_like_the_flake(value) and not is_edited)
    )


def _looks_like_the_flake(value: Bundled) -> bool:
    bundle = value.bundle
    is_near = any(each.link >= Link.ON_STACK and each.is_logic for each in bundle.hunks)
    before = {each.file for each in bundle.failure.earlier}
    may_leak = any(
        each.is_logic and each.hunk.role is Role.TEST and (each.link or each.hunk.path in before)
        for each in bundle.hunks
    )
    is_steady = (
        value.failure.test.attempts > 2
        or value.hint.determinism is Determinism.DETERMINISTIC
        or _PLAIN_BREAK.issubset(each.name for each in value.signals)
    )
    return not (is_near or may_leak or may_be_worse(value) or is_steady)


def is_excused(value: Bundled) -> bool:
    """Says whether the default branch has this error now.

    A gate asks less evidence of a flake than an answer does.
    """
    course = value.analysis.precedent.course
    is_flake = is_known_flake(value) or (
        course is Course.ON_AND_OFF and _looks_like_the_flake(value)
    )
    if course is Course.RED:
        return not may_be_worse(value)
    return is_flake and value.analysis.rerun is not Rerun.FAILED


def is_plain_outage(value: Bundled, verdict: Verdict) -> bool:
    """Says whether a service or the machine failed for now, and the change can't explain it."""
    diff, bundle = value.bundle.diff, value.bundle
    return (
        verdict.quadrant is value.hint.quadrant is Quadrant.INFRA_NOISE
        and sounds_like_an_outage(value)
        and not _LOCAL.search(value.failure.test.error.message)
        and diff is not None
        and not diff.touches_setup
        and diff.reached is not Reached.YES
        and (diff.reached is Reached.NO or not (bundle.unfollowed or bundle.test is None))
        and not any(each.bears_on_failure for each in bundle.hunks)
    )


def sounds_like_an_outage(value: Bundled) -> bool:
    return any(each.name in _OUTAGES for each in value.signals)
