"""Walks failures through the table."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from transitions import Machine

from ..schemas.model import Answer, NoAnswer, Question, Shortfall
from ..schemas.state import State, Transition
from ..stages.shared.text.sanitise import sanitise
from . import steps
from .rows import Ask, Row
from .sharing import by_cause
from .table import TABLE, Table
from .walk import Walk

Progress = Callable[[State, int, int], None]  # the state asked for, causes done, causes in all


def edges(table: Table = TABLE) -> list[tuple[State, State]]:
    found: list[tuple[State, State]] = []
    for row in table:
        failing = [State(each) for each in Shortfall] if isinstance(row, Ask) else []
        found += ((row.source.state, dest) for dest in (row.dest.state, *failing))
    sources = dict.fromkeys(source for source, _ in found if source is not State.INTERNAL_ERROR)
    return found + [(source, State.INTERNAL_ERROR) for source in sources]


class Walker:
    def __init__(self, table: Table = TABLE, progress: Progress | None = None) -> None:
        self._table = table
        self._progress = progress
        # By their values: `transitions` is half as fast with enums.
        states = [each.value for each in State]
        moves: Any = [[dest.value, source.value, dest.value] for source, dest in edges(table)]
        self._machine = Machine(
            model=None, states=states, transitions=moves, auto_transitions=False
        )

    def run(self, walks: Sequence[Walk]) -> None:
        for row in self._table:
            if isinstance(row, Ask):
                self._consult(row, self._due(row, walks))
                continue
            for walk in self._due(row, walks):
                self._step(row, walk)

    def _due(self, row: Row[Any, Any] | Ask[Any, Any, Any], walks: Sequence[Walk]) -> list[Walk]:
        source = row.source.state.value
        waiting = [walk for walk in walks if walk.state == source]
        if row.when is None:
            return waiting
        due: list[Walk] = []
        for walk in waiting:
            with self._guarding([walk]):
                if row.when(walk.value, walk.context):
                    due.append(walk)
        return due

    def _step(self, row: Row[Any, Any], walk: Walk) -> None:
        started = perf_counter()
        with self._guarding([walk]):
            walk.value, reason = row.work(walk.value, walk.context)
            self._move(walk, row.dest.state, reason, perf_counter() - started)

    def _consult(self, row: Ask[Any, Any, Any], walks: list[Walk]) -> None:
        groups: list[list[Walk]] = []
        with self._guarding(walks):
            groups = by_cause(walks)
        width = groups[0][0].context.consultant.dispatcher.width if groups else 1
        for start in range(0, len(groups), width):
            if self._progress and not row.at_once:
                self._progress(row.dest.state, start, len(groups))
            wave = groups[start : start + width]
            self._ask(row, wave)
            for later in self._table:
                if isinstance(later, Ask) and later.at_once and later.source == row.dest:
                    self._consult(
                        later, self._due(later, [walk for group in wave for walk in group])
                    )
        if self._progress and groups and not row.at_once:
            self._progress(row.dest.state, len(groups), len(groups))

    def _ask(self, row: Ask[Any, Any, Any], wave: list[list[Walk]]) -> None:
        started = perf_counter()
        asked: list[tuple[list[Walk], Question[Any]]] = []
        for group in wave:
            with self._guarding(group):
                asked.append((group, row.question(group[0].value)))
        consultant = wave[0][0].context.consultant
        outcomes: list[Answer[Any] | NoAnswer] = []
        with self._guarding([walk for group, _ in asked for walk in group]):
            outcomes = consultant.dispatcher.ask(
                [(consultant.model, question) for _, question in asked]
            )
        seconds = perf_counter() - started
        for (group, question), outcome in zip(asked, outcomes, strict=False):
            group[0].usage += outcome.usage
            for walk in group:
                with self._guarding([walk]):
                    if isinstance(outcome, NoAnswer):
                        dest, reason = State(outcome.shortfall), sanitise(outcome.reason, 300)
                    else:
                        walk.value, reason = row.work(
                            walk.value, outcome.value, question, walk.context
                        )
                        dest, reason = row.dest.state, reason + " (recorded)" * outcome.recorded
                    if walk is group[0]:
                        self._move(walk, dest, reason, seconds, tokens=outcome.usage.tokens)
                    else:
                        self._move(walk, dest, reason, 0, shared_with=group[0].failure)

    @contextmanager
    def _guarding(self, walks: list[Walk]) -> Generator[None]:
        """The one place where an exception becomes a state."""
        try:
            yield
        except Exception as error:
            reason = sanitise(f"{type(error).__name__}: {error}", 300)
            for walk in walks:
                dest = State.INTERNAL_ERROR
                if walk.state == State.INTERNAL_ERROR:  # Even its way to the report failed.
                    dest, walk.value = State.REPORTED, steps.report_barely(walk.value)
                self._move(walk, dest, reason, 0)

    def _move(
        self,
        walk: Walk,
        dest: State,
        reason: str,
        seconds: float,
        tokens: int | None = None,
        shared_with: str | None = None,
    ) -> None:
        source = State(walk.state)
        self._machine.events[dest.value].trigger(walk)
        walk.trace.append(
            Transition(
                walk.failure, source, dest, reason, round(seconds * 1000, 2), tokens, shared_with
            )
        )
