"""Holds the steps that `run`, `batch` and `history add` each take with a job."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from ..checkout.files import Checkout
from ..checkout.git import Git
from ..history import recording
from ..machine.job import Job
from ..machine.rendering import Rendered, render
from ..schemas.ci import Ci
from ..schemas.triage import Reported, TriagedRun
from ..stages.report.context import ReportContext
from ..stages.report.markdown import bare
from ..stages.triage import calibration
from .models import ModelSettings
from .storing import update_history
from .terminal import WRONG_INPUT, warn


def announce(job: Job) -> int:
    """Names the files that gave no results, and returns the exit status that they call for."""
    for each in job.ignored:
        warn(f"skipped {each}")
    for each in job.unreadable:
        warn(each)
    return WRONG_INPUT if job.unreadable else 0


def context_of(checkout: Checkout, models: ModelSettings, ci: Ci | None = None) -> ReportContext:
    context = ReportContext(
        checkout,
        model=None if models.no_model else models.name,
        calibration=models.measured,
    )
    if ci is None:
        return context
    # Line numbers are those of what was tested, which may be a merge.
    commit = (isinstance(checkout.git, Git) and checkout.git.resolve("HEAD")) or ci.key.commit
    source_url = quote(f"{ci.blob_url}/{commit}", safe=":/") if ci.blob_url and commit else ""
    return replace(context, branch=bare(ci.default_branch), source_url=source_url)


def rendered(job: Job, run: TriagedRun, context: ReportContext) -> Rendered:
    if measured := context.calibration:
        tests = (each.test for each in job.failures)
        context = replace(context, is_measured_here=calibration.covers(measured, tests))
    found = render(job, run, context)
    for trouble in found.troubles:
        warn(trouble)
    return found


def record(job: Job, reported: Sequence[Reported] = ()) -> bool:
    """Adds the job's tests to the history, which has no place for the findings of checks."""
    run, failures = job.run.of_tests, [each for each in job.failures if not each.test.check]
    findings = {e.failure.id: e.bundle.findings for e in reported if e.bundle and e.bundle.findings}
    return update_history(
        job.inputs.history, lambda own: recording.record(own, job.key, run, failures, findings)
    )
