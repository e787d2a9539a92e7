"""`whyred run`."""

from dataclasses import replace
from pathlib import Path

from ..machine import outputs
from ..machine.job import Inputs, Job
from ..machine.runner import Runner
from ..stages.analyse.store import NoHistory
from ..stages.checkout.files import Checkout
from ..stages.report.entries import Setting
from . import summary
from .models import ModelSettings, consulting
from .terminal import WRONG_INPUT, warn


def run(
    inputs: Inputs, out: Path, models: ModelSettings, *, name: str = "", write_history: bool = False
) -> int:
    job = Job(inputs)
    status = announce(job)
    with consulting(models) as consultant:
        walks = job.walks(consultant)
        Runner().run(walks)
    result = job.result(walks)

    setting = replace(setting_of(job.checkout, models), name=name)
    written = None
    try:
        outputs.write(out, result, outputs.markdown(result, setting))
        written = out
    except OSError as error:
        warn(f"the outputs could not be written to {out} ({error.strerror})")
    if write_history and job.run.reports:
        record(job)
    summary.show(result, setting, written)
    return status


def announce(job: Job) -> int:
    """Name the files that gave no results. Returns the exit status that they call for."""
    for each in job.ignored:
        warn(f"skipped {each}")
    for each in job.unreadable:
        warn(each)
    return WRONG_INPUT if job.unreadable else 0


def setting_of(checkout: Checkout, models: ModelSettings) -> Setting:
    return Setting(
        subfolder=checkout.subfolder,
        directory=_way_to(checkout.folder),
        gradle="gradlew" in checkout.files,
        model=None if models.no_model else models.name,
        calibration=models.measured(),
    )


def record(job: Job) -> bool:
    try:
        if aside := job.record():
            warn(f"the history was corrupt, and is set aside as {aside}")
    except (NoHistory, OSError) as error:
        warn(f"the history was not written: {error}")
        return False
    return True


def _way_to(folder: Path) -> str:
    """From here down to a package's folder. A checkout elsewhere is the reader's to find."""
    here = Path.cwd()
    return "/".join(folder.relative_to(here).parts) if folder.is_relative_to(here) else ""
