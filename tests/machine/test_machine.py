import json
from dataclasses import replace
from itertools import cycle, pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_server import answer_to
from msgspec import convert
from project import vitest, whyred

from whyred.budget.schema import schema_of
from whyred.machine.diagram import mermaid
from whyred.machine.engine import Engine
from whyred.machine.job import Inputs, Job
from whyred.machine.model_client import ModelClient, NoModel
from whyred.machine.steps import ask_verdict
from whyred.machine.table import TABLE
from whyred.machine.triage import triage
from whyred.machine.walker import Walker
from whyred.schemas.model import Answer, NoAnswer, Shortfall, Usage
from whyred.schemas.state import State, Transition

EDGES = {(edge.source, edge.dest) for edge in Engine(TABLE).edges()}
PARTS = ("when", "question", "work")
TESTS = ("a", "b", "c")
FAULTS = st.sets(
    st.tuples(st.integers(0, len(TABLE) - 1), st.sampled_from(PARTS), st.sampled_from(TESTS))
)


def faulty(function, victims):
    def call(value, *rest):
        first = value[0] if isinstance(value, list) else value
        if first.failure.test.title in victims:
            raise RuntimeError("injected")
        return function is None or function(value, *rest)

    return call


def with_faults(faults):
    def row_with_faults(index, row):
        parts = [part for part in PARTS if hasattr(row, part)]
        victims = {
            part: {test for n, p, test in faults if (n, p) == (index, part)} for part in parts
        }
        return replace(row, **{part: faulty(getattr(row, part), victims[part]) for part in parts})

    return tuple(row_with_faults(index, row) for index, row in enumerate(TABLE))


class Scripted:
    """A dispatcher that answers, falls short or raises, by turns."""

    width = 2

    def __init__(self, outcomes):
        self._outcomes = cycle(outcomes)

    def ask(self, questions):
        return [self._one(question, next(self._outcomes)) for _, question in questions]

    def _one(self, question, outcome):
        if outcome == "raise":
            raise RuntimeError("injected")
        answer = convert(answer_to(schema_of(question.answer_type)), question.answer_type)
        return NoAnswer(outcome, "injected") if outcome else Answer(answer, Usage())


@pytest.mark.slow
@given(
    faults=FAULTS,
    has_history=st.booleans(),
    outcomes=st.none() | st.lists(st.sampled_from([None, *Shortfall, "raise"]), min_size=1),
)
def test_whatever_fails_each_failure_is_reported_once(faults, has_history, outcomes):
    whyred("history", "add", vitest("old.json", a=None))
    history = Path(".whyred/history.json" if has_history else "none")
    job = Job(
        Inputs(
            reports=(vitest(**{name: f"Error: {name} went wrong" for name in TESTS}),),
            history=history,
        )
    )
    model = ModelClient("scripted", Scripted(outcomes)) if outcomes else NoModel()
    entries = triage([job], model, Walker(with_faults(faults)))[0].triage.failures
    assert [entry.title for entry in entries] == list(TESTS)
    for entry in entries:
        assert entry.states.index(State.REPORTED) == len(entry.states) - 1
        assert set(pairwise(entry.states)) <= EDGES
        if all(test != entry.title for *_, test in faults) and not any(outcomes or ()):
            assert State.INTERNAL_ERROR not in entry.states
            assert entry.verdict
            assert bool(entry.fix) == bool(outcomes)


def two_causes():
    report = vitest(a="TypeError: no such thing", b="RangeError: too far")
    return Job(Inputs(reports=(report,), history=Path("none")))


def test_a_question_that_raises_costs_only_its_own_group():
    index = next(n for n, row in enumerate(TABLE) if getattr(row, "question", 0) is ask_verdict)
    walker = Walker(with_faults({(index, "question", "a")}))
    (run,) = triage([two_causes()], ModelClient("scripted", Scripted([None])), walker)
    broken, whole = run.triage.failures
    assert broken.states[-3:] == (State.BUNDLED, State.INTERNAL_ERROR, State.REPORTED)
    assert whole.fix


def test_progress_is_told_before_and_after_each_wave():
    told = []
    walker = Walker(progress=lambda *each: told.append(each))
    triage([two_causes()], ModelClient("scripted", Scripted([None])), walker)
    asked_for = [State.TRIAGED, State.TRIAGED, State.ROOT_CAUSED, State.FIXED, State.FIXED]
    done = [0, 2, 0, 0, 2, 2]
    assert told == [(s, n, 2) for s, n in zip([*asked_for, State.ROOT_CAUSED], done, strict=True)]


def test_an_interruption_is_not_turned_into_a_state():
    def interrupt(*_):
        raise KeyboardInterrupt

    walker = Walker((replace(TABLE[0], work=interrupt), *TABLE[1:]))
    with pytest.raises(KeyboardInterrupt):
        triage([two_causes()], NoModel(), walker)


def test_an_internal_error_is_stated_and_keeps_what_was_won(monkeypatch):
    monkeypatch.setattr("whyred.stages.bundle.bundler.Bundler.bundle", lambda *_: 1 / 0)
    whyred("history", "add", vitest("old.json", a=None))
    result = whyred("run", vitest(a="Error: no"))
    assert (result.status, result.failure["origin"], result.failure["verdict"]) == (0, "new", None)
    assert "ZeroDivisionError" in result.report


def test_the_trace_has_one_line_for_each_transition():
    result = whyred("run", vitest(a="Error: no"))
    lines = [json.loads(line) for line in (result.out / "trace.jsonl").read_text().splitlines()]
    states = [
        "normalised",
        "missing_history",
        "analysed",
        "bundled",
        "no_key",
        "triaged",
        "reported",
    ]
    assert result.failure["states"] == states
    assert [(line["source"], line["dest"]) for line in lines] == list(pairwise(states))
    assert all(line["reason"] and line["ms"] >= 0 for line in lines)


def test_trace_filters_by_test_and_state():
    whyred("run", vitest(adds="Error: no", removes="Error: no"))
    assert "::removes" not in whyred("trace", "ADDS").stdout
    assert whyred("trace", "--state", "no_key").stdout.count("bundled → no_key") == 2
    assert whyred("trace", "--state", "internal_error").stdout == "No walk matches.\n"


def test_the_diagram_counts_the_walks():
    whyred("run", vitest(adds="Error: no", removes="Error: no"))
    diagram = whyred("trace", "--mermaid").stdout
    assert "bundled --> no_key: 2 (lacks model)\n" in diagram
    assert "analysed --> bundled: 2\n" in diagram
    assert "normalised --> analysed: otherwise\n" in diagram


def test_the_diagram_tells_two_edges_between_the_same_states_apart():
    known = Transition("a", State.BUNDLED, State.TRIAGED, "a known issue", 0)
    asked = Transition("b", State.BUNDLED, State.TRIAGED, "a verdict", 0, tokens=0)
    shared = Transition("c", State.BUNDLED, State.TRIAGED, "a verdict", 0, shared_with="b")
    lines = [line.strip() for line in mermaid([known, asked, shared]).splitlines()]
    assert "bundled --> triaged: 1 (is known)" in lines
    assert "bundled --> triaged: 2 (otherwise, answered)" in lines
    assert len(set(lines)) == len(lines)


def test_trace_before_any_run_says_what_to_do():
    result = whyred("trace")
    assert result.status == 2
    assert "whyred run" in result.stderr
