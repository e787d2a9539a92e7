"""Defines the two answers, and what they rest on."""

from enum import IntEnum, auto

from msgspec import Struct

from .verdict import Owner


class Basis(IntEnum):
    """An answer rests on one of these. The weakest comes first."""

    INFERRED = auto()
    OBSERVED = auto()
    PROVED = auto()


class Known(Struct, frozen=True):
    value: bool
    basis: Basis


class Advice(Struct, frozen=True):
    mine: Known | None = None
    rerun_helps: Known | None = None
    side: Owner | None = None  # where the fix goes, if the evidence is specific
    inference: str = ""  # the verdict's reasoning, without what other runs showed
    is_excused: bool = False  # by the history, from `--fail-on new`
    disagrees: bool = False  # The change's new code and its new test do.
