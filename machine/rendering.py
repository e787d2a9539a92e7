"""Renders a run once. An error here costs as little as it can, and is named."""

from dataclasses import dataclass

from ..schemas.fix_pack import FixPack
from ..schemas.triage import TriagedRun
from ..stages.report import document
from ..stages.report.agent_prompts import fix_pack
from ..stages.report.entries import Setting
from .job import Job


@dataclass(frozen=True)
class Rendered:
    run: TriagedRun
    report: str
    pack: FixPack | None
    troubles: tuple[str, ...]


def render(job: Job, run: TriagedRun, setting: Setting) -> Rendered:
    troubles: list[str] = []
    try:
        pack = fix_pack(run, setting, job.checkout, job.change if run.reported else None)
    except Exception as error:
        pack = None
        troubles.append(f"an error in whyred cost the fix-pack: {error!r}")
    try:
        report = document.render(run, setting, pack.fixes if pack else ())
    except Exception as error:
        report = document.render_plainly(run.triage)
        troubles.append(f"an error in whyred cost the full report: {error!r}")
    return Rendered(run, report, pack, tuple(troubles))
