"""The real SDK and httpx, through the command, against every way in which a call can end."""

import json

import pytest
from loopback import Loopback, Response
from model_server import KEY, TRIAGE, completion, error, message
from project import process, vitest, whyred

UNSURE = TRIAGE | {"confidence": 0.6}  # No root cause follows, so each test counts one question.


def run(*options, causes=1):
    result = whyred(
        "run",
        vitest(**{f"t{n}": f"Error: no\n    at f{n} (/ci/a.js:1:1)" for n in range(causes)}),
        *options,
    )
    assert result.status == 0
    assert KEY not in result.everything
    return result


def test_anthropic_gets_the_request_that_its_api_takes(anthropic):
    result = run()
    request = anthropic.requests[0]
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body.keys() == {"model", "max_tokens", "system", "messages", "output_config"}
    assert request.body["model"] == result.failure["verdict"]["classifier"] == "claude-sonnet-5-6"
    schema = request.body["output_config"]["format"]["schema"]
    assert schema["additionalProperties"] is False
    assert not any(
        f'"{word}":' in json.dumps(schema)
        for word in ("maxLength", "maximum", "maxItems", "reasoning")
    )
    assert result.triage["usage"] == {
        "calls": 3,
        "input_tokens": 3000,
        "output_tokens": 300,
        "usd": 0.009,
    }
    assert "3 calls, 3,300 tokens, $0.0090" in result.stdout


def test_haiku_4_gets_no_effort(anthropic):
    run("--model", "claude-haiku-4-5")
    assert "effort" not in anthropic.requests[0].body["output_config"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "trouble",
    [
        *(error(status) for status in (408, 409, 429, 500, 503, 529)),
        error(429, details={"error_code": "ramp_limit_exceeded"}),
        Response("<html>a proxy</html>"),
        Response("{broken"),
        Response({}),
        Response(drop=True),
    ],
)
def test_what_is_transient_gets_three_attempts_and_no_more(anthropic, trouble):
    anthropic.script = [trouble] * 2 + [message(UNSURE)]
    assert run().failure["verdict"]
    anthropic.script = [trouble] * 9
    result = run("--answers", "none")
    assert len(anthropic.requests) == 6
    assert (result.failure["verdict"], result.failure["states"][-2]) == (None, "api_error")
    assert result.failure["hint"]["classifier"] == "rules"
    assert "gave no verdict" in result.report


@pytest.mark.slow
@pytest.mark.parametrize(
    "trouble",
    [
        error(400),
        error(413),
        error(500, headers={"x-should-retry": "false"}),
        *(
            message(TRIAGE, stop)
            for stop in (
                "refusal",
                "model_context_window_exceeded",
                "stop_sequence",
                "tool_use",
                "pause_turn",
                "novel",
                None,
            )
        ),
    ],
)
def test_what_is_final_ends_that_one_cause(anthropic, trouble):
    anthropic.script = [trouble] + [message(UNSURE)] * 5
    result = run(causes=6)
    assert len(anthropic.requests) == 6
    assert sum(each["verdict"] is None for each in result.failures) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "trouble",
    [
        *(error(status, f"Bad key {KEY}") for status in (401, 402, 403, 404)),
        error(400, "You have reached your specified API usage limits."),
        error(429, details={"error_code": "enforced_spend_limit_reached"}),
        error(429, details={"error_code": "contract_spend_limit_reached"}),
    ],
)
def test_a_bad_key_or_a_spend_limit_stops_all_calls(anthropic, trouble):
    anthropic.script = [trouble] * 20
    result = run(causes=10)
    assert len(anthropic.requests) == 4
    assert all("api_error" in each["states"] for each in result.failures)
    assert result.triage["usage"]["usd"] == 0


def test_a_refusal_is_billed_and_its_category_named(anthropic):
    anthropic.script = [
        message("", "refusal", stop_details={"type": "refusal", "category": "cyber"})
    ]
    result = run()
    assert "cyber" in result.degraded["api_error"]
    assert result.triage["usage"]["output_tokens"] == 100


def test_a_cut_off_answer_gets_one_attempt_with_more_room(anthropic):
    anthropic.script = [message("{", "max_tokens")] * 3
    run()
    assert [each.body["max_tokens"] for each in anthropic.requests] == [4096, 8192]


@pytest.mark.parametrize(
    "miss",
    [
        message("Sure!"),
        message(TRIAGE | {"owner": "me"}),
        message(TRIAGE | {"confidence": 90}),
        message("", "schema_enforcement_failed"),
    ],
)
def test_an_answer_off_its_schema_gets_one_correction(anthropic, miss):
    anthropic.script = [miss] * 3
    assert "api_error" in run().degraded
    first, second = anthropic.prompts
    assert second.startswith(first)
    assert "did not fit" in second


def test_enum_case_and_long_text_are_forgiven(anthropic):
    anthropic.script = [message(UNSURE | {"owner": "App_Code", "explanation": "word \ud83d" * 900})]
    verdict = run().failure["verdict"]
    assert verdict["owner"] == "app_code"
    assert len(verdict["reasoning"]) < 800


@pytest.mark.slow
@pytest.mark.parametrize(("asked", "waited"), [("2", 2), ("86400", 20), ("soon", 0)])
def test_retry_after_is_obeyed_up_to_a_cap(anthropic, monkeypatch, asked, waited):
    waits = []
    monkeypatch.setattr("tenacity.nap.time.sleep", waits.append)
    anthropic.script = [error(429, headers={"retry-after": asked})]
    assert run().failure["verdict"]
    assert waits == [waited]


@pytest.mark.slow
@pytest.mark.parametrize("provider", ["anthropic", "openrouter"])
@pytest.mark.parametrize("stall", [Response(delay=60), Response(trickle=True)])
def test_a_hang_or_a_trickle_times_out_and_keeps_its_reservation(request, provider, stall):
    request.getfixturevalue(provider).script = [stall] * 3
    result = run("--timeout", 0.2)
    assert "no answer within" in result.degraded["api_error"]
    assert result.triage["usage"]["output_tokens"] == 3 * 4096


def test_the_deadline_ends_all_calls(openrouter):
    openrouter.script = [Response(trickle=True)] * 20
    result = run("--deadline", 1, causes=6)
    assert "before a model saw 6 failures: the deadline" in result.degraded["budget_exhausted"]


@pytest.mark.parametrize("variable", ["ANTHROPIC", "OPENAI"])
def test_a_server_that_is_down_costs_nothing(server, monkeypatch, variable):
    with Loopback() as gone:
        monkeypatch.setenv(f"{variable}_BASE_URL", gone.url)
    monkeypatch.setenv(f"{variable}_API_KEY", KEY)
    result = run("--model", "claude-haiku-5-5")
    assert result.triage["usage"] == {"calls": 3, "input_tokens": 0, "output_tokens": 0, "usd": 0}


def test_openrouter_is_told_not_to_store_prompts_and_its_cost_is_taken(openrouter):
    openrouter.script = [completion(UNSURE, cost=0.0123)]
    assert run().triage["usage"]["usd"] == 0.0123
    (request,) = openrouter.requests
    assert (request.path, request.body["provider"]) == (
        "/api/v1/chat/completions",
        {"data_collection": "deny"},
    )
    assert request.body["response_format"]["json_schema"]["strict"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "warned"),
    [
        ([], True),
        (["--price", "1,2"], False),
        (["--model", "vendor/model:free"], False),
        (["--model", "claude-haiku-4-5-20251001"], False),
        (["--replay-only"], False),
    ],
)
def test_a_dollar_limit_that_cannot_be_kept_is_named_first(anthropic, openrouter, options, warned):
    said = "whyred: no price is known for vendor/model, so a first call goes alone."
    assert run(*options).stderr.startswith(said) is warned


def test_a_cut_prompt_is_named_on_the_terminal(openrouter):
    openrouter.script = [completion(UNSURE)]
    openrouter.script[0].body["usage"]["prompt_tokens"] = 200
    assert "seems to have cut a prompt" in run().stderr


def test_an_unknown_price_is_never_zero(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    result = run("--model", "local")
    assert result.triage["usage"]["usd"] is None
    assert "cost unknown" in result.report
    assert run("--model", "other", "--price", "1,10").triage["usage"]["usd"] == 0.006


@pytest.mark.slow
@pytest.mark.parametrize(
    "wrapping",
    ["<think>{{a}}</think>{}", "```json\n{}\n```", "Here: {} Done.", "So {{a}}.</think>\n{}"],
)
def test_json_is_found_in_its_wrapping(openrouter, wrapping):
    answer = json.dumps(UNSURE | {"explanation": "It prints <think>x</think>."})
    openrouter.script = [completion(wrapping.format(answer))]
    assert run().failure["verdict"]["reasoning"] == "It prints <think>x</think>."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "requests"),
    [
        *((error(status), 3) for status in (408, 429, 502, 503)),
        *((error(status), 1) for status in (400, 401, 402, 403, 404)),
        (error(503, availability={"retryable": False}), 1),
        (error(429, code="insufficient_quota"), 1),
        (Response({"error": {"code": 502, "message": "down"}}), 3),
        (Response({"error": {"code": 402, "message": "no credit"}}), 1),
        (completion(TRIAGE, "error", error={"code": 502, "message": "cut"}), 3),
        (completion(TRIAGE, "content_filter"), 1),
        (completion(TRIAGE, "tool_calls"), 1),
        (completion("<think>", "length"), 2),
        (completion(None), 2),
        (Response("<html>"), 3),
        (Response("<html>", 502), 3),
    ],
)
def test_each_openrouter_trouble_gets_the_attempts_it_deserves(openrouter, trouble, requests):
    openrouter.script = [trouble] * 9
    assert "api_error" in run().degraded
    assert len(openrouter.requests) == requests


def test_offline_sends_nothing(anthropic):
    assert "no_key" in run("--offline").failure["states"]
    assert anthropic.requests == []


@pytest.mark.slow
def test_without_a_key_no_client_is_imported():
    probe = "import sys, atexit; atexit.register(lambda: print(sorted({'anthropic', 'httpx'} & {*sys.modules})))"
    result = process("run", vitest(a="Error: no"), prelude=probe)
    assert result.status == 0
    assert result.stdout.endswith("\n[]\n")
