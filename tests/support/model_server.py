"""Speaks Anthropic's and OpenAI's protocols. Its answers are scripted: no model is behind it.

The first part of a request's path chooses whose rules it must pass, as their documents and their
users' reports give them. None of the hosted services was called.
"""

import json
import re
from dataclasses import replace

from loopback import Loopback, Response

KEY = "test-key-4e1f09b7"
SIGNATURE = {"google": {"thought_signature": "signed"}}
OLLAMA_CONTEXT = 4096
TRIAGE = {
    "evidence": [],
    "explanation": "Scripted.",
    "owner": "app_code",
    "determinism": "deterministic",
    "confidence": 0.9,
}
ROOT_CAUSE = {
    "hypothesis": "Scripted cause.",
    "files": [],
    "symbols": [],
    "mechanism": "logic_error",
    "confidence": 0.8,
    "alternative": "",
}
FIX = {
    "summary": "Scripted fix.",
    "approach": "So.",
    "files": [],
    "edits": [],
    "risks": ["Some."],
    "test_gap": "",
}


def answer_to(schema):
    return next(
        each for each in (TRIAGE, ROOT_CAUSE, FIX) if each.keys() == schema["properties"].keys()
    )


def message(answer, stop="end_turn", **more):
    text = answer if isinstance(answer, str) else json.dumps(answer)
    content = [
        {"type": "thinking", "thinking": "", "signature": ""},
        {"type": "text", "text": text},
    ]
    usage = {"input_tokens": 900, "cache_read_input_tokens": 100, "output_tokens": 100}
    return Response(
        {
            "type": "message",
            "role": "assistant",
            "content": content,
            "stop_reason": stop,
            "usage": usage,
            **more,
        }
    )


def completion(answer, finish="stop", cost=None, **more):
    text = answer if answer is None or isinstance(answer, str) else json.dumps(answer)
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "cost": cost}
    return Response(
        {
            "choices": [{"message": {"content": text}, "finish_reason": finish, **more}],
            "usage": usage,
        }
    )


def error(status, text="Scripted.", headers=None, **more):
    return Response(
        {"type": "error", "error": {"type": "error", "message": text, **more}},
        status,
        headers or {},
    )


def anthropic_refuses(body):
    return unsupported_limits(body.get("output_config"))


def openrouter_refuses(body):
    model = body["model"]
    if model.endswith("/unknown"):
        return error(400, f"{model} is not a valid model ID", code=400)
    if has_results(body) and "tools" not in body:
        return relayed(error(400, "Results of tools need `tools`."))
    if model.startswith("anthropic/"):
        return relayed(unsupported_limits(body.get("response_format")))
    return relayed(tools_beside_a_schema(body)) if model.startswith("google/") else None


def openai_refuses(body):
    if "max_tokens" in body and body["model"] != "gpt-4o":
        text = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        return error(400, text, code="unsupported_parameter", param="max_tokens")
    if "tools" in body and "5.6" in body["model"] and body.get("reasoning_effort") != "none":
        return error(400, "Function tools need reasoning_effort to be 'none' on this endpoint.")
    return None


def deepseek_refuses(body):
    is_schema = body.get("response_format", {}).get("type") == "json_schema"
    return error(400, "This response_format type is unavailable now.") if is_schema else None


def gemini_refuses(body):
    calls = [call for each in body["messages"] for call in each.get("tool_calls", ())]
    unsigned = any(call.get("extra_content") != SIGNATURE for call in calls)
    refusal = error(400, "No thought_signature.") if unsigned else tools_beside_a_schema(body)
    return refusal and Response([refusal.body], refusal.status)


RULES = {
    "v1": anthropic_refuses,
    "api": openrouter_refuses,
    "openai": openai_refuses,
    "gemini": gemini_refuses,
    "deepseek": deepseek_refuses,
}


def unsupported_limits(schema):
    found = re.search(r'"(minimum|maximum|minLength|maxLength|maxItems)":', json.dumps(schema))
    return found and error(400, f"The schema's '{found[1]}' is not supported.")


def tools_beside_a_schema(body):
    both = "tools" in body and "response_format" in body
    return error(400, "Functions can't be combined with a JSON response.") if both else None


def has_results(body):
    return any(each["role"] == "tool" for each in body["messages"])


def relayed(refusal):
    """A provider's refusal, as OpenRouter passes it on."""
    return refusal and error(
        400, "Provider returned error", code=400, metadata={"raw": json.dumps(refusal.body)}
    )


def billed_in_full(body, response):
    """The usual bill is for 1,000 tokens. A prompt that clearly holds more is billed by length."""
    tokens = len(json.dumps([body.get("system"), body["messages"]])) // 5
    match response.body:
        case {"usage": {"prompt_tokens": 1000} as usage} if tokens > 1000:
            usage = usage | {"prompt_tokens": tokens}
        case {"usage": {"input_tokens": 900} as usage} if tokens > 1000:
            usage = usage | {"input_tokens": tokens - 100}
        case _:
            return response
    return replace(response, body=response.body | {"usage": usage})


def as_ollama(body, response):
    """A prompt that overflows the context is cut to half of it, and only the bill shows that."""
    tokens = sum(len(each["content"]) for each in body["messages"]) // 3
    read = tokens if tokens <= OLLAMA_CONTEXT else OLLAMA_CONTEXT // 2
    return Response(response.body | {"usage": {"prompt_tokens": read, "completion_tokens": 100}})


def may_use_tools(body):
    return "tools" in body and body.get("tool_choice") not in ("none", {"type": "none"})


class ModelServer(Loopback):
    def __init__(self):
        super().__init__()
        self.script = []  # responses to give first; None gives the usual one
        self.answer = lambda _body: None  # or by what was asked
        self.delay = 0
        self.batches = []
        self.batches_end = True

    @property
    def prompts(self):
        return [each.body["messages"][-1]["content"] for each in self.requests]

    def respond(self, request):
        if "/batches" in request.path:
            return self._batch(request)
        provider = request.path.split("/")[1]
        if refusal := RULES.get(provider, lambda _: None)(request.body):
            return refusal
        scripted = self.script.pop(0) if self.script else self.answer(request.body)
        response = scripted or self._usual(request.body)
        response.delay = response.delay or self.delay
        return (as_ollama if provider == "ollama" else billed_in_full)(request.body, response)

    def _usual(self, body):
        if "output_config" in body:
            return message(answer_to(body["output_config"]["format"]["schema"]))
        system = body["messages"][0]["content"]
        return completion(answer_to(json.loads(system.rpartition("\n")[2])))

    def _batch(self, request):
        if request.method == "POST":
            self.batches.append(request.body["requests"])
        number = (
            len(self.batches) - 1 if request.method == "POST" else int(request.path.split("/")[4])
        )
        if request.path.endswith("/results"):
            results = (
                {"custom_id": each["custom_id"], "result": self._result(each["params"])}
                for each in reversed(self.batches[number])
            )
            return Response("\n".join(map(json.dumps, results)))
        status = "ended" if self.batches_end else "in_progress"
        results_url = f"{self.url}/v1/messages/batches/{number}/results"
        return Response(
            {"id": str(number), "processing_status": status, "results_url": results_url}
        )

    def _result(self, body):
        return (
            self.script.pop(0)
            if self.script
            else {"type": "succeeded", "message": self._usual(body).body}
        )


def tool_use(api, name, **arguments):
    """A turn that calls one tool, in either protocol."""
    if api == "anthropic":
        block = {"type": "tool_use", "id": "call-1", "name": name, "input": arguments}
        return message("", stop="tool_use", content=[block])
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": "call-1", "type": "function", "function": function, "extra_content": SIGNATURE}
    return completion(None, finish="tool_calls", message={"tool_calls": [call]})
