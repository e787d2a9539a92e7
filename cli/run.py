"""`whyred run`."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from ..machine import outputs
from ..machine.job import Inputs, Job
from ..machine.runner import Runner
from ..schemas.ci import Ci
from ..stages.analyse.store import NoHistory
from ..stages.checkout.files import Checkout
from ..stages.checkout.git import Git
from ..stages.report import gate
from ..stages.report.entries import Setting
from ..stages.text import count
from . import github, summary
from .models import ModelSettings, consulting
from .terminal import WRONG_INPUT, warn


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """What becomes of a run's result."""

    out: Path
    name: str = ""
    write_history: bool = False
    comment: bool = False
    fail_on: tuple[str, ...] = ()
    to_github: bool = False


def run(inputs: Inputs, models: ModelSettings, delivery: Delivery) -> int:
    job = Job(inputs)
    status = announce(job)
    with consulting(models) as consultant:
        walks = job.walks(consultant)
        Runner().run(walks)
    result = job.result(walks)

    setting = replace(setting_of(job.checkout, models, inputs.source.ci), name=delivery.name)
    rendered = outputs.render(job, result, setting)
    report = rendered.report
    written = None
    try:
        outputs.write(delivery.out, rendered)
        written = delivery.out
    except OSError as error:
        warn(f"the outputs could not be written to {delivery.out} ({error.strerror})")
    recorded = delivery.write_history and bool(job.run.reports) and record(job)
    summary.show(result, setting, written)
    if delivery.to_github:
        github.show(result, report, history_written=recorded)
    if delivery.comment:
        github.comment(inputs.source.ci, result, report, delivery.name)
    if caught := gate.caught(result.triage.failures, delivery.fail_on):
        warn(f"`--fail-on {','.join(delivery.fail_on)}` caught {count(len(caught), 'failure')}.")
    return status or int(bool(caught))


def announce(job: Job) -> int:
    """Name the files that gave no results. Returns the exit status that they call for."""
    for each in job.ignored:
        warn(f"skipped {each}")
    for each in job.unreadable:
        warn(each)
    return WRONG_INPUT if job.unreadable else 0


def setting_of(checkout: Checkout, models: ModelSettings, ci: Ci | None = None) -> Setting:
    setting = Setting(
        subfolder=checkout.subfolder,
        directory=_way_to(checkout.folder),
        gradle="gradlew" in checkout.files,
        model=None if models.no_model else models.name,
        calibration=models.measured(),
    )
    if ci is None:
        return setting
    # Line numbers are those of what was tested, which may be a merge.
    commit = (isinstance(checkout.git, Git) and checkout.git.resolve("HEAD")) or ci.key.commit
    source_url = quote(f"{ci.blob_url}/{commit}", safe=":/") if ci.blob_url and commit else ""
    return replace(
        setting, branch=re.sub(r"[^\w./-]", "-", ci.default_branch), source_url=source_url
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
