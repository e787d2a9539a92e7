"""Triages many runs under one budget."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..checkout.files import Checkout
from ..schemas.batch import BatchCause, BatchRun, BatchSummary
from ..schemas.model import Usage
from ..schemas.run import Status
from ..schemas.state import Bundled, RootCaused, State, Triaged
from ..schemas.triage import Reported, TriagedRun
from ..stages import fix, root_cause
from ..stages.normalise.change import ChangeSource
from ..stages.report.grouping import FailureGroup, group_by_cause
from ..stages.report.wording import error_line
from ..stages.triage import model
from .job import Inputs, Job
from .model_client import ModelClient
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


@dataclass(frozen=True)
class Estimate:
    """An estimate counts the calls of a batch that are still to be paid for."""

    questions: int  # one for each cause that needs a model's verdict
    verdicts: int
    root_causes: int
    fixes: int
    usage: Usage

    @property
    def recorded(self) -> int:
        return self.questions - self.verdicts


def estimate(jobs: Sequence[Job], client: ModelClient) -> Estimate:
    """Replay the batch with a client that sends nothing, and count where the answers end.

    Where a verdict is not recorded, the rules' stands in, to guess whether it goes on to a fix.
    """
    reported = [each for run in triage(jobs, client) for each in run.reported]
    asked = _leads(each for each in reported if not each.entry.known)
    unanswered = _leads(each for each in reported if State.API_ERROR in each.entry.states)
    verdicts = root_causes = fixes = tokens = 0
    for value in unanswered:
        if isinstance(value, RootCaused):
            question, calls = fix.question(value, value.root_cause), (0, 0, 1)
        elif isinstance(value, Triaged):
            question, calls = root_cause.question(value, value.verdict), (0, 1, 1)
        else:
            goes_on = int(client.looks_into(value.hint))
            question, calls = model.question(value), (1, goes_on, goes_on)
        verdicts, root_causes, fixes = verdicts + calls[0], root_causes + calls[1], fixes + calls[2]
        tokens += sum(calls) * len(f"{question.system}{question.text}".encode()) // _BYTES_A_TOKEN
    total = verdicts + root_causes + fixes
    usage = Usage(total, tokens, total * _TYPICAL_OUTPUT)
    return Estimate(len(asked), verdicts, root_causes, fixes, usage)


def _leads(reported: Iterable[Reported]) -> list[Bundled]:
    """Pick one failure from each group that shares its questions."""
    progress = (each.progress for each in reported if isinstance(each.progress, Bundled))
    return [group[0] for group in alike(progress, lambda value: value)]


def summarise(results: Mapping[str, TriagedRun], folders: Mapping[str, str]) -> BatchSummary:
    run_of = {id(each): name for name, result in results.items() for each in result.reported}
    groups = group_by_cause(each for result in results.values() for each in result.reported)
    found = [_cause(group, list(results), run_of) for group in groups]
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


def _cause(group: FailureGroup, runs: list[str], run_of: Mapping[int, str]) -> BatchCause:
    red = {run_of[id(each)] for each in group.members if each.entry.status is Status.FAILED}
    entry, broken = group.first.entry, [run for run in runs if run in red]
    error, size = error_line(group.first), len(group.members)
    return BatchCause(entry.cluster, error, entry.title, broken, size, entry.verdict, entry.hint)
