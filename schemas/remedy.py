"""Defines a root cause and a fix, after they were checked against the checkout."""

from enum import StrEnum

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


class Source(StrEnum):
    """A fix comes from one of these."""

    MODEL = "model"
    CHECK = "check"  # a formatter's or a linter's own
    SNAPSHOT = "snapshot"
    PIN = "pin"


class FailedTry(Struct, frozen=True):
    """This is a model's first patch, and what came of it."""

    patch: str
    verification: str
    new_error: str


class Fix(Struct, frozen=True):
    summary: str
    approach: str
    files: tuple[Citation, ...]
    patch: str
    risks: tuple[str, ...]
    test_gap: str
    dropped_citations: int
    source: Source = Source.MODEL
    verified: bool | None = None  # None where it could not be tried
    verification: str = ""  # what the trial showed, or why there was none
    new_error: str = ""  # of a test that failed with the patch
    in_patch_file: bool = False
    first_try: FailedTry | None = None

    @property
    def as_failed_try(self) -> FailedTry:
        return FailedTry(self.patch, self.verification, self.new_error)
