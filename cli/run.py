"""`whyred run`."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..machine import outputs
from ..machine.job import Inputs, Job
from ..machine.walker import Walker
from ..stages.report import gate
from ..stages.shared.text import count
from . import github, summary
from .jobs import announce, record, rendered, setting_of
from .models import ModelSettings, consulting
from .terminal import warn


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
        Walker().run(walks)
    result = job.result(walks)

    setting = replace(setting_of(job.checkout, models, inputs.source.ci), name=delivery.name)
    documents = rendered(job, result, setting)
    report = documents.report
    written = None
    try:
        outputs.write(delivery.out, documents)
        written = delivery.out
    except OSError as error:
        warn(f"the outputs could not be written to {delivery.out} ({error.strerror})")
    recorded = delivery.write_history and bool(job.run.reports) and record(job)
    summary.show(result.triage, documents.causes(), setting, written)
    if delivery.to_github:
        github.show(result.triage, documents.causes(), report, history_written=recorded)
    if delivery.comment:
        github.comment(inputs.source.ci, result.triage, report, delivery.name)
    if caught := gate.caught(result.triage.failures, delivery.fail_on):
        warn(f"`--fail-on {','.join(delivery.fail_on)}` caught {count(len(caught), 'failure')}.")
    return status or int(bool(caught))
