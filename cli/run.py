"""`whyred run`."""

from pathlib import Path

from ..machine import outputs
from ..machine.job import Inputs, Job
from ..machine.runner import Runner
from ..schemas.triage import Usage
from ..stages.analyse.store import NoHistory
from ..stages.report.entries import Setting
from . import summary
from .terminal import warn

UNREADABLE_REPORT = 2


def run(
    inputs: Inputs, out: Path, *, name: str = "", offline: bool = False, write_history: bool = False
) -> int:
    job = Job(inputs)
    for each in job.ignored:
        warn(f"skipped {each}")
    for each in job.unreadable:
        warn(each)

    walks = job.walks("Offline" if offline else "No API key")
    Runner().run(walks)
    result = job.result(walks, Usage())

    checkout = job.checkout
    setting = Setting(subfolder=checkout.subfolder, gradle="gradlew" in checkout.files, name=name)
    written = None
    try:
        outputs.write(out, result, outputs.markdown(result, setting))
        written = out
    except OSError as error:
        warn(f"the outputs could not be written to {out} ({error.strerror})")
    if write_history and job.run.reports:
        record(job)
    summary.show(result, setting, written)
    return UNREADABLE_REPORT if job.unreadable else 0


def record(job: Job) -> bool:
    try:
        if aside := job.record():
            warn(f"the history was corrupt, and is set aside as {aside}")
    except (NoHistory, OSError) as error:
        warn(f"the history was not written: {error}")
        return False
    return True
