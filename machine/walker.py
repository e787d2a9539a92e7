"""Walks failures through the table. It makes no move of its own."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from ..schemas.model import Answer, NoAnswer, Usage
from ..schemas.state import State, Transition
from ..stages.shared.text.sanitise import sanitise
from .context import Context
from .rows import Ask, Row, Table
from .sharing import alike
from .table import TABLE, on_error

Progress = Callable[[State, int, int], None]  # the state asked for, groups done, groups in all
_Ask = Ask[Any, Any, Any, Any]


@dataclass(slots=True, eq=False)
class Walk:
    """One failure on its way through the machine."""

    failure: str
    context: Context
    value: Any  # The rows vouch for its type in each state.
    state: State = State.NORMALISED
    trace: list[Transition] = field(default_factory=list[Transition])
    usage: Usage = field(default_factory=Usage)

    def move(
        self,
        dest: State,
        reason: str,
        seconds: float,
        tokens: int | None = None,
        lead: str | None = None,
    ) -> None:
        ms = round(seconds * 1000, 2)
        self.trace.append(Transition(self.failure, self.state, dest, reason, ms, tokens, lead))
        self.state = dest


@dataclass(frozen=True)
class Walker:
    table: Table = TABLE
    progress: Progress = lambda _state, _done, _total: None

    def run(self, walks: Sequence[Walk]) -> None:
        for row in self.table:
            if isinstance(row, Ask):
                self._in_waves(row, _due(row, walks))
                continue
            for walk in _due(row, walks):
                started = perf_counter()
                with _guarding([walk]):
                    walk.value, reason = row.work(walk.value, walk.context)
                    walk.move(row.dest.state, reason, perf_counter() - started)

    def _in_waves(self, row: _Ask, walks: list[Walk]) -> None:
        groups: list[list[Walk]] = []
        with _guarding(walks):
            groups = alike(walks, lambda walk: walk.value, row.urgency)
        width = row.width(groups[0][0].context) if groups else 1
        for start in range(0, len(groups), width):
            self.progress(row.dest.state, start, len(groups))
            wave = groups[start : start + width]
            _ask(row, wave)
            for later in self.table:
                if isinstance(later, Ask) and later.at_once and later.source == row.dest:
                    self._in_waves(later, _due(later, [walk for group in wave for walk in group]))
            self.progress(row.dest.state, start + len(wave), len(groups))


def _due(row: Row[Any, Any] | _Ask, walks: Sequence[Walk]) -> list[Walk]:
    sources = row.source.states
    waiting = [walk for walk in walks if walk.state in sources]
    if row.when is None:
        return waiting
    due: list[Walk] = []
    for walk in waiting:
        with _guarding([walk]):
            due += [walk] * bool(row.when(walk.value, walk.context))
    return due


def _ask(row: _Ask, wave: list[list[Walk]]) -> None:
    started = perf_counter()
    asked: list[tuple[list[Walk], Any]] = []
    for group in wave:
        with _guarding(group):
            asked.append((group, row.question([walk.value for walk in group])))
    outcomes: Sequence[Answer[Any] | NoAnswer] = ()
    with _guarding([walk for group, _ in asked for walk in group]):
        outcomes = row.ask([question for _, question in asked], wave[0][0].context)
    seconds = perf_counter() - started
    for (group, question), outcome in zip(asked, outcomes, strict=False):
        group[0].usage += outcome.usage
        for walk in group:
            with _guarding([walk]):
                if isinstance(outcome, NoAnswer):
                    (dest,) = (at.state for at in row.or_else if at.state == outcome.shortfall)
                    reason = sanitise(outcome.reason, 300)
                else:
                    walk.value, reason = row.work(walk.value, outcome.value, question, walk.context)
                    dest, reason = row.dest.state, reason + " (recorded)" * outcome.recorded
                if walk is group[0]:
                    walk.move(dest, reason, seconds, outcome.usage.tokens)
                else:
                    walk.move(dest, reason, 0, lead=group[0].failure)


@contextmanager
def _guarding(walks: list[Walk]) -> Generator[None]:
    """The one place where an exception becomes a state."""
    try:
        yield
    except Exception as error:
        for walk in walks:
            dest, walk.value = on_error(walk.state, walk.value)
            walk.move(dest, sanitise(f"{type(error).__name__}: {error}", 300), 0)
