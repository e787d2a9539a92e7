"""Speaks Anthropic's and OpenAI's protocols. Its answers are scripted: no model is behind it."""

import json

from loopback import Loopback, Response

KEY = "test-key-4e1f09b7"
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
    "patch": "-a\n+b",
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
        scripted = self.script.pop(0) if self.script else self.answer(request.body)
        response = scripted or self._usual(request.body)
        response.delay = response.delay or self.delay
        return response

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
    call = {"id": "call-1", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return completion(None, finish="tool_calls", message={"tool_calls": [call]})
