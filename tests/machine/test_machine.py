import json
from dataclasses import replace
from itertools import cycle, pairwise
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from model_server import answer_to
from msgspec import convert
from project import vitest, whyred

from whyred.budget.schema import schema_of
from whyred.machine.consultant import Consultant, NoModel
from whyred.machine.job import Inputs, Job
from whyred.machine.table import TABLE, edges
from whyred.machine.triage import triage
from whyred.machine.walker import Walker
from whyred.schemas.model import Answer, NoAnswer, Shortfall, Usage
from whyred.schemas.state import State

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
    model = Consultant("scripted", Scripted(outcomes)) if outcomes else NoModel()
    entries = triage([job], model, Walker(with_faults(faults)))[0].triage.failures
    assert [entry.title for entry in entries] == list(TESTS)
    for entry in entries:
        assert entry.states.index(State.REPORTED) == len(entry.states) - 1
        assert set(pairwise(entry.states)) <= set(edges())
        if all(test != entry.title for *_, test in faults) and not any(outcomes or ()):
            assert State.INTERNAL_ERROR not in entry.states
            assert entry.verdict
            assert bool(entry.fix) == bool(outcomes)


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
    assert "bundled --> no_key: 2\n" in diagram
    assert "normalised --> analysed\n" in diagram


def test_trace_before_any_run_says_what_to_do():
    result = whyred("trace")
    assert result.status == 2
    assert "whyred run" in result.stderr
