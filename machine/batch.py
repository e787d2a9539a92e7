"""Many runs under one budget."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..schemas.batch import BatchCause, BatchRun, BatchSummary, Estimate
from ..schemas.model import Usage
from ..schemas.state import Bundled, State
from ..schemas.triage import Reported, TriagedRun
from ..stages.report.entries import error_line
from ..stages.shared.checkout.change import ChangeSource
from ..stages.shared.checkout.files import Checkout
from ..stages.triage import model
from ..stages.triage.rules import judge
from . import steps
from .consultant import Consultant
from .job import Inputs, Job
from .rows import Ask
from .sharing import by_cause
from .table import TABLE
from .walk import Walk
from .walker import Walker

_BYTES_A_TOKEN = 3
_TYPICAL_OUTPUT = 700


def job(run: str, history: Path, checkout: Checkout) -> Job:
    diff = Path(run, "change.diff")
    inputs = Inputs(
        reports=(run,),
        history=history,
        source=ChangeSource(diff=diff if diff.is_file() else None),
        anonymous=True,
    )
    return Job(inputs, checkout)


def estimate(walks: Sequence[Walk], consultant: Consultant) -> Estimate:
    """The rules' verdict stands in for the model's, to guess which causes go on to a fix."""
    first_call = next(index for index, row in enumerate(TABLE) if isinstance(row, Ask))
    Walker(TABLE[:first_call]).run(walks)
    groups = by_cause(walk for walk in walks if walk.state == State.BUNDLED)
    calls = tokens = recorded = 0
    for group in groups:
        value: Bundled = group[0].value
        question = model.question(value.bundle)
        if consultant.dispatcher.is_recorded(consultant.model, question):
            recorded += 1
            continue
        guess, _ = steps.triaged(value, judge(value.bundle))
        stages = 3 if steps.deserves_root_cause(guess, group[0].context) else 1
        calls += stages
        tokens += stages * len(f"{question.system}{question.text}".encode()) // _BYTES_A_TOKEN
    return Estimate(len(groups), recorded, Usage(calls, tokens, calls * _TYPICAL_OUTPUT))


def summarise(results: Mapping[str, TriagedRun], folders: Mapping[str, str]) -> BatchSummary:
    members: defaultdict[str, list[tuple[str, Reported]]] = defaultdict(list)
    for name, result in results.items():
        for each in result.reported:
            members[each.entry.cluster].append((name, each))
    causes = [_cause(cluster, found) for cluster, found in members.items()]
    dropped = (each for result in results.values() for each in result.triage.degraded)
    return BatchSummary(
        runs=[
            BatchRun(name, folders[name], result.triage.totals) for name, result in results.items()
        ],
        causes=sorted(causes, key=lambda cause: (-len(cause.runs), -cause.failures)),
        unfinished=sum(
            each.failures
            for each in dropped
            if each.reason in (State.BUDGET_EXHAUSTED, State.API_ERROR)
        ),
        usage=sum((result.triage.usage for result in results.values()), Usage()),
    )


def _cause(cluster: str, found: list[tuple[str, Reported]]) -> BatchCause:
    first = min((each for _, each in found), key=lambda each: each.entry.verdict is None)
    broken = dict.fromkeys(name for name, each in found if each.entry.status == "failed")
    entry = first.entry
    return BatchCause(
        cluster,
        error_line(first),
        entry.title,
        list(broken),
        len(found),
        entry.verdict,
        entry.hint,
    )
