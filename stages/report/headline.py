"""Answers "is this mine, and will a rerun help?" in two lines that hold no text from tests."""

from collections import defaultdict
from collections.abc import Sequence

from ...plumbing.text import count
from ...schemas.advice import Basis
from ...schemas.analysis import Course
from ...schemas.run import UNEXPLAINED_ID
from ...schemas.triage import MISSING_TESTS, UNEXPLAINED_STATUS, UNREADABLE, UNRUN_STEPS, Triage
from .causes import Blame, Cause, causes

_GAPS = {
    MISSING_TESTS: "Tests are missing",
    UNRUN_STEPS: "A part of the command never ran",
    UNEXPLAINED_STATUS: "The command may have failed for more than is shown here",
}


def rerun_helps(triage: Triage) -> bool:
    """Says whether a rerun is likely to turn the build green."""
    red = _red(causes(triage))
    return bool(red) and all(cause.first.rerun_helps for cause in red) and not _gap(triage)


def headline(triage: Triage, branch: str) -> str:
    red = _red(causes(triage))
    if not red:
        return _without_failure(triage)
    leading = [cause for cause in red if cause.blame is red[0].blame]
    if red[0].blame is Blame.UNKNOWN and any(cause.first.id == UNEXPLAINED_ID for cause in leading):
        if all(cause.text.printed for cause in leading) and not triage.totals.passed:
            return "The command failed, and no report shows why. Read the job's log."
        return "The test run broke off or failed, and no report shows why. Read the job's log."
    if red[0].blame > Blame.UNKNOWN and (gap := _gap(triage)):
        return f"{gap}, so this run may hide failures of yours."
    if red[0].blame is Blame.QUARANTINED:
        return f"{count_failures(red, branch, 'failure')}, and nothing else failed."
    return f"{_answer_mine(leading, branch)}. {_answer_rerun(red, leading, _gap(triage))}".strip()


def tally(triage: Triage, branch: str) -> str:
    """Counts the results that the headline left out."""
    groups: defaultdict[Blame, list[Cause]] = defaultdict(list)
    for cause in causes(triage):
        groups[cause.blame].append(cause)
    in_headline = next((each for each in groups if each is not Blame.RETRIED), Blame.RETRIED)
    is_displaced = in_headline > Blame.UNKNOWN and _gap(triage)
    parts = [
        count_failures(group, branch, "failure" if blame is in_headline else "")
        for blame, group in groups.items()
        if is_displaced or blame is not in_headline
    ]
    if triage.totals.passed:  # Where only a log was read, the passes are not known.
        parts.append(f"{triage.totals.passed:,} passed")
    if triage.totals.skipped:
        parts.append(f"{triage.totals.skipped:,} skipped")
    return " · ".join(parts)


def count_failures(group: Sequence[Cause], branch: str, noun: str = "") -> str:
    """Says how many failures these causes have. They all have one label, which is not "Yours"."""
    size = _size(group)
    number, one = count(size, noun) if noun else f"{size:,}", size == 1
    if group[0].blame is Blame.UNKNOWN:
        return f"{number} not known"
    if group[0].blame is Blame.RETRIED:
        return f"{number} passed on a retry"
    if group[0].blame is Blame.QUARANTINED:
        return f"{number} {'is a known issue' if one else 'are known issues'}"
    commits = {cause.text.commit[:7] for cause in group}
    commit = commits.pop() if len(commits) == 1 and min(commits).isalnum() else ""
    match list({cause.text.course for cause in group}):
        case [Course.RED]:
            return f"{number} already {'fails' if one else 'fail'} on {branch}" + (
                commit and f", since {commit}"
            )
        case [Course.RED_AT_BASE]:
            return f"{number} {'was' if one else 'were'} mended on {branch}" + (
                commit and f" by {commit}"
            )
        case [Course.ON_AND_OFF | Course.ONCE]:
            return f"{number} {'comes and goes' if one else 'come and go'} on {branch}"
        case [Course.NONE] if all(cause.basis is Basis.INFERRED for cause in group):
            return f"{number} {'comes' if one else 'come'} from a service or the machine"
        case _:
            return f"{number} {'occurs' if one else 'occur'} without this change too"


def _answer_mine(leading: Sequence[Cause], branch: str) -> str:
    is_likely = any(cause.basis is Basis.INFERRED for cause in leading)
    match leading[0].blame:
        case Blame.MINE if all(cause.on_main.is_skew for cause in leading):
            failures = count(_size(leading), "failure")
            return f"This change clashes with newer work on {branch}, in {failures}"
        case Blame.MINE if any(cause.first.check for cause in leading):
            return (
                f"This change {'likely ' if is_likely else ''}breaks {_tests_and_checks(leading)}"
            )
        case Blame.MINE:
            in_tests = all(cause.text.in_tests for cause in leading)
            what = count(_size(leading), "test") if in_tests else "the test run"
            what = "the build" if all(cause.text.printed for cause in leading) else what
            several = f", from {len(leading):,} causes" if len(leading) > 1 else ""
            sure = [cause for cause in leading if cause.basis is not Basis.INFERRED]
            if is_likely and sure and in_tests:
                more = _size(leading) - _size(sure)
                return f"This change breaks {count(_size(sure), 'test')}, and likely {more:,} more"
            subject = "This change likely" if is_likely else "This change"
            if all(cause.first.rerun_helps for cause in leading):
                return f"{subject} makes {what} fail at times"
            return f"{subject} breaks {what}{several}"
        case Blame.UNKNOWN:
            return f"{count(_size(leading), 'failure')}, of a cause that is not known"
        case _:
            answer = "Likely not yours" if is_likely else "Not yours"
            return f"{answer}: {count_failures(leading, branch, 'failure')}"


def _tests_and_checks(group: Sequence[Cause]) -> str:
    tools = {cause.first.check.tool for cause in group if cause.first.check}
    others = [cause for cause in group if not cause.first.check]
    findings = _size(group) - _size(others)
    checks = count(len(tools), "check")
    checks += f", with {findings:,} findings" if findings > len(tools) else ""
    if not others:
        return checks
    in_tests = all(cause.text.in_tests for cause in others)
    return f"{count(_size(others), 'test') if in_tests else 'the test run'} and {checks}"


def _answer_rerun(red: Sequence[Cause], leading: Sequence[Cause], gap: str) -> str:
    answers = {cause.first.rerun_helps for cause in leading}
    if all(cause.text.course is Course.RED_AT_BASE for cause in red):
        return "Rebase: a rerun won't help."
    if answers == {False}:
        is_the_run = leading[0].blame is Blame.MINE and not any(
            cause.text.in_tests or cause.first.check for cause in leading
        )
        return f"A rerun won't fix {'it' if is_the_run or _size(leading) == 1 else 'them'}."
    if any(cause.first.rerun_helps is False for cause in red):
        return "A rerun won't turn the build green."
    if all(cause.first.rerun_helps for cause in red):
        return f"{gap}, so a rerun may not be enough." if gap else "A rerun will likely help."
    if leading[0].blame is Blame.OLDER:
        return ""
    if any(cause.text.was_rerun for cause in red):
        return "A rerun has already failed."
    return "A rerun is the quickest way to learn more."


def _without_failure(triage: Triage) -> str:
    totals = triage.totals
    if gap := _gap(triage):
        return f"{gap}, so this run may not be green."
    if totals.flaky:
        return f"No test failed, but {totals.flaky:,} passed only on a retry. No rerun is needed."
    return "No test failed." if totals.passed else "No test ran, so this run proves nothing."


def _gap(triage: Triage) -> str:
    """Says what keeps this run from showing all its failures, if anything does."""
    reasons = [each.reason for each in triage.degraded]
    if unread := reasons.count(UNREADABLE):
        return f"{count(unread, 'report')} could not be read"
    return next((words for reason, words in _GAPS.items() if reason in reasons), "")


def _red(group: Sequence[Cause]) -> list[Cause]:
    """Returns the causes that turned the build red.

    Known issues count only if nothing else does.
    """
    failed = [cause for cause in group if cause.blame is not Blame.RETRIED]
    return [cause for cause in failed if cause.blame is not Blame.QUARANTINED] or failed


def _size(group: Sequence[Cause]) -> int:
    return sum(len(cause.members) for cause in group)
