"""The first two lines: is this mine, and will a rerun help? They hold none of the tests' text."""

from collections import defaultdict
from collections.abc import Sequence

from ...schemas.advice import Basis
from ...schemas.analysis import Course
from ...schemas.run import UNEXPLAINED_ID
from ...schemas.triage import MISSING_TESTS, UNEXPLAINED_STATUS, UNREADABLE, UNRUN_STEPS, Triage
from ..shared.text import count
from .causes import Standing
from .topics import Topic, topics

_GAPS = {
    MISSING_TESTS: "Tests are missing",
    UNRUN_STEPS: "A part of the command never ran",
    UNEXPLAINED_STATUS: "The command may have failed for another reason too",
}


def rerun_helps(triage: Triage) -> bool:
    """Whether a rerun is likely to turn the build green."""
    red = _red(topics(triage))
    return bool(red) and all(topic.first.rerun_helps for topic in red) and not _gap(triage)


def headline(triage: Triage, branch: str) -> str:
    red = _red(topics(triage))
    if not red:
        return _without_failure(triage)
    leading = [topic for topic in red if topic.standing is red[0].standing]
    if red[0].standing is Standing.UNKNOWN and any(
        topic.first.id == UNEXPLAINED_ID for topic in leading
    ):
        return "The test run broke off or failed, and no report shows why. Its log will."
    if red[0].standing > Standing.UNKNOWN and (gap := _gap(triage)):
        return f"{gap}, so this run may hide failures of yours."
    if red[0].standing is Standing.QUARANTINED:
        return f"{aside(red, branch, 'failure')}, and nothing else failed."
    return f"{_whose(leading, branch)}. {_rerun(red, leading, _gap(triage))}".strip()


def tally(triage: Triage, branch: str) -> str:
    """What the headline left out."""
    groups: defaultdict[Standing, list[Topic]] = defaultdict(list)
    for topic in topics(triage):
        groups[topic.standing].append(topic)
    told = next((each for each in groups if each is not Standing.RETRIED), Standing.RETRIED)
    if told > Standing.UNKNOWN and _gap(triage):
        told = None
    parts = [aside(group, branch) for standing, group in groups.items() if standing is not told]
    parts.append(f"{triage.totals.passed:,} passed")
    if triage.totals.skipped:
        parts.append(f"{triage.totals.skipped:,} skipped")
    return " · ".join(parts)


def aside(group: Sequence[Topic], branch: str, noun: str = "") -> str:
    """How many failures have one standing, which is not `MINE`."""
    size = _size(group)
    number, one = count(size, noun) if noun else f"{size:,}", size == 1
    if group[0].standing is Standing.UNKNOWN:
        return f"{number} not known"
    if group[0].standing is Standing.RETRIED:
        return f"{number} passed on a retry"
    if group[0].standing is Standing.QUARANTINED:
        return f"{number} {'is a known issue' if one else 'are known issues'}"
    commits = {topic.account.commit[:7] for topic in group}
    commit = commits.pop() if len(commits) == 1 and min(commits).isalnum() else ""
    match list({topic.account.course for topic in group}):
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
        case [Course.NONE] if all(topic.basis is Basis.INFERRED for topic in group):
            return f"{number} {'comes' if one else 'come'} from a service or the machine"
        case _:
            return f"{number} {'occurs' if one else 'occur'} without this change too"


def _whose(leading: Sequence[Topic], branch: str) -> str:
    is_likely = any(topic.basis is Basis.INFERRED for topic in leading)
    match leading[0].standing:
        case Standing.MINE:
            in_tests = all(topic.account.in_tests for topic in leading)
            what = count(_size(leading), "test") if in_tests else "the test run"
            causes = f", from {len(leading):,} causes" * (len(leading) > 1)
            sure = [topic for topic in leading if topic.basis is not Basis.INFERRED]
            if is_likely and sure and in_tests:
                more = _size(leading) - _size(sure)
                return f"This change breaks {count(_size(sure), 'test')}, and likely {more:,} more"
            if all(topic.first.rerun_helps for topic in leading):
                return f"This change {'likely ' * is_likely}makes {what} fail at times"
            return f"This change {'likely ' * is_likely}breaks {what}{causes}"
        case Standing.UNKNOWN:
            return f"{count(_size(leading), 'failure')}, of a cause that is not known"
        case _:
            return (
                f"{'Likely not' if is_likely else 'Not'} yours: {aside(leading, branch, 'failure')}"
            )


def _rerun(red: Sequence[Topic], leading: Sequence[Topic], gap: str) -> str:
    answers = {topic.first.rerun_helps for topic in leading}
    if all(topic.account.course is Course.RED_AT_BASE for topic in red):
        return "Rebase: a rerun won't help."
    if answers == {False}:
        return f"A rerun won't fix {'it' if _size(leading) == 1 else 'them'}."
    if any(topic.first.rerun_helps is False for topic in red):
        return "A rerun won't turn the build green."
    if all(topic.first.rerun_helps for topic in red):
        return f"{gap}, so a rerun may not be enough." if gap else "A rerun will likely help."
    if leading[0].standing is Standing.OLDER:
        return ""
    if any(topic.account.was_rerun for topic in red):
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
    """What keeps this run from showing all its failures."""
    reasons = [each.reason for each in triage.degraded]
    if unread := reasons.count(UNREADABLE):
        return f"{count(unread, 'report')} could not be read"
    return next((words for reason, words in _GAPS.items() if reason in reasons), "")


def _red(group: Sequence[Topic]) -> list[Topic]:
    """What turned the build red. Known issues pass the gate, so they count only where alone."""
    failed = [topic for topic in group if topic.standing is not Standing.RETRIED]
    return [topic for topic in failed if topic.standing is not Standing.QUARANTINED] or failed


def _size(group: Sequence[Topic]) -> int:
    return sum(len(topic.members) for topic in group)
