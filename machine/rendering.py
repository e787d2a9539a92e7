"""Renders a run once. An error here costs as little as it can, and is named."""

from dataclasses import dataclass
from functools import cache, partial

from msgspec.structs import replace

from ..schemas.fix_pack import FixPack
from ..schemas.triage import TriagedRun
from ..stages.report import document
from ..stages.report.agent_prompts import fix_pack
from ..stages.report.context import ReportContext
from ..stages.report.grouping import group_by_cause
from ..stages.report.narrative import narrative
from .job import Job


@dataclass(frozen=True)
class Rendered:
    run: TriagedRun
    report: str
    pack: FixPack | None
    troubles: tuple[str, ...]


def render(job: Job, run: TriagedRun, context: ReportContext) -> Rendered:
    groups = cache(partial(group_by_cause, run.reported))  # This too can fail, so it is guarded.
    triage = run.triage
    troubles: list[str] = []
    try:
        pack = fix_pack(triage, groups(), context, job.change if run.reported else None)
    except Exception as error:
        pack = None
        troubles.append(f"an error in whyred cost the fix-pack: {error!r}")
    try:
        triage = replace(
            triage, report=narrative(triage, groups(), context, pack.fixes if pack else ())
        )
        report = document.render(triage, context)
    except Exception as error:
        report = document.render_plainly(triage)
        troubles.append(f"an error in whyred cost the full report: {error!r}")
    return Rendered(replace(run, triage=triage), report, pack, tuple(troubles))
