"""Defines the types in which the table is written."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ..schemas.model import Answer, NoAnswer
from ..schemas.state import Bundled, State
from .context import Context
from .sharing import error_or_culprits

A = TypeVar("A")
B = TypeVar("B")
Q = TypeVar("Q")
T = TypeVar("T")


@dataclass(frozen=True)
class At(Generic[A]):
    """This ties a state to the type of its value, so that pyright rejects a miswired row."""

    state: State
    others: tuple[State, ...] = ()  # as a row's source, it may stand for several

    def __or__(self, other: "At[A]") -> "At[A]":
        return At(self.state, (*self.others, other.state))

    @property
    def states(self) -> tuple[State, ...]:
        return self.state, *self.others


@dataclass(frozen=True)
class Row(Generic[A, B]):
    """A row is a move that each failure makes by itself."""

    source: At[A]
    dest: At[B]
    work: Callable[[A, Context], tuple[B, str]]  # the next value, and the reason for the trace
    when: Callable[[A, Context], object] | None = None


@dataclass(frozen=True)
class Ask(Generic[A, Q, T, B]):
    """An ask is a move under a budget. Failures that are alike share its question and answer."""

    source: At[A]
    dest: At[B]
    question: Callable[[Sequence[A]], Q]
    ask: Callable[[Sequence[Q], Context], Sequence[Answer[T] | NoAnswer]]
    work: Callable[[A, T, Q, Context], tuple[B, str]]
    or_else: Sequence[At[Any]]  # where a `NoAnswer` leads, with the value unchanged
    when: Callable[[A, Context], object] | None = None
    width: Callable[[Context], int] = lambda context: context.client.dispatcher.width
    urgency: Callable[[Bundled], float] = lambda value: -value.hint.confidence  # the highest first
    cause: Callable[[Bundled], Hashable] = error_or_culprits  # Failures are alike by this.
    at_once: bool = False  # taken as soon as a group reaches its source, before later groups do


AnyRow = Row[Any, Any]
AnyAsk = Ask[Any, Any, Any, Any]
Table = Sequence[AnyRow | AnyAsk]
