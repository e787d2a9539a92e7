"""OpenRouter, and any other server with OpenAI's chat completions."""

from collections.abc import Mapping
from typing import Annotated, Any

import httpx
import msgspec
from msgspec import Meta, Struct

from ..schemas.model import ToolCall, Tooling, ToolUse
from .wire import Bill, Endpoint, Reply, Request, TokenCount, Trouble, rejection

_FINISHES = {"stop": None, None: None, "length": Trouble.CUT_OFF, "error": Trouble.TRANSIENT}


class _Availability(Struct):
    retryable: bool | None = None


class _Error(Struct):
    message: str = ""
    code: int | str | None = None
    availability: _Availability | None = None


class _Function(Struct):
    name: str
    arguments: str = "{}"


class _ToolCall(Struct):
    id: str
    function: _Function
    type: str = "function"


class _Message(Struct, omit_defaults=True):
    content: str | None = None
    tool_calls: list[_ToolCall] | None = None
    reasoning_details: Any = None  # Some models can't go on without theirs.


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    error: _Error | None = None


class _Usage(Struct):
    prompt_tokens: TokenCount
    completion_tokens: TokenCount
    cost: Annotated[float, Meta(ge=0)] | None = None


class _Completion(Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: _Error | str | None = None


class OpenAiApi:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # The carrier keeps the time: these servers trickle whitespace, so no read would time out.
        self._client = httpx.AsyncClient(timeout=None)

    async def send(self, request: Request) -> Reply:
        endpoint = self._endpoint
        try:
            response = await self._client.post(
                f"{endpoint.url.rstrip('/')}/chat/completions",
                headers={"Authorization": f"Bearer {endpoint.key}"},
                json=self._body(request),
            )
        except httpx.HTTPError as error:
            bill = Bill(usd=0) if isinstance(error, httpx.ConnectError) else None
            return Reply(f"{type(error).__name__}: {error}", bill, Trouble.TRANSIENT)
        try:
            completion = msgspec.json.decode(response.text, type=_Completion)
        except msgspec.DecodeError as error:
            if response.is_success:
                return Reply(f"the reply is no completion ({error})", None, Trouble.TRANSIENT)
            completion = _Completion()
        if not response.is_success:
            return _rejection(
                response.status_code, completion.error or response.reason_phrase, response.headers
            )
        return _reply(completion)

    async def close(self) -> None:
        await self._client.aclose()

    def _body(self, request: Request) -> dict[str, Any]:
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        body: dict[str, Any] = {
            "model": request.model,
            "max_tokens": request.max_output,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.text},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        if self._endpoint.api == "openrouter" and not request.model.endswith(":free"):
            body["provider"] = {"data_collection": "deny"}  # Free routes are paid for in data.
        if request.tooling:
            _add_tooling(body, request.tooling)
        return body


def _add_tooling(body: dict[str, Any], tooling: Tooling) -> None:
    for step in tooling.steps:
        body["messages"].append({"role": "assistant", **msgspec.json.decode(step.use.turn)})
        body["messages"] += (
            {"role": "tool", "tool_call_id": call.id, "content": result}
            for call, result in zip(step.use.calls, step.results, strict=True)
        )
    if not tooling.must_answer:
        del body["response_format"]  # Where a grammar enforces it, no tool could be called.
        body["tools"] = [
            {
                "type": "function",
                "function": {"name": t.name, "description": t.description, "parameters": t.schema},
            }
            for t in tooling.tools
        ]


def _reply(completion: _Completion) -> Reply:
    usage = completion.usage
    bill = Bill(usage.prompt_tokens, usage.completion_tokens, usage.cost) if usage else None
    choice = completion.choices[0] if completion.choices else None
    if error := completion.error or (choice and choice.error):  # inside a 200, and perhaps billed
        code = error.code if isinstance(error, _Error) and isinstance(error.code, int) else 502
        rejected = _rejection(code, error, {})
        return Reply(rejected.text, bill, rejected.trouble)
    if choice is None:
        return Reply("the reply has no choices", bill, Trouble.TRANSIENT)
    if choice.message and choice.message.tool_calls and choice.finish_reason != "length":
        calls = (
            ToolCall(c.id, c.function.name, c.function.arguments) for c in choice.message.tool_calls
        )
        return Reply(
            "", bill, tool_use=ToolUse(tuple(calls), msgspec.json.encode(choice.message).decode())
        )
    if trouble := _FINISHES.get(choice.finish_reason, Trouble.FINAL):
        return Reply(f"the model stopped with {choice.finish_reason}", bill, trouble)
    return Reply((choice.message and choice.message.content) or "", bill)


def _rejection(status: int, error: _Error | str, headers: Mapping[str, str]) -> Reply:
    error = _Error(error) if isinstance(error, str) else error
    trouble = None
    if error.code == "insufficient_quota":
        trouble = Trouble.FATAL
    elif status == 403 or (
        error.availability and error.availability.retryable is False and status >= 408
    ):  # Here it is moderation, of this one prompt.
        trouble = Trouble.FINAL
    return rejection(status, error.message, headers, trouble)
