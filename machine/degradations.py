"""Describes what a run had to do without."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..ecosystems.command.gaps import gaps
from ..plumbing.sanitise import sanitise
from ..plumbing.text import count
from ..plumbing.words import tokens
from ..schemas.change import Role, text_of
from ..schemas.known import KNOWN_FILE
from ..schemas.run import Status, TestResult
from ..schemas.state import DEGRADED, State, Transition
from ..schemas.triage import MISSING_TESTS, UNEXPLAINED_STATUS, UNREADABLE, Degradation, Reported
from ..stages.analyse import Past
from ..stages.report.gate import is_undescribed
from .job import Job

_SHARE_MISSING = 0.2
_FEWEST_MISSING = 3
_NAMED_FILES = 3
_DETAILS = {
    State.MISSING_HISTORY: "No history, so confidence is lower: {reason}.",
    State.PROBE_FAILED: "No experiments for {failures}: {reason}.",
    State.NO_KEY: "{reason}: verdicts come from rules.",
    State.API_ERROR: "The model gave no answer for {failures}: `{reason}`.",
    State.BUDGET_EXHAUSTED: "The budget ran out before a model saw {failures}: {reason}.",
    State.INTERNAL_ERROR: "An error in whyred cut short the triage of {failures}: `{reason}`.",
}


def degradations(
    job: Job, past: Past, reported: Sequence[Reported], trace: Sequence[Transition]
) -> Iterator[Degradation]:
    for each in job.unreadable:
        yield Degradation(UNREADABLE, 0, f"A report could not be read: `{each}`.")
    yield from _missing_tests(job, past)
    yield from _hidden_by_old_errors(job, reported)
    for gap in gaps(job.run, job.inputs.exit_code, job.inputs.invocation, job.checkout):
        yield Degradation(gap.reason, 0, sanitise(gap.detail))
    if job.edited:
        detail = (
            f"{_listed(map(str, job.edited))} may come from this change, so only what the base"
            " commit has there counts."
        )
        yield Degradation("edited_by_change", 0, sanitise(detail))
    if job.known.trouble:
        detail = f"`{KNOWN_FILE}` excuses nothing: {job.known.trouble}."
        yield Degradation("unreadable_known_issues", len(job.failures), sanitise(detail))
    entered = [step for step in trace if step.dest in DEGRADED]
    reasons = {step.dest: step.reason for step in reversed(entered)}
    for state, number in Counter(step.dest for step in entered).items():
        detail = _DETAILS[state].format(reason=reasons[state], failures=count(number, "failure"))
        yield Degradation(state.value, number, sanitise(detail))
    if job.failures and job.change is None:
        detail = f"No diff, so the change is not among the evidence: {job.change_or_cause}."
        yield Degradation("no_diff", len(job.failures), sanitise(detail))
    if job.failures and job.change and job.change.gaps:
        yield Degradation("partial_diff", len(job.failures), sanitise(" ".join(job.change.gaps)))
    yield from _unknown_reach(reported)


def _missing_tests(job: Job, past: Past) -> Iterator[Degradation]:
    """Report the default branch's tests that this run lacks, unless the change deletes them."""
    if unrun := sum(report.unrun for report in job.run.reports):
        yield Degradation(
            MISSING_TESTS, 0, f"The runner stopped early, before {count(unrun, 'test')}."
        )
        return
    if hidden := sum(each.test.hides for each in job.failures):
        detail = f"A crash ended its process before up to {count(hidden, 'other test')}."
        yield Degradation(MISSING_TESTS, 0, detail)
        return
    reports = job.run.of_tests.reports
    if job.failures and not reports:  # Only checks ran. The command's steps tell what is missing.
        return
    if (ci := job.inputs.source.ci) and ci.is_shard and not job.failures:
        return  # It ran to its end, and the other tests are other jobs'.
    absent, had = past.absent(
        is_red=any(each.test.status is Status.FAILED for each in job.failures)
    )
    ends_red = any(t.status is Status.FAILED for each in reports for t in each.tests[-1:])
    fewest = 1 if ends_red else max(had * _SHARE_MISSING, _FEWEST_MISSING)
    if len(absent) >= fewest and job.change:
        hunks = [hunk for hunk in job.change.hunks if hunk.role is Role.TEST]
        removed = tokens("\n".join(text_of(hunk.removed) for hunk in hunks))
        names = (re.split("::| › ", test.partition("[")[0])[-1] for test in absent)
        absent = [name for name in names if not tokens(name) <= removed]
    if len(absent) >= fewest:
        detail = (
            f"This run lacks {len(absent):,} of the {had:,} tests that last ran on the default"
            " branch: it stopped early, a shard's report is missing, or it needs its own `--name`."
        )
        yield Degradation(MISSING_TESTS, 0, detail)


def _hidden_by_old_errors(job: Job, reported: Sequence[Reported]) -> Iterator[Degradation]:
    """An old error of a whole file or command looks the same, whatever broke behind it since."""
    old = [
        each.failure.test
        for each in reported
        if each.entry.status is Status.FAILED and not (each.failure.test.names or each.entry.check)
        if each.entry.known or each.entry.mine is False or each.advice.is_excused
    ]
    if not old:
        return
    if any(map(is_undescribed, old)):
        detail = "The command failed outside its tests, and only its first error was compared."
        yield Degradation(UNEXPLAINED_STATUS, 0, detail)
    tests = [test for report in job.run.reports for test in report.tests]
    if files := [each.file or each.id for each in old if _hides_tests(each, tests)]:
        detail = f"An error in {_listed(files)} kept tests from running."
        yield Degradation(MISSING_TESTS, 0, sanitise(detail))


def _hides_tests(error: TestResult, tests: Sequence[TestResult]) -> bool:
    """Tell whether an error outside any test came before some tests, and not after them all."""
    if any(each.is_unbuilt and each.id == error.id for each in tests):
        return True
    own = {each.status for each in tests if each.names and each.file == error.file}
    return bool(error.file) and (not own or Status.SKIPPED in own)


def _listed(files: Iterable[str]) -> str:
    names = list(dict.fromkeys(files))
    named = ", ".join(f"`{name}`" for name in names[:_NAMED_FILES])
    more = len(names) - _NAMED_FILES
    return f"{named} and {more:,} more" if more > 0 else named


def _unknown_reach(reported: Sequence[Reported]) -> Iterator[Degradation]:
    """Name the files that could not be followed, for failures whose owner is not known."""
    found = [e.bundle.unfollowed for e in reported if e.bundle and e.entry.mine is None]
    if files := [file for each in found for file in each]:
        detail = f"whyred can't tell whether the tests depend on {_listed(files)}."
        yield Degradation("unknown_reach", sum(map(bool, found)), sanitise(detail))
