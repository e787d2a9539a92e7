"""Decides when each walk moves, so that questions are shared and go out in waves."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from ..schemas.state import State
from .engine import Engine, GroupReply, Walk
from .rows import AnyAsk, Ask, Table
from .sharing import alike
from .table import TABLE

OnProgress = Callable[[State, int, int], None]  # the state asked for, groups done, groups in all


class Walker:
    """The walker fires the engine's events. It makes no move of its own."""

    def __init__(
        self, table: Table = TABLE, progress: OnProgress = lambda _state, _done, _total: None
    ) -> None:
        self._engine = Engine(table)
        self._asks = [row for row in table if isinstance(row, Ask)]
        self._progress = progress

    def run(self, walks: Sequence[Walk]) -> None:
        self._advance(walks)
        while waited_for := {id(walk.waits_at) for walk in walks if walk.waits_at}:
            self._serve(next(ask for ask in self._asks if id(ask) in waited_for), walks)

    def _advance(self, walks: Sequence[Walk]) -> None:
        """Advance the walks in step, until each is reported or waits at an `Ask`."""
        while walks := [w for w in walks if w.state is not State.REPORTED and not w.waits_at]:
            for walk in walks:
                self._engine.advance(walk)

    def _serve(self, ask: AnyAsk, walks: Sequence[Walk]) -> None:
        """Put the questions of the walks that wait at this row, a wave at a time."""
        waiting = [walk for walk in walks if walk.waits_at is ask]
        groups: list[list[Walk]] = []
        with self._failing(waiting):
            groups = alike(waiting, lambda walk: walk.value, ask.urgency, ask.cause)
        width = ask.width(groups[0][0].context) if groups else 1
        for start in range(0, len(groups), width):
            self._progress(ask.dest.state, start, len(groups))
            wave = groups[start : start + width]
            self._put_questions(ask, wave)
            served = _members(wave)
            self._advance(served)
            for later in self._asks:
                if later.at_once and later.source == ask.dest:
                    self._serve(later, served)
            self._progress(ask.dest.state, start + len(wave), len(groups))

    def _put_questions(self, ask: AnyAsk, wave: list[list[Walk]]) -> None:
        """Ask one question for each group, and give its reply to every walk of that group."""
        started = perf_counter()
        groups: list[list[Walk]] = []
        questions: list[Any] = []
        for group in wave:
            with self._failing(group):
                questions.append(ask.question([walk.value for walk in group]))
                groups.append(group)
        replies: list[tuple[list[Walk], Any, Any]] = []
        with self._failing(_members(groups)):
            outcomes = ask.ask(questions, wave[0][0].context)
            replies = list(zip(groups, questions, outcomes, strict=True))
        seconds = perf_counter() - started
        for group, question, outcome in replies:
            group[0].usage += outcome.usage
            for walk in group:
                self._engine.reply(walk, ask, GroupReply(question, outcome, seconds, lead=group[0]))

    @contextmanager
    def _failing(self, walks: Sequence[Walk]) -> Generator[None]:
        """Send these walks down the error path if the work that they share raises."""
        try:
            yield
        except Exception as error:
            for walk in walks:
                self._engine.fail(walk, error)
            self._advance(walks)


def _members(groups: Iterable[list[Walk]]) -> list[Walk]:
    return [walk for group in groups for walk in group]
