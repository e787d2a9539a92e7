"""Makes a fix-pack of findings, whether a review or a test run gave them."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from msgspec.structs import asdict

from ..schemas.change import Change
from ..schemas.fix_pack import Finding, FixPack, PackedFix, Stats
from ..schemas.model import Usage


def pack(
    findings: Sequence[Finding],
    change: Change | None,
    *,
    models: Sequence[str],
    stats: Stats,
    usage: Usage,
    synthesizer: str | None = None,
    notices: Sequence[str] = (),
    omitted_files: Sequence[str] = (),
    confidences: Mapping[Finding, float] | None = None,
) -> FixPack:
    """Unless it is given, a finding's confidence is the share of the models that flagged it."""
    sure = confidences or {each: len(each.models_flagged) / len(models) for each in findings}
    ordered = sorted(findings, key=lambda each: (each.severity.rank, -len(each.models_flagged)))
    fixes = (
        PackedFix(**asdict(each), id=f"fix-{number:03}", confidence=sure[each])
        for number, each in enumerate(ordered, 1)
    )
    return FixPack(
        version="1",
        head_sha=change.head if change else None,
        base_ref=change.base if change else None,
        generated_at=datetime.now(UTC).replace(microsecond=0),
        models=tuple(models),
        synthesizer=synthesizer,
        fixes=tuple(fixes),
        dropped_singletons=stats.after_dedup - stats.after_singleton_drop,
        stats=stats,
        notices=tuple(notices),
        omitted_files=tuple(omitted_files),
        usage=usage,
    )
