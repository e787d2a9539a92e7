"""What a call is taken to cost, whatever its provider says."""

from typing import get_args

import pytest
from anthropic.types import Model
from loopback import Response
from model_server import TRIAGE, completion, message

from whyred.budget.prices import Price, list_price
from whyred.schemas.answers import TriageAnswer
from whyred.schemas.model import Question, Usage

PRICE = Price(2, 10)
HONEST = {"prompt_tokens": 1000, "completion_tokens": 100}
UPSTREAM = {"cost_details": {"upstream_inference_cost": 0.02}}


def questions(count=1):
    return [("m", Question("p", "", "word " * 500, TriageAnswer, sample=n)) for n in range(count)]


def billing(usage, finish="stop"):
    return lambda _: Response(completion(TRIAGE, finish).body | {"usage": usage})


def test_every_model_that_the_sdk_names_has_a_price():
    models = get_args(get_args(Model)[0])
    assert models
    assert [model for model in models if not list_price(model)] == []
    assert list_price("claude-opus-5-99") is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("usage", "price", "expected"),
    [
        ({"total_tokens": 5000}, PRICE, (1000, 4000, 0.042)),
        ({"completion_tokens_details": {"reasoning_tokens": 3900}}, PRICE, (1000, 4000, 0.042)),
        ({"completion_tokens_details": {"reasoning_tokens": 60}}, PRICE, (1000, 100, 0.003)),
        ({"prompt_tokens": 1, "completion_tokens": 0}, PRICE, (500, 23, 0.00123)),
        ({"cost": 0}, PRICE, (1000, 100, 0.003)),
        ({"cost": 0.001}, PRICE, (1000, 100, 0.003)),
        ({"cost": 0.01}, PRICE, (1000, 100, 0.01)),
        ({"cost": 0}, None, (1000, 100, None)),
        ({"cost": 0, **UPSTREAM}, None, (1000, 100, 0.02)),
        ({"cost": 0.001, "is_byok": True, **UPSTREAM}, None, (1000, 100, 0.021)),
        ({"cost": 0.02, "is_byok": False, **UPSTREAM}, None, (1000, 100, 0.02)),
    ],
)
def test_a_call_costs_the_higher_of_its_bill_and_our_count(server, connect, usage, price, expected):
    server.answer = billing(HONEST | usage)
    (answer,) = connect("any", "m", price=price).ask(questions())
    assert answer.usage == Usage(1, *expected)


@pytest.mark.parametrize("usage", [None, {}, dict.fromkeys([*HONEST, "total_tokens", "cost"], 0)])
def test_a_bill_for_nothing_keeps_the_whole_reservation(server, connect, usage):
    server.answer = billing(usage)
    outcomes = connect("any", "m", usd=0.12, price=PRICE).ask(questions(9))
    assert len(server.requests) == 2
    assert (outcomes[0].value.confidence, outcomes[0].usage.output_tokens) == (0.9, 4096)


@pytest.mark.parametrize(
    ("usage", "price"),
    [({"cost": 0.5}, PRICE), ({"total_tokens": 90_000}, Price(0, 0))],
)
def test_bills_above_their_reservations_pass_a_limit_by_one_wave(server, connect, usage, price):
    server.answer = billing(HONEST | usage)
    connect("any", "m", price=price).ask(questions(9))
    assert len(server.requests) == 4


def test_anthropics_protocol_gets_the_same_audit(server, connect):
    server.script = [message(TRIAGE, usage={"input_tokens": 0, "output_tokens": 0})]
    (answer,) = connect("anthropic", "m").ask(questions())
    assert answer.usage.output_tokens == 4096


def test_an_answer_that_was_cut_off_used_its_whole_limit(server, connect):
    server.answer = billing(HONEST, "length")
    (outcome,) = connect("any", "m", retries=False).ask(questions())
    assert outcome.usage.output_tokens == 4096
