"""`whyred run`."""

from dataclasses import dataclass, replace
from pathlib import Path

from msgspec.structs import asdict

from ..machine import outputs
from ..machine.job import Inputs, Job
from ..machine.triage import triage
from ..stages.publish.forge import Forge
from ..stages.report import gate
from ..stages.report.annotations import annotations
from ..stages.report.headline import rerun_helps
from ..stages.shared.text import count
from . import forge, summary
from .jobs import announce, record, rendered, setting_of
from .models import ModelSettings, consulting
from .terminal import warn


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """What becomes of a run's result."""

    out: Path
    forge: Forge
    name: str = ""
    write_history: bool = False
    comment: bool = False
    fail_on: tuple[str, ...] = ()


def run(inputs: Inputs, models: ModelSettings, delivery: Delivery) -> int:
    job = Job(inputs)
    status = announce(job)
    with consulting(models) as consultant:
        (result,) = triage([job], consultant)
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
    forge.annotate(delivery.forge, annotations(documents.causes()))
    answers = {
        "new": len(gate.caught(result.triage.failures, ["new"])),
        "causes": len(documents.causes()),
        "rerun-helps": rerun_helps(documents.causes()),
        "history-written": recorded,
    }
    forge.hand_over(delivery.forge, report, asdict(result.triage.totals) | answers)
    if delivery.comment:
        forge.comment(delivery.forge, report, delivery.name, red=bool(result.triage.totals.failed))
    if caught := gate.caught(result.triage.failures, delivery.fail_on):
        warn(f"`--fail-on {','.join(delivery.fail_on)}` caught {count(len(caught), 'failure')}.")
    return status or int(bool(caught))
