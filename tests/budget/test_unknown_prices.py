"""The dollar limit where no price is known, odd bills, and what a replay or a resume says."""

from pathlib import Path

import pytest
from loopback import Response
from model_server import KEY, TRIAGE, completion, error, message
from project import vitest, whyred

from whyred.budget.direct import Direct
from whyred.budget.dispatcher import Dispatcher, Terms
from whyred.budget.ledger import Ledger, Limits
from whyred.budget.recordings import Recordings
from whyred.budget.wire import Endpoint
from whyred.schemas.answers import TriageAnswer
from whyred.schemas.model import Question, Usage

COUNTS = {"prompt_tokens": 1000, "completion_tokens": 100}


def questions(*models):
    return [
        (model, Question("p", "", "word " * 500, TriageAnswer, sample=n))
        for n, model in enumerate(models)
    ]


def billed(**usage):
    return Response(completion(TRIAGE).body | {"usage": COUNTS | usage})


@pytest.mark.parametrize(("cost", "calls"), [(0.6, 1), (0.001, 9), (None, 9)])
def test_the_first_bill_decides_whether_waves_follow(server, connect, cost, calls):
    server.answer = lambda _: billed(cost=cost)
    connect("any", "m").ask(questions(*"m" * 9))
    assert len(server.requests) == calls


def test_a_call_that_was_refused_teaches_no_price(server, connect):
    server.script = [error(500)]
    server.answer = lambda _: billed(cost=0.6)
    connect("any", "m").ask(questions(*"m" * 9))
    assert len(server.requests) == 2


def test_a_cheap_model_does_not_vouch_for_dear_ones(server):
    server.answer = lambda body: billed(cost=0.0001 if body["model"] == "a" else 0.6)
    carrier = Direct(dict.fromkeys("abcd", Endpoint("openai", f"{server.url}/any/v1", KEY)))
    dispatcher = Dispatcher(carrier, Ledger(Limits()), Recordings(None), Terms())
    dispatcher.ask(questions(*"abcd"))
    dispatcher.close()
    assert len(server.requests) == 2


def test_a_short_first_answer_does_not_hide_that_output_is_dear():
    ledger = Ledger(Limits(usd=1))
    assert ledger.reserve(Usage(1, 4000, 4000, None)) is None
    ledger.settle(Usage(1, 3000, 10, 0.1525))  # $50 and $250 for a million tokens
    assert "limit of $1" in ledger.reserve(Usage(1, 4000, 4000, None))  # It could cost $1.20.


def test_message_batches_start_with_a_batch_of_one(anthropic):
    report = vitest(a="TypeError: a", b="RangeError: b", c="SyntaxError: c")
    whyred("batch", report, "--message-batches", "--model", "claude-unlisted-9")
    created = [each.body["requests"] for each in anthropic.requests if each.method == "POST"]
    assert [*map(len, created)][:2] == [1, 2]


@pytest.mark.parametrize("field", [*COUNTS, "total_tokens"])
def test_a_negative_count_costs_the_reservation_and_keeps_the_answer(server, connect, field):
    server.answer = lambda _: billed(**{field: -1}, cost=-1)
    (answer,) = connect("any", "m").ask(questions("m"))
    assert (answer.value.confidence, answer.usage.output_tokens) == (0.9, 4096)


def test_a_negative_count_from_anthropic_keeps_the_answer_too(server, connect):
    server.script = [message(TRIAGE, usage={"input_tokens": 900, "output_tokens": -1})]
    (answer,) = connect("anthropic", "m").ask(questions("m"))
    assert (answer.value.confidence, answer.usage.output_tokens) == (0.9, 4096)


def test_a_new_prompt_that_misses_the_recordings_says_why_and_keeps_them(anthropic):
    whyred("run", vitest(a="TypeError: a"))
    recorded = sorted(Path(".whyred/answers").iterdir())
    result = whyred("run", vitest(a="RangeError: b"), "--replay-only")
    assert "a cache of exact prompts, and this prompt differs" in result.degraded["api_error"]
    assert sorted(Path(".whyred/answers").iterdir()) == recorded != []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lost", "counts"),
    [
        ((), "verdicts 0, root causes 0, fixes 0"),
        (("fix",), "verdicts 0, root causes 0, fixes 2"),
        (("fix", "root"), "verdicts 0, root causes 2, fixes 2"),
    ],
)
def test_a_dry_run_counts_the_calls_that_the_resume_makes(anthropic, lost, counts):
    report = vitest(a="TypeError: a", b="RangeError: b")
    whyred("batch", report)
    for file in Path(".whyred/answers").iterdir():
        if any(f'"prompt":"{prompt}' in file.read_text() for prompt in lost):
            file.unlink()
    anthropic.requests.clear()
    said = whyred("batch", report, "--dry-run").stdout
    assert anthropic.requests == []
    whyred("batch", report)
    assert counts in said
    assert len(anthropic.requests) == 2 * len(lost)
    assert not lost or f"{2 * len(lost)} calls" in said
