"""Writes the sentences that the page and the short form share. None holds text from a test."""

from ....plumbing.text import count
from ....schemas.health import Break, FlakeEvidence, Health, ListedTest, Run
from ....schemas.history import Outcome

EVIDENCE = {
    FlakeEvidence.PASSED_AT_SAME_COMMIT: "Observed: it both failed and passed at one commit.",
    FlakeEvidence.PASSED_ON_RETRY: "Observed: it passed on a retry.",
    FlakeEvidence.CAME_AND_WENT: "Inferred: its failures came and went more than once.",
}


def headline(health: Health) -> str:
    if not health.runs:
        return "No run is recorded."
    last, broken = health.runs[-1], health.broken.total
    if broken:
        return (
            f"{count(broken, 'test')} {'is' if broken == 1 else 'are'} broken on {health.branch}."
        )
    if last.outcome is Outcome.FAILED:
        return f"The last run on {health.branch} is red, from {count(last.flakes, 'flaky test')}."
    if last.outcome is Outcome.ABSENT:
        return f"No test ran in the last run on {health.branch}."
    if all(run.outcome in (Outcome.PASSED, Outcome.ABSENT) for run in health.runs):
        return "No test has failed."
    subject = "No test that still runs" if health.stopped.total else "Nothing"
    return f"{subject} is broken on {health.branch}."


def extent(health: Health) -> str:
    return f"{count(len(health.runs), 'run')}, {count(health.tests, 'test')}"


def green_share(health: Health) -> str:
    """Rounds the share of green runs down, so that only a history with no red run has 100%."""
    return f"{100 * health.green_runs // max(1, len(health.runs))}%"


def tally(health: Health) -> str:
    lists = {"flaky": health.flaky, "recovered": health.recovered, "no longer run": health.stopped}
    parts = [f"{green_share(health)} of runs green"] if health.runs else []
    parts += [f"{each.total:,} {words}" for words, each in lists.items() if each.total]
    return " · ".join(parts)


def label(run: Run) -> str:
    return run.commit[:7] or f"run {run.number}"


def or_earlier(found: Break) -> str:
    """Adds that a break may have begun earlier, if the history has no pass before it."""
    return "" if found.passed else " or earlier"


def past(test: ListedTest) -> str:
    """Describes the last trouble of a test that has recovered, or that no longer runs."""
    return f"broken for {count(test.last_break.runs, 'run')}" if test.last_break else "flaky"
