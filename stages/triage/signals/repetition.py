"""These signals read what other attempts and earlier runs did."""

import re

from ....plumbing.same_error import has_incidentals, is_same_error
from ....schemas.analysis import Course, EarlierError, Origin, Rerun
from ....schemas.bundle import Quote
from ....schemas.history import Outcome
from ....schemas.run import Status
from .registry import signal
from .view import View, first

_MANY = 3
_LONGEST_EPISODE = 3  # runs
_EPISODE = re.compile(f"{Outcome.FAILED}+|{Outcome.RETRIED}")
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
    """It also counts while the error is back on the default branch, unless it has come to stay."""
    analysis = view.analysis
    is_back = analysis.precedent.episodes > 1 and analysis.streak <= _LONGEST_EPISODE
    return view.headline if analysis.origin is Origin.SEEN_INTERMITTENTLY or is_back else None


@signal
def same_error_came_and_went_earlier(view: View) -> Quote | None:
    """That was too long ago to excuse today's failure, but it still shows how the test can fail."""
    today = view.analysis.keys.sample
    return first(Quote(e.sample) for e in _brief_errors(view) if is_same_error(e.sample, today))


@signal
def same_statement_failed_with_other_values(view: View) -> Quote | None:
    errors = () if same_error_came_and_went_earlier(view) else _brief_errors(view)
    return first(Quote(each.sample) for each in errors if each.same_site)


@signal
def test_came_and_went_with_unknown_errors(view: View) -> Quote | None:
    """It passed and failed by turns, and most of those errors were not kept."""
    analysis = view.analysis
    failures = len(analysis.outcomes) - analysis.outcomes.count(Outcome.PASSED)
    known = sum(each.times for each in analysis.earlier_errors if each.sample)
    episodes = len(_EPISODE.findall(analysis.outcomes))
    alternates = episodes > 1 or Outcome.RETRIED in analysis.outcomes
    is_unknown = known * 2 < failures and not same_error_came_and_went(view)
    return view.headline if is_unknown and alternates else None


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
    if same_error_came_and_went_earlier(view) or test_came_and_went_with_unknown_errors(view):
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


def has_come_and_gone(view: View) -> bool:
    """Says whether other runs suggest that this failure does not happen every time."""
    signs = (
        passed_on_retry,
        passed_on_rerun,
        same_error_came_and_went,
        same_error_came_and_went_earlier,
    )
    may_be_an_old_error = test_came_and_went_with_unknown_errors(view) and not view.edited
    return bool(may_be_an_old_error) or any(sign(view) for sign in signs)


def _brief_errors(view: View) -> list[EarlierError]:
    """Lists a test's earlier errors, if it failed only briefly and they excuse nothing today."""
    analysis = view.analysis
    episodes = _EPISODE.findall(analysis.outcomes.rstrip(Outcome.FAILED))
    is_flaky = len(episodes) > 1 or any(len(each) < _LONGEST_EPISODE for each in episodes)
    is_new = analysis.origin is Origin.NEW and analysis.precedent.course is Course.NONE
    return [each for each in analysis.earlier_errors if each.sample] if is_flaky and is_new else []
