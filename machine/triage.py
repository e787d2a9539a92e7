"""Takes jobs through the machine, together, so that they can share questions and a budget."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..history import recording, store
from ..history.known_issues.upkeep import notices
from ..history.lineage import Namesakes
from ..history.timeline import Timeline
from ..plumbing.sanitise import sanitise
from ..schemas.model import Usage
from ..schemas.state import Fixed, Normalised, State, Transition
from ..schemas.triage import Reported, Triage, TriagedRun
from ..stages.analyse import Past
from ..stages.bundle.bundler import Bundler
from ..stages.bundle.sources import Sources
from ..stages.normalise.failures import totals
from ..stages.patching.places import Places
from .context import Context
from .degradations import degradations
from .job import Job
from .model_client import ModelClient, NoModel
from .secrecy import without_late_secrets

if TYPE_CHECKING:
    from ..stages.probe.session import ProbeSession
    from .engine import Walk
    from .walker import Walker


def triage(
    jobs: Sequence[Job], model: ModelClient | NoModel, walker: "Walker | None" = None
) -> list[TriagedRun]:
    load, sources = cache(_load), cache(Sources)  # The jobs of a batch share them.
    contexts = [
        _context(job, *(_at_base(job) or load(job.inputs.history)), sources(job.checkout), model)
        for job in jobs
    ]
    walks = _walks(jobs, contexts, walker)
    return list(map(_result, jobs, contexts, walks))


def _walks(
    jobs: Sequence[Job], contexts: Sequence[Context], walker: "Walker | None"
) -> "list[list[Walk]]":
    """Walk each job's failures to their end. A green run does not even import the machine."""
    if not any(job.failures for job in jobs):
        return [[] for _ in jobs]
    from .engine import Walk
    from .walker import Walker

    walks = [
        [Walk(failure.id, context, Normalised(failure)) for failure in job.failures]
        for job, context in zip(jobs, contexts, strict=True)
    ]
    with ExitStack() as sessions:
        for session in filter(None, (context.session for context in contexts)):
            sessions.enter_context(session)
        (walker or Walker()).run([walk for each in walks for walk in each])
    return walks


def _load(file: Path) -> tuple[Namesakes, store.NoHistory | None]:
    try:
        return Namesakes(store.load(file)), None
    except store.NoHistory as error:
        return Namesakes(recording.empty()), error


def _at_base(job: Job) -> tuple[Namesakes, store.NoHistory | None] | None:
    """Read the base's version of the history, if the change supplies one of its own."""
    file = job.inputs.history
    if file not in job.edited:
        return None
    if (data := job.edited[file]) is None:
        return Namesakes(recording.empty()), store.Absent(f"no `{file}` is known at the base")
    try:
        return Namesakes(store.parse(data, f"`{file}` at the base")), None
    except store.NoHistory as error:
        return Namesakes(recording.empty()), error


def _context(
    job: Job,
    stored: Namesakes,
    no_history: store.NoHistory | None,
    sources: Sources,
    model: ModelClient | NoModel,
) -> Context:
    change, ci = job.change if job.failures else None, job.inputs.source.ci
    timeline = Timeline(stored.history.runs, job.checkout, change.base_commit if change else "")
    on_default_branch = bool(ci and ci.on_default_branch)
    past = Past(
        stored,
        timeline,
        job.key,
        job.run.of_tests,
        job.failures,
        on_default_branch=on_default_branch,
    )
    bundler = Bundler(sources, change, job.failures)
    probing, session = job.inputs.probing, _probe_session(job)
    places = Places(job.checkout, (*job.inputs.stored, *(probing.outputs if probing else ())))
    return Context(past, bundler, job.checkout, no_history, model, places, session, job.known)


def _probe_session(job: Job) -> "ProbeSession | None":
    if not (job.inputs.probing and job.failures):
        return None
    from ..stages.probe.session import ProbeSession

    return ProbeSession(
        job.inputs.probing,
        job.checkout,
        job.change_or_cause,
        job.run,
        job.failures,
        job.inputs.source.ci,
    )


def _result(job: Job, context: Context, walks: "list[Walk]") -> TriagedRun:
    reported = tuple(map(_with_states, walks))
    trace = tuple(step for walk in walks for step in _with_experiments(walk.trace, walk.value))
    summary = Triage(
        totals=totals(job.run),
        degraded=tuple(degradations(job, context.past, reported, trace)),
        usage=sum((walk.usage for walk in walks), Usage()),
        failures=tuple(each.entry for each in reported),
        notices=tuple(map(sanitise, notices(job.known, job.failures, context.past.rows_of))),
        tree=job.tree,
    )
    patch = context.session.fixes.patch if context.session else b""
    return without_late_secrets(TriagedRun(summary, reported, trace, patch))


def _with_states(walk: "Walk") -> Reported:
    reported: Reported = walk.value
    states = (State.NORMALISED, *(step.dest for step in walk.trace))
    return replace(reported, entry=replace(reported.entry, states=states))


def _with_experiments(trace: Sequence[Transition], reported: Reported) -> Iterator[Transition]:
    findings, progress = reported.bundle and reported.bundle.findings, reported.progress
    trials = iter(progress.trials if isinstance(progress, Fixed) else ())
    for step in trace:
        if step.dest is State.PROBED and findings:
            yield replace(step, experiments=findings.experiments)
        else:
            yield replace(step, experiments=next(trials, ())) if step.dest is State.TRIED else step
