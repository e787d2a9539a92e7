"""The types in which the table is written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ..schemas.model import Question
from ..schemas.state import State
from .context import Context

A = TypeVar("A")
B = TypeVar("B")
T = TypeVar("T")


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
    when: Callable[[A, Context], object] | None = None


@dataclass(frozen=True)
class Ask(Generic[A, T, B]):
    """A row that needs a model's answer, or else leads to `api_error` or `budget_exhausted`."""

    source: At[A]
    dest: At[B]
    question: Callable[[A], Question[T]]
    work: Callable[[A, T, Question[T], Context], tuple[B, str]]
    when: Callable[[A, Context], object] | None = None
    at_once: bool = False  # taken as soon as a cause reaches its source, before later causes do
