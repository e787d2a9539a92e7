"""`whyred run`."""

from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec.structs import asdict

from ..machine import outputs
from ..machine.job import Inputs, Job
from ..machine.triage import triage
from ..schemas.triage import TriagedRun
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
    outputs.clear(delivery.out)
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
    answers = {"new": len(gate.caught(result.reported, ["new"])), "history-written": recorded}
    answers |= {"rerun-helps": False}
    with _sparing_the_rest("the summary"):
        found = documents.causes()
        answers |= {"causes": len(found), "rerun-helps": rerun_helps(result.triage, found)}
        summary.show(result.triage, found, setting, written)
        forge.annotate(delivery.forge, annotations(found))
    forge.hand_over(delivery.forge, report, asdict(result.triage.totals) | answers)
    if delivery.comment:
        with _sparing_the_rest("the comment"):
            forge.comment(
                delivery.forge, report, delivery.name, red=bool(result.triage.totals.failed)
            )
    return status or _gate(result, delivery.fail_on)


def _gate(result: TriagedRun, kinds: tuple[str, ...]) -> int:
    flag = f"`--fail-on {','.join(kinds)}`"
    if caught := gate.caught(result.reported, kinds):
        warn(f"{flag} caught {count(len(caught), 'failure')}.")
    elif doubt := gate.undecided(result, kinds):
        warn(f"{flag} could not be decided, so it fails: {doubt}.")
    else:
        return 0
    return 1


@contextmanager
def _sparing_the_rest(part: str) -> Generator[None]:
    try:
        yield
    except Exception as error:
        warn(f"an error in whyred cost {part}: {error!r}")
