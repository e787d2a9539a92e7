"""Defines a model's root cause and fix, after they were checked against the checkout."""

from msgspec import Struct

from .answers import Citation, Mechanism


class RootCause(Struct, frozen=True):
    hypothesis: str
    files: tuple[Citation, ...]
    symbols: tuple[str, ...]
    mechanism: Mechanism
    confidence: float
    alternative: str | None
    dropped_citations: int


class Fix(Struct, frozen=True):
    summary: str
    approach: str
    files: tuple[Citation, ...]
    patch: str
    risks: tuple[str, ...]
    test_gap: str
    dropped_citations: int
