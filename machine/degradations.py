"""Words what a run had to do without."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..schemas.state import DEGRADED, State, Transition
from ..schemas.triage import UNREADABLE, Degradation
from ..stages.shared.text import count
from ..stages.shared.text.sanitise import sanitise
from .job import Job

_DETAILS = {
    State.MISSING_HISTORY: "No history, so confidence is lower: {reason}.",
    State.NO_KEY: "{reason}: verdicts come from rules.",
    State.API_ERROR: "The model gave no answer for {failures}: `{reason}`.",
    State.BUDGET_EXHAUSTED: "The budget ran out and dropped {failures}: {reason}.",
    State.INTERNAL_ERROR: "An error in whyred cut short the triage of {failures}: `{reason}`.",
}


def degradations(job: Job, trace: Sequence[Transition]) -> Iterator[Degradation]:
    for each in job.unreadable:
        yield Degradation(UNREADABLE, 0, f"A report could not be read: `{each}`.")
    entered = [step for step in trace if step.dest in DEGRADED]
    reasons = {step.dest: step.reason for step in reversed(entered)}
    for state, number in Counter(step.dest for step in entered).items():
        detail = _DETAILS[state].format(reason=reasons[state], failures=count(number, "failure"))
        yield Degradation(state.value, number, sanitise(detail))
    if job.failures and job.change is None:
        detail = f"No diff, so the change is not among the evidence: {job.change_or_cause}."
        yield Degradation("no_diff", len(job.failures), sanitise(detail))
