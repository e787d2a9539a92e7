import json
import random
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_server import TRIAGE

from whyred.budget.dispatcher import Dispatcher, Terms
from whyred.budget.ledger import Ledger, Limits
from whyred.budget.recordings import Recordings
from whyred.budget.wire import Bill, Reply, ReplyError
from whyred.schemas.answers import TriageAnswer
from whyred.schemas.model import Answer, Question, Shortfall, Usage

MODEL = "claude-sonnet-5-6"
FAULTS = st.sampled_from([None, None, None, "off schema", "timeout", *ReplyError])
CALLS = st.lists(
    st.tuples(st.integers(1, 9000), st.floats(0, 1), st.lists(FAULTS, min_size=5, max_size=5)),
    max_size=12,
)


class Network:
    """Bills up to all that a request allows, and delivers in any order."""

    discounted = False

    def __init__(self, calls, width, seed):
        self.width, self._calls, self._random = width, calls, random.Random(seed)
        self._attempts = [0] * len(calls)
        self.billed = Usage()

    def carry(self, requests, _seconds, deliver):
        assert len(requests) <= self.width
        for index in self._random.sample(range(len(requests)), len(requests)):
            deliver(index, self._reply(requests[index]))

    def _reply(self, request):
        number = int(request.system)
        _, share, faults = self._calls[number]
        fault = faults[self._attempts[number]]
        self._attempts[number] += 1
        bill = Bill(int(len(request.text.encode()) * share), int(request.max_output * share))
        self.billed += Usage(
            1,
            bill.input_tokens,
            bill.output_tokens,
            (2 * bill.input_tokens + 10 * bill.output_tokens) / 1e6,
        )
        if fault == "timeout":
            return Reply("late", None, ReplyError.TRANSIENT)
        return (
            Reply("{}", bill) if fault == "off schema" else Reply(json.dumps(TRIAGE), bill, fault)
        )


@pytest.fixture(autouse=True)
def _no_backoff(monkeypatch):
    monkeypatch.setattr("whyred.budget.dispatcher.BACKOFF", lambda _: 0)


def dispatch(calls, limits, width, seed=0):
    network = Network(calls, width, seed)
    questions = [
        (MODEL, Question("p", str(n), "é" * size, TriageAnswer))
        for n, (size, *_) in enumerate(calls)
    ]
    return Dispatcher(network, Ledger(limits), Recordings(None), Terms()).ask(
        questions
    ), network.billed


@pytest.mark.slow
@given(calls=CALLS, tokens=st.integers(0, 120_000), usd=st.floats(0, 0.6), width=st.integers(1, 6))
def test_the_spend_never_passes_a_limit_and_the_same_input_drops_the_same(
    calls, tokens, usd, width
):
    outcomes, billed = dispatch(calls, Limits(tokens, usd), width)
    reported = sum((each.usage for each in outcomes), Usage())
    assert billed.tokens <= reported.tokens <= tokens
    assert billed.usd <= reported.usd + 1e-9 <= usd + 2e-9
    assert dispatch(calls, Limits(tokens, usd), width, seed=1)[0] == outcomes


@given(
    sizes=st.lists(st.integers(1, 9000), max_size=12),
    tokens=st.integers(0, 80_000),
    width=st.integers(2, 6),
)
def test_without_faults_concurrency_changes_nothing_and_the_first_refusal_is_final(
    sizes, tokens, width
):
    calls = [(size, 0.5, [None]) for size in sizes]
    outcomes, _ = dispatch(calls, Limits(tokens), width)
    assert outcomes == dispatch(calls, Limits(tokens), 1)[0]
    answered = [isinstance(each, Answer) for each in outcomes]
    assert answered == sorted(answered, reverse=True)
    assert all(
        each.shortfall is Shortfall.BUDGET_EXHAUSTED
        for each in outcomes
        if not isinstance(each, Answer)
    )


def test_the_time_between_calls_does_not_count_towards_the_deadline():
    ledger = Ledger(Limits(seconds=0.01))
    time.sleep(0.02)
    assert ledger.reserve(Usage()) is None
    with ledger.calling():
        time.sleep(0.02)
    assert "deadline" in ledger.reserve(Usage())
