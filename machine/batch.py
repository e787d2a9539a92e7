"""Many runs under one budget."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..schemas.batch import BatchCause, BatchRun, BatchSummary, Estimate
from ..schemas.model import Usage
from ..schemas.run import Status
from ..schemas.state import Bundled, State
from ..schemas.triage import TriagedRun
from ..stages.report.causes import Cause, causes
from ..stages.report.wording import error_line
from ..stages.shared.checkout.change import ChangeSource
from ..stages.shared.checkout.files import Checkout
from ..stages.triage import model
from .consultant import Consultant, NoModel
from .job import Inputs, Job
from .sharing import alike
from .triage import triage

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


def estimate(jobs: Sequence[Job], consultant: Consultant) -> Estimate:
    """The cost of a batch. The rules' verdicts stand in, to guess which go on to a fix."""
    won = (each.won for run in triage(jobs, NoModel()) for each in run.reported)
    groups = alike((each for each in won if isinstance(each, Bundled)), lambda value: value)
    calls = tokens = recorded = 0
    for value, *_ in groups:
        question = model.question(value)
        if consultant.dispatcher.is_recorded(consultant.model, question):
            recorded += 1
            continue
        stages = 3 if consultant.looks_into(value.hint) else 1
        calls += stages
        tokens += stages * len(f"{question.system}{question.text}".encode()) // _BYTES_A_TOKEN
    return Estimate(len(groups), recorded, Usage(calls, tokens, calls * _TYPICAL_OUTPUT))


def summarise(results: Mapping[str, TriagedRun], folders: Mapping[str, str]) -> BatchSummary:
    run_of = {id(each): name for name, result in results.items() for each in result.reported}
    every = causes(each for result in results.values() for each in result.reported)
    found = [_cause(cause, list(results), run_of) for cause in every]
    dropped = (each for result in results.values() for each in result.triage.degraded)
    return BatchSummary(
        runs=[
            BatchRun(name, folders[name], result.triage.totals) for name, result in results.items()
        ],
        causes=sorted(found, key=lambda cause: (-len(cause.runs), -cause.failures)),
        unfinished=sum(
            each.failures
            for each in dropped
            if each.reason in (State.BUDGET_EXHAUSTED, State.API_ERROR)
        ),
        usage=sum((result.triage.usage for result in results.values()), Usage()),
    )


def _cause(cause: Cause, runs: list[str], run_of: Mapping[int, str]) -> BatchCause:
    red = {run_of[id(each)] for each in cause.members if each.entry.status is Status.FAILED}
    entry, broken = cause.first.entry, [run for run in runs if run in red]
    error, size = error_line(cause.first), len(cause.members)
    return BatchCause(entry.cluster, error, entry.title, broken, size, entry.verdict, entry.hint)
