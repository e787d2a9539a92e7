"""Decides, in code, which models agree. The synthesizer's word is never enough."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ...schemas.fix_pack import Finding
from .scope import Files

_TOLERANCE = 2  # lines


def on_new_side(findings: Iterable[Finding], files: Files) -> list[Finding]:
    lines = {
        (path, line.number) for path, each in files.items() for line in each if line.sign != "-"
    }
    return [each for each in findings if (each.path, each.line) in lines]


def verified(merged: Finding, reported: Sequence[Finding]) -> Finding:
    """With only those of its models that really reported that place."""
    there = (model for each in reported if _is_near(each, merged) for model in each.models_flagged)
    real = dict.fromkeys(model for model in there if model in merged.models_flagged)
    return replace(merged, models_flagged=tuple(real))


def by_location(reported: Iterable[Finding]) -> list[Finding]:
    """Merge neighbouring findings of different models, in the words of the most severe."""
    groups: list[list[Finding]] = []
    for finding in sorted(reported, key=lambda each: (each.path, each.line)):
        near = (group for group in groups if _is_near(group[0], finding))
        others = (
            group
            for group in near
            if all(e.models_flagged != finding.models_flagged for e in group)
        )
        if group := next(others, None):
            group.append(finding)
        else:
            groups.append([finding])
    return [
        replace(
            min(group, key=lambda each: each.severity.rank),
            models_flagged=tuple(model for each in group for model in each.models_flagged),
        )
        for group in groups
    ]


def left_out(reported: Iterable[Finding], merged: Sequence[Finding]) -> list[Finding]:
    """What several models found at one place, where the merged findings have nothing."""
    shared = (each for each in by_location(reported) if len(each.models_flagged) > 1)
    kept = [each for each in merged if each.models_flagged]
    return [each for each in shared if not any(_is_near(each, other) for other in kept)]


def _is_near(one: Finding, other: Finding) -> bool:
    return one.path == other.path and abs(one.line - other.line) <= _TOLERANCE
