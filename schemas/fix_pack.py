"""Defines `fixes.json`. Other programs read it, so fields may only be added."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from .model import Usage


class Severity(StrEnum):
    CRITICAL = "critical"
    MAJOR = "major"
    MINOR = "minor"
    INFO = "info"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)


class Finding(Struct, frozen=True):
    """A finding is a problem, with a self-contained prompt for a coding agent to mend it."""

    severity: Severity
    path: str
    line: Annotated[int, Meta(ge=1)]
    issue: str
    agent_prompt: str
    models_flagged: tuple[str, ...]


class PackedFix(Finding, frozen=True):
    id: Annotated[str, Meta(pattern=r"^fix-\d{3,}$")]
    confidence: Annotated[
        float,
        Meta(
            ge=0,
            le=1,
            description="In a review, the share of models that flagged it."
            " After a red run, it is 1 only for what was proved.",
        ),
    ]


class Stats(Struct, frozen=True):
    models_succeeded: int
    models_failed: int
    raw_issues: int
    after_dedup: int
    after_singleton_drop: int


class FixPack(Struct, frozen=True, kw_only=True):
    """A fix-pack is a queue of prompts for a coding agent, the most severe first."""

    version: Literal["1"]
    head_sha: str | None
    base_ref: str | None
    generated_at: Annotated[datetime, Meta(tz=True)]
    models: tuple[str, ...]
    synthesizer: str | None
    fixes: tuple[PackedFix, ...]
    dropped_singletons: int
    stats: Stats
    notices: tuple[str, ...]
    omitted_files: tuple[str, ...]
    usage: Usage
