"""These signals read what other attempts and earlier runs did."""

import re

from ....plumbing.same_error import has_incidentals
from ....schemas.analysis import Course, Origin, Rerun
from ....schemas.bundle import Quote
from ....schemas.run import Status
from .registry import signal
from .view import View, first

_MANY = 3
_NUMBERED_SNAPSHOT = re.compile(r"Snapshot `.* \d+`")  # A retry counts its snapshots on.


@signal
def passed_on_retry(view: View) -> Quote | None:
    return view.headline if view.test.status is Status.FLAKY else None


@signal
def passed_on_rerun(view: View) -> Quote | None:
    return view.headline if view.analysis.rerun is Rerun.PASSED else None


@signal
def failed_on_rerun(view: View) -> Quote | None:
    return view.headline if view.analysis.rerun is Rerun.FAILED else None


@signal
def same_error_came_and_went(view: View) -> Quote | None:
    return view.headline if view.analysis.origin is Origin.SEEN_INTERMITTENTLY else None


@signal
def same_error_in_every_recent_run(view: View) -> Quote | None:
    course = view.analysis.precedent.course
    failing = course is Course.RED_AT_BASE or (course is Course.RED and view.analysis.streak > 2)
    return view.headline if failing else None


@signal
def new_error_in_flaky_test(view: View) -> Quote | None:
    earlier = view.analysis.earlier_errors
    if view.analysis.origin is not Origin.NEW or any(each.same_site for each in earlier):
        return None
    return first(Quote(each.sample) for each in earlier if each.sample)


@signal
def errors_differ_between_attempts(view: View) -> Quote | None:
    lines = [error.message.split("\n")[:6] for error in view.test.errors]
    differing = (b for later in lines[1:] for a, b in zip(lines[0], later, strict=False) if a != b)
    return first(
        Quote(line.strip())
        for line in differing
        if not (has_incidentals(line) or _NUMBERED_SNAPSHOT.search(line))
    )


@signal
def many_tests_fail_alike(view: View) -> Quote | None:
    return view.headline if view.analysis.cluster_size >= _MANY else None
