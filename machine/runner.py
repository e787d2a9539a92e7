"""Walks failures through the table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from transitions import Machine

from ..schemas.state import State, Transition
from ..stages.sanitise import sanitise
from . import steps
from .context import Context
from .rows import Row
from .table import TABLE, Table


@dataclass(slots=True, eq=False)
class Walk:
    failure: str
    context: Context
    value: Any  # The rows vouch for its type in each state.
    state: State = State.NORMALISED
    trace: list[Transition] = field(default_factory=list[Transition])


def edges(table: Table = TABLE) -> list[tuple[State, State]]:
    rows = [(row.source.state, row.dest.state) for row in table]
    sources = dict.fromkeys(source for source, _ in rows if source is not State.INTERNAL_ERROR)
    return rows + [(source, State.INTERNAL_ERROR) for source in sources]


class Runner:
    def __init__(self, table: Table = TABLE) -> None:
        self._table = table
        transitions = [[dest.value, source, dest] for source, dest in edges(table)]
        self._machine = Machine(
            model=None, states=State, transitions=transitions, auto_transitions=False
        )  # pyright: ignore

    def run(self, walks: Sequence[Walk]) -> None:
        for row in self._table:
            for walk in walks:
                if walk.state is row.source.state:
                    self._step(row, walk)

    def _step(self, row: Row[Any, Any], walk: Walk) -> None:
        started = perf_counter()
        try:
            if not row.when(walk.value, walk.context):
                return
            dest, (walk.value, reason) = row.dest.state, row.work(walk.value, walk.context)
        except Exception as error:
            dest, reason = State.INTERNAL_ERROR, sanitise(f"{type(error).__name__}: {error}", 300)
            if walk.state is State.INTERNAL_ERROR:  # Even the report's row failed.
                dest, walk.value = State.REPORTED, steps.report_barely(walk.value)
        self._move(walk, dest, reason, perf_counter() - started)

    def _move(self, walk: Walk, dest: State, reason: str, seconds: float) -> None:
        source = walk.state
        self._machine.events[dest.value].trigger(walk)
        walk.trace.append(Transition(walk.failure, source, dest, reason, round(seconds * 1000, 2)))
