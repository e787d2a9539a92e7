"""Takes jobs through the machine, together, so that they can share questions and a budget."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..schemas.model import Usage
from ..schemas.state import Normalised, State
from ..schemas.triage import Reported, Triage, TriagedRun
from ..stages.analyse import store
from ..stages.analyse.past import Past
from ..stages.bundle.bundler import Bundler
from ..stages.normalise.failures import totals
from .consultant import Consultant, NoModel
from .context import Context
from .degradations import degradations
from .job import Job
from .walker import Walk, Walker


def triage(
    jobs: Sequence[Job], model: Consultant | NoModel, walker: Walker | None = None
) -> list[TriagedRun]:
    walks = [_walks(job, model) if job.failures else [] for job in jobs]
    (walker or Walker()).run([walk for each in walks for walk in each])
    return list(map(_result, jobs, walks))


def _walks(job: Job, model: Consultant | NoModel) -> list[Walk]:
    try:
        stored, no_history = store.load(job.inputs.history), None
    except store.NoHistory as error:
        stored, no_history = None, error
    past = Past(stored, job.key, job.run, job.failures)
    context = Context(past, Bundler(job.checkout, job.change), job.checkout, no_history, model)
    return [Walk(failure.id, context, Normalised(failure)) for failure in job.failures]


def _result(job: Job, walks: list[Walk]) -> TriagedRun:
    reported = tuple(map(_with_states, walks))
    trace = tuple(step for walk in walks for step in walk.trace)
    summary = Triage(
        totals=totals(job.run),
        degraded=tuple(degradations(job, trace)),
        usage=sum((walk.usage for walk in walks), Usage()),
        failures=tuple(each.entry for each in reported),
    )
    return TriagedRun(summary, reported, trace)


def _with_states(walk: Walk) -> Reported:
    reported: Reported = walk.value
    states = (State.NORMALISED, *(step.dest for step in walk.trace))
    return Reported(replace(reported.entry, states=states), reported.won)
