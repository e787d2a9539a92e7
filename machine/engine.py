"""Builds the `transitions` machine that checks the table's conditions and makes its moves."""

from dataclasses import dataclass, field
from functools import partial
from itertools import count
from time import perf_counter
from typing import Any, NamedTuple, cast

import transitions
from transitions import EventData

from ..plumbing.sanitise import sanitise
from ..schemas.model import Answer, NoAnswer, Usage
from ..schemas.state import State, Transition
from . import steps
from .context import Context
from .rows import AnyAsk, AnyRow, Ask, Table

_ADVANCE = "advance"
_FAIL = "fail"
_LONGEST_REASON = 300


@dataclass(slots=True, eq=False)
class Walk:
    """A walk is one failure on its way through the machine. Only the engine sets its state."""

    failure: str
    context: Context
    value: Any  # The rows vouch for its type in each state.
    state: State = State.NORMALISED
    waits_at: AnyAsk | None = None
    trace: list[Transition] = field(default_factory=list[Transition])
    usage: Usage = field(default_factory=Usage)


class GroupReply(NamedTuple):
    """A reply is what came of the question that a group of walks shares."""

    question: Any
    outcome: Answer[Any] | NoAnswer
    seconds: float
    lead: Walk  # The trace shows the time and the tokens on this walk alone.


class Edge(NamedTuple):
    """An edge is a move that the machine can make, with its condition in words."""

    source: State
    dest: State
    condition: str
    is_reply: bool


class _LabelledTransition(transitions.Transition):
    """This transition also keeps what the diagram needs: a label, and its place in the table."""

    _positions = count()

    def __init__(self, *arguments: Any, label: str = "") -> None:
        super().__init__(*arguments)
        self.label, self.position = label, next(self._positions)


class _PlainState(transitions.State):
    """All work is done on transitions, so entering or leaving a state need cost no time."""

    def enter(self, event_data: EventData) -> None:
        pass

    def exit(self, event_data: EventData) -> None:
        pass


class _Machine(transitions.Machine):
    state_cls = _PlainState
    transition_cls = _LabelledTransition


class Engine:
    """The engine fires the machine's three kinds of event: advance, reply and fail."""

    def __init__(self, table: Table) -> None:
        # Walks are handed to each event, since registering them as models takes quadratic time.
        self._machine = _Machine(
            model=None,
            states=State,
            initial=State.NORMALISED,
            auto_transitions=False,
            send_event=True,
            on_exception=self._on_exception,
        )
        for row in table:
            for source in row.source.states:
                if isinstance(row, Ask):
                    self._add_ask(source, row)
                else:
                    self._add_row(source, row)
        self._add_error_moves()

    def advance(self, walk: Walk) -> None:
        """Take the first row whose condition holds. If that is an `Ask`, the walk waits there."""
        source = walk.state
        self._machine.events[_ADVANCE].trigger(walk)
        if walk.state is source and not walk.waits_at:
            self.fail(walk, LookupError(f"no row leaves `{source}`"))

    def reply(self, walk: Walk, ask: AnyAsk, reply: GroupReply) -> None:
        """Move a waiting walk on with its answer, or to a degraded state if there is none."""
        self._machine.events[_reply_event(ask)].trigger(walk, reply=reply)
        if walk.waits_at:
            self.fail(walk, LookupError(f"no row takes {reply.outcome}"))

    def fail(self, walk: Walk, error: Exception) -> None:
        """Take the move that follows an exception."""
        self._machine.events[_FAIL].trigger(walk, error=error)

    def edges(self) -> list[Edge]:
        """List the machine's moves, in the order of the table."""
        moves = {
            move: name not in (_ADVANCE, _FAIL)
            for name in self._machine.events
            for move in cast("list[_LabelledTransition]", self._machine.get_transitions(name))
        }
        return [
            Edge(State[move.source], State[move.dest], move.label, is_reply=moves[move])
            for move in sorted(moves, key=lambda move: move.position)
            if move.dest
        ]

    def _add_row(self, source: State, row: AnyRow) -> None:
        applies, work, label = partial(_applies, row), partial(_work, row), self._label(source, row)
        self._machine.add_transition(
            _ADVANCE, source, row.dest.state, conditions=applies, before=work, label=label
        )

    def _add_ask(self, source: State, ask: AnyAsk) -> None:
        """Add a transition that makes a walk wait in its state, and one for each kind of reply."""
        add, label = self._machine.add_transition, self._label(source, ask)
        add(_ADVANCE, source, None, conditions=partial(_applies, ask), before=partial(_wait, ask))
        add(
            _reply_event(ask),
            source,
            ask.dest.state,
            conditions=_is_answered,
            before=partial(_take_answer, ask),
            label=f"{label}, answered".removeprefix(", "),
        )
        for degraded in ask.or_else:
            add(
                _reply_event(ask),
                source,
                degraded.state,
                conditions=partial(_falls_short, degraded.state),
                before=_go_without_answer,
                label=f"{label}, unanswered".removeprefix(", "),
            )

    def _add_error_moves(self) -> None:
        add = partial(self._machine.add_transition, _FAIL, label="an exception")
        for source in State:
            if source is State.INTERNAL_ERROR:  # Even its way to the report failed.
                add(source, State.REPORTED, before=[_report_barely, _record_error])
            elif source is not State.REPORTED:
                add(source, State.INTERNAL_ERROR, before=_record_error)

    def _label(self, source: State, row: AnyRow | AnyAsk) -> str:
        """Word the condition of the row that is about to be added."""
        if row.when:
            return row.when.__name__.replace("_", " ")
        return "otherwise" if self._machine.get_transitions(_ADVANCE, source) else ""

    def _on_exception(self, event: EventData) -> None:
        """Turn an exception into a move, unless it is an interruption or comes from that move."""
        error = cast("BaseException", event.error)
        if not isinstance(error, Exception) or event.event.name == _FAIL:
            raise error
        self.fail(_walk(event), error)


def _reply_event(ask: AnyAsk) -> str:
    return f"reply_{ask.dest.state}"


def _walk(event: EventData) -> Walk:
    return cast("Walk", event.model)


def _applies(row: AnyRow | AnyAsk, event: EventData) -> bool:
    walk = _walk(event)
    return row.when is None or bool(row.when(walk.value, walk.context))


def _is_answered(event: EventData) -> bool:
    return isinstance(event.kwargs["reply"].outcome, Answer)


def _falls_short(state: State, event: EventData) -> bool:
    return event.kwargs["reply"].outcome.shortfall == state


def _work(row: AnyRow, event: EventData) -> None:
    walk, started = _walk(event), perf_counter()
    walk.value, reason = row.work(walk.value, walk.context)
    _record(event, reason, perf_counter() - started)


def _wait(ask: AnyAsk, event: EventData) -> None:
    _walk(event).waits_at = ask


def _take_answer(ask: AnyAsk, event: EventData) -> None:
    walk, reply = _walk(event), event.kwargs["reply"]
    walk.value, reason = ask.work(walk.value, reply.outcome.value, reply.question, walk.context)
    _record_reply(event, f"{reason} (recorded)" if reply.outcome.recorded else reason)


def _go_without_answer(event: EventData) -> None:
    _record_reply(event, sanitise(event.kwargs["reply"].outcome.reason, _LONGEST_REASON))


def _report_barely(event: EventData) -> None:
    walk = _walk(event)
    walk.value = steps.report_barely(walk.value)


def _record_error(event: EventData) -> None:
    error: Exception = event.kwargs["error"]
    _record(event, sanitise(f"{type(error).__name__}: {error}", _LONGEST_REASON))


def _record_reply(event: EventData, reason: str) -> None:
    reply: GroupReply = event.kwargs["reply"]
    if _walk(event) is reply.lead:
        _record(event, reason, reply.seconds, tokens=reply.outcome.usage.tokens)
    else:
        _record(event, reason, lead=reply.lead.failure)


def _record(
    event: EventData,
    reason: str,
    seconds: float = 0,
    tokens: int | None = None,
    lead: str | None = None,
) -> None:
    """Add the move that is about to be made to the walk's trace. It ends any wait."""
    assert event.transition
    assert event.transition.dest
    walk, dest, ms = _walk(event), State[event.transition.dest], round(seconds * 1000, 2)
    walk.trace.append(Transition(walk.failure, walk.state, dest, reason, ms, tokens, lead))
    walk.waits_at = None
