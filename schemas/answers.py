"""Defines what models are asked for. Docstrings would be sent to them, so classes have none.

Every field is required, which providers' schema rules favour. Length limits are in the schema only:
a local model needs them to stop, and a paid answer that ignores them is clipped, not refused.
"""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from .fix_pack import Severity
from .verdict import Determinism, Owner

ALTERNATIVE_BELOW = 0.7

Name = Annotated[str, Meta(extra_json_schema={"maxLength": 200})]
Sentences = Annotated[str, Meta(extra_json_schema={"maxLength": 500})]
Code = Annotated[str, Meta(extra_json_schema={"maxLength": 1800})]
Confidence = Annotated[float, Meta(ge=0, le=1)]
_FEW = Meta(extra_json_schema={"maxItems": 4})


class Mechanism(StrEnum):
    RACE = "race"
    NULL_HANDLING = "null_handling"
    STATE_LEAK = "state_leak"
    LOGIC_ERROR = "logic_error"
    API_CONTRACT = "api_contract"
    TIMING = "timing"
    OTHER = "other"


class Citation(Struct, frozen=True):
    path: Name
    line: int


class TriageAnswer(Struct, frozen=True):
    evidence: Annotated[list[Name], _FEW]
    explanation: Sentences
    owner: Owner
    determinism: Determinism
    confidence: Confidence


class RootCauseAnswer(Struct, frozen=True):
    hypothesis: Sentences
    files: Annotated[list[Citation], _FEW]
    symbols: Annotated[list[Name], _FEW]
    mechanism: Mechanism
    confidence: Confidence
    alternative: Sentences

    def __post_init__(self) -> None:
        if self.confidence < ALTERNATIVE_BELOW and not self.alternative.strip():
            raise ValueError(f"a confidence under {ALTERNATIVE_BELOW} needs an `alternative`")


class Edit(Struct, frozen=True):
    path: Name
    old: Code
    new: Code


class FixAnswer(Struct, frozen=True):
    summary: Sentences
    approach: Sentences
    files: Annotated[list[Citation], _FEW]
    edits: Annotated[list[Edit], Meta(extra_json_schema={"maxItems": 8})]
    risks: Annotated[list[Sentences], _FEW]
    test_gap: Sentences


class Remark(Struct, frozen=True):
    severity: Severity
    path: Name
    line: int
    issue: Name
    agent_prompt: Annotated[str, Meta(extra_json_schema={"maxLength": 900})]


class MergedRemark(Remark, frozen=True):
    models_flagged: Annotated[list[Name], Meta(extra_json_schema={"maxItems": 10})]


class ReviewAnswer(Struct, frozen=True):
    fixes: Annotated[list[Remark], Meta(extra_json_schema={"maxItems": 10})]


class SynthesisAnswer(Struct, frozen=True):
    fixes: Annotated[list[MergedRemark], Meta(extra_json_schema={"maxItems": 30})]
