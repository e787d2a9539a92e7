"""Defines `summary.json` of a batch. Other programs read it, so fields may only be added."""

from msgspec import Struct

from .model import Usage
from .run import Totals
from .verdict import Verdict


class BatchRun(Struct, frozen=True):
    name: str
    out: str
    totals: Totals


class BatchCause(Struct, frozen=True):
    cluster: str
    error: str
    example: str  # the title of one of its tests
    runs: list[str]  # those that it turned red
    failures: int
    verdict: Verdict | None
    hint: Verdict | None


class BatchSummary(Struct, frozen=True, kw_only=True):
    version: int = 1
    runs: list[BatchRun]
    causes: list[BatchCause]
    unfinished: int  # failures that a second invocation would take further
    usage: Usage
