"""The types in which the table is written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ..schemas.state import State
from .context import Context

A = TypeVar("A")
B = TypeVar("B")


@dataclass(frozen=True)
class At(Generic[A]):
    """A state, tied to the type of its value, so that pyright rejects a miswired row."""

    state: State
    holds: type[A]


@dataclass(frozen=True)
class Row(Generic[A, B]):
    source: At[A]
    dest: At[B]
    work: Callable[[A, Context], tuple[B, str]]  # the next value, and the reason for the trace
    when: Callable[[A, Context], object] = lambda _value, _context: True
