"""Each provider's own rules, which the loopback server enforces."""

import json

import pytest
from loopback import Response
from model_server import TRIAGE, completion, error, may_use_tools, message, relayed, tool_use

from whyred.budget.conversation import MOST_STEPS, Conversation, converse
from whyred.schemas.answers import TriageAnswer
from whyred.schemas.model import Answer, Question
from whyred.stages.prompts.tools import TOOLING

MODELS = [
    ("anthropic", "claude-sonnet-5-6"),
    ("openrouter", "anthropic/claude-sonnet-5.6"),
    ("openrouter", "google/gemini-3-pro"),
    ("openai", "gpt-5"),
    ("openai", "gpt-5.6"),
    ("openai", "gpt-4o"),
    ("deepseek", "deepseek-chat"),
    ("gemini", "gemini-3-pro"),
]


@pytest.fixture(autouse=True)
def _answers(server):
    server.answer = lambda body: (message if "system" in body else completion)(TRIAGE)


def questions(model, count=1, text="A bundle."):
    return [(model, Question("p", "", text, TriageAnswer, sample=n)) for n in range(count)]


def read_with_tools(dispatcher, model):
    question = Question("p", "", "A bundle.", TriageAnswer, tooling=TOOLING)
    (outcome,) = converse(dispatcher, [Conversation(model, question, lambda _: "A result.")])
    return outcome


@pytest.mark.parametrize(("provider", "model"), MODELS)
def test_each_provider_takes_a_question_without_a_retry(connect, provider, model):
    (outcome,) = connect(provider, model, retries=False).ask(questions(model))
    assert isinstance(outcome, Answer), outcome


@pytest.mark.slow
@pytest.mark.parametrize(("provider", "model"), MODELS)
def test_each_provider_takes_a_tool_loop_to_its_last_step(server, connect, provider, model):
    answer = server.answer
    server.answer = lambda body: tool_use(provider, "log") if may_use_tools(body) else answer(body)
    dispatcher = connect(provider, model, retries=False)
    outcome = read_with_tools(dispatcher, model)
    assert isinstance(outcome, Answer), outcome
    assert json.dumps(server.requests[-1].body).count("A result.") == MOST_STEPS
    assert read_with_tools(dispatcher, model).usage.calls == 0


def test_a_signed_turn_is_never_replayed_with_its_signature_redacted(server, connect):
    server.script = [tool_use("gemini", "log"), error(503), tool_use("gemini", "log")]
    dispatcher = connect("gemini", "m", retries=False, redact=lambda s: s.replace("signed", "*"))
    assert "HTTP 503" in read_with_tools(dispatcher, "m").reason
    assert isinstance(read_with_tools(dispatcher, "m"), Answer)


def test_reasoning_is_switched_off_only_where_tools_are_refused_beside_it(server, connect):
    dispatcher = connect("openai", "gpt-5.6", retries=False)
    assert isinstance(read_with_tools(dispatcher, "gpt-5.6"), Answer)
    dispatcher.ask(questions("gpt-5.6"))
    efforts = [each.body.get("reasoning_effort") for each in server.requests]
    assert efforts == [None, None, "none", None]


def test_a_server_that_refuses_a_schema_is_asked_for_any_json_from_then_on(server, connect):
    outcomes = connect("deepseek", "m", retries=False).ask(questions("m", 9))
    kinds = [each.body["response_format"]["type"] for each in server.requests]
    assert kinds.count("json_object") == sum(isinstance(each, Answer) for each in outcomes) == 9
    assert 1 <= kinds.count("json_schema") <= 4


@pytest.mark.parametrize(("refusals", "is_answered"), [(2, True), (3, False)])
def test_a_server_that_refuses_every_format_is_asked_once_without(
    server, connect, refusals, is_answered
):
    server.script = [error(400, "Unknown field: response_format")] * refusals
    (outcome,) = connect("openai", "gpt-4o").ask(questions("gpt-4o"))
    assert ["response_format" in each.body for each in server.requests] == [True, True, False]
    assert isinstance(outcome, Answer) is is_answered


def test_a_model_that_refuses_max_tokens_gets_the_newer_name_from_then_on(server, connect):
    outcomes = connect("openai", "deployment").ask(questions("deployment", 9))
    limits = [each.body.get("max_completion_tokens") for each in server.requests]
    assert limits.count(4096) == sum(each.usage.calls for each in outcomes) == 9
    assert 1 <= limits.count(None) <= 4


@pytest.mark.parametrize(("model", "bounded"), [("llama3", True), ("bedrock/Claude", False)])
def test_a_server_of_ones_own_gets_the_schemas_limits_except_for_claude(
    server, connect, model, bounded
):
    connect("any", model).ask(questions(model))
    (request,) = server.requests
    assert request.body["max_tokens"] == 4096
    assert ("maxLength" in json.dumps(request.body["response_format"])) is bounded


@pytest.mark.parametrize(
    "refusal",
    [
        relayed(error(400, "The cause.")),
        error(400, "Provider returned error", metadata={"raw": "The cause."}),
        error(400, "Provider returned error", metadata={"raw": {"message": "The cause."}}),
        Response([error(400, "The cause.").body], 400),
        Response({"object": "error", "message": "The cause."}, 400),
        Response({"error": "The cause."}, 400),
    ],
)
def test_the_cause_of_a_refusal_is_found_in_its_wrapping(server, connect, refusal):
    server.script = [refusal]
    (outcome,) = connect("openrouter", "v/m").ask(questions("v/m"))
    assert outcome.reason.endswith(": The cause.")


def test_a_model_that_openrouter_does_not_know_is_asked_once(server, connect):
    outcomes = connect("openrouter", "v/unknown").ask(questions("v/unknown", 9))
    assert len(server.requests) == 1
    assert all("not a valid model" in each.reason for each in outcomes)


@pytest.mark.parametrize(
    ("refusal", "requests"),
    [
        (error(400, "Invalid model name passed in model=m"), 1),
        (error(400, "The model `m` does not exist."), 1),
        (error(400, "Model not found: m"), 1),
        (error(400, code="model_not_found"), 1),
        (Response([error(400, "API key not valid.").body], 400), 1),
        (error(400, "This model's maximum context length is 8192 tokens."), 5),
        (error(400, "Invalid model output."), 5),
    ],
)
def test_a_400_stops_later_calls_only_for_a_wrong_model_or_key(server, connect, refusal, requests):
    server.answer = lambda _: refusal
    connect("any", "m").ask(questions("m", 5))
    assert len(server.requests) == requests


def test_content_in_parts_is_joined_without_its_thinking(server, connect):
    text = json.dumps(TRIAGE)
    parts = [{"type": "thinking", "text": "{"}, {"text": text[:9]}, {"text": text[9:]}]
    server.script = [completion(None, message={"content": parts})]
    (outcome,) = connect("any", "m", retries=False).ask(questions("m"))
    assert outcome.value.explanation == "Scripted."


@pytest.mark.parametrize(("lines", "cut"), [(300, False), (450, True)])
def test_a_prompt_that_ollama_cut_is_named_once_and_not_recorded(connect, lines, cut):
    warnings, asked = [], questions("m", 2, "    total = price * (1 - rate)\n" * lines)
    dispatcher = connect("ollama", "m", warn=warnings.append)
    assert all(isinstance(each, Answer) for each in dispatcher.ask(asked))
    assert ["OLLAMA_CONTEXT_LENGTH" in each for each in warnings] == [True] * cut
    assert dispatcher.ask(asked[:1])[0].recorded is not cut
