"""Calls OpenRouter, or any other server that offers OpenAI's chat completions."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from ..schemas.model import ToolCall, Tooling, ToolUse
from .schema import without_limits
from .wire import NO_CHARGE, Bill, Endpoint, Reply, ReplyError, Request, rejection

_FINISHES = {"stop": None, None: None, "length": ReplyError.CUT_OFF, "error": ReplyError.TRANSIENT}
_FATAL_CODES = ("insufficient_quota", "model_not_found")


class _Availability(Struct):
    retryable: bool | None = None


class _Metadata(Struct):
    raw: Any = None  # the error of the provider behind a router


class _Error(Struct):
    message: str = ""
    code: int | str | None = None
    availability: _Availability | None = None
    metadata: _Metadata | None = None


class _Function(Struct):
    name: str
    arguments: str = "{}"


class _ToolCall(Struct):
    id: str
    function: _Function


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    tool_calls: list[_ToolCall] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(Struct):
    message: dict[str, Any] | None = None  # whole, since a turn with tools goes back as it came
    finish_reason: str | None = None
    error: _Error | None = None


class _OutputDetails(Struct):
    reasoning_tokens: int | None = None


class _CostDetails(Struct):
    upstream_inference_cost: float | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    completion_tokens_details: _OutputDetails | None = None
    cost: float | None = None
    cost_details: _CostDetails | None = None
    is_byok: bool | None = None  # The user's own key pays upstream, and `cost` is only a fee.

    def bill(self) -> Bill:
        """Some servers leave reasoning out of `completion_tokens`, and charge for it anyway."""
        prompt, output = self.prompt_tokens or 0, self.completion_tokens or 0
        details = self.completion_tokens_details or _OutputDetails()
        if (reasoning := details.reasoning_tokens or 0) > output:
            output += reasoning
        cost = max(self.cost or 0, 0)
        if self.cost_details and (self.is_byok or not cost):
            cost += max(self.cost_details.upstream_inference_cost or 0, 0)
        if min(prompt, self.completion_tokens or 0, reasoning, self.total_tokens or 0) < 0:
            return Bill(usd=cost or None)  # Such counts say nothing, as if there were none.
        return Bill(prompt, max(output, (self.total_tokens or 0) - prompt), cost or None)


class _Completion(Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: _Error | str | None = None


class _Concession(Struct, frozen=True, eq=False):
    """Some models refuse a field that others need. Such a refusal is free, and names its remedy."""

    named: str  # in the refusal
    field: str  # It bears only on a request that has this.
    changes: Mapping[str, object]  # None removes a field.
    new_name: str = ""  # of that field

    def made(self, body: dict[str, Any]) -> dict[str, Any]:
        if self.field not in body:
            return body
        changed = {**body, **self.changes}
        names = {self.field: self.new_name or self.field}
        return {names.get(name, name): each for name, each in changed.items() if each is not None}


_CONCESSIONS = (
    # Ollama would ignore the newer name, so it can't be the default.
    _Concession("max_completion_tokens", "max_tokens", {}, new_name="max_completion_tokens"),
    _Concession("reasoning_effort", "tools", {"reasoning_effort": "none"}),
    # The prompt has the schema too, and every answer is validated.
    _Concession("response_format", "response_format", {"response_format": {"type": "json_object"}}),
    _Concession("response_format", "response_format", {"response_format": None}),
)


class OpenAiApi:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # The carrier keeps the time: these servers trickle whitespace, so no read would time out.
        self._client = httpx.AsyncClient(timeout=None)
        self._concessions = defaultdict[str, set[_Concession]](set)  # by model

    async def send(self, request: Request) -> Reply:
        try:
            response = await self._post(request)
        except httpx.HTTPError as error:
            bill = NO_CHARGE if isinstance(error, httpx.ConnectError) else None
            return Reply(f"{type(error).__name__}: {error}", bill, ReplyError.TRANSIENT)
        if not response.is_success:
            error = _error_in(response.text) or _Error(response.reason_phrase)
            return _rejection(response.status_code, error, response.headers)
        try:
            return _reply(msgspec.json.decode(response.text, type=_Completion))
        except msgspec.DecodeError as error:
            return Reply(f"the reply is no completion ({error})", None, ReplyError.TRANSIENT)

    async def close(self) -> None:
        await self._client.aclose()

    async def _post(self, request: Request) -> httpx.Response:
        """Makes a concession after each refusal that names one, and keeps to it for that model."""
        body, learnt = _body(request, self._endpoint), self._concessions[request.model]
        untried = [each for each in _CONCESSIONS if each not in learnt]
        for each in (each for each in _CONCESSIONS if each in learnt):
            body = each.made(body)
        response = await self._client.post(
            f"{self._endpoint.url.rstrip('/')}/chat/completions",
            headers={"Authorization": f"Bearer {self._endpoint.key}"},
            json=body,
        )
        for each in untried if response.status_code == 400 else ():
            if each.named in response.text and each.field in body:
                learnt.add(each)
                return await self._post(request)
        return response


def _body(request: Request, endpoint: Endpoint) -> dict[str, Any]:
    """Offer tools or force a schema, never both: a schema's grammar would bar every tool."""
    routed = endpoint.api == "openrouter"
    may_be_claude = routed or "claude" in request.model.lower()
    body: dict[str, Any] = {
        "model": request.model,
        "max_tokens": request.max_output,
        "messages": _messages(request),
    }
    if routed and not request.model.endswith(":free"):
        body["provider"] = {"data_collection": "deny"}  # Free routes are paid for in data.
    tooling = request.tooling
    if tooling and not tooling.must_answer:
        return body | {"tools": _tools(tooling)}
    if tooling and may_be_claude:  # It refuses the results of tools that are no longer declared.
        return body | {"tools": _tools(tooling), "tool_choice": "none"}
    schema = without_limits(request.schema) if may_be_claude else request.schema
    forced = {"name": "answer", "strict": True, "schema": schema}
    return body | {"response_format": {"type": "json_schema", "json_schema": forced}}


def _messages(request: Request) -> list[dict[str, Any]]:
    messages = [
        {"role": "system", "content": request.system},
        {"role": "user", "content": request.text},
    ]
    for step in request.tooling.steps if request.tooling else ():
        messages.append({"role": "assistant", **msgspec.json.decode(step.use.turn)})
        messages += (
            {"role": "tool", "tool_call_id": call.id, "content": result}
            for call, result in zip(step.use.calls, step.results, strict=True)
        )
    return messages


def _tools(tooling: Tooling) -> list[dict[str, Any]]:
    return [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description, "parameters": t.schema},
        }
        for t in tooling.tools
    ]


def _reply(completion: _Completion) -> Reply:
    bill = completion.usage.bill() if completion.usage else None
    choice = completion.choices[0] if completion.choices else None
    if error := completion.error or (choice and choice.error):  # inside a 200, and perhaps billed
        error = _Error(error) if isinstance(error, str) else error
        rejected = _rejection(error.code if isinstance(error.code, int) else 502, error, {})
        return Reply(rejected.text, bill, rejected.error)
    if choice is None:
        return Reply("the reply has no choices", bill, ReplyError.TRANSIENT)
    turn = {name: each for name, each in (choice.message or {}).items() if each is not None}
    message = msgspec.convert(turn, _Message)
    if message.tool_calls and choice.finish_reason != "length":
        calls = (ToolCall(c.id, c.function.name, c.function.arguments) for c in message.tool_calls)
        return Reply("", bill, tool_use=ToolUse(tuple(calls), msgspec.json.encode(turn).decode()))
    if error_kind := _FINISHES.get(choice.finish_reason, ReplyError.FINAL):
        return Reply(f"the model stopped with {choice.finish_reason}", bill, error_kind)
    return Reply(message.text, bill)


def _error_in(text: str) -> _Error | None:
    """Find the error. Most servers put it under `error`, Gemini in a list, and some at the top."""
    with suppress(msgspec.DecodeError):
        match msgspec.json.decode(text):
            case {"error": str(message)}:
                return _Error(message)
            case {"error": error} | [{"error": error}] | ({"message": _} as error):
                return msgspec.convert(error, _Error)
            case _:
                pass
    return None


def _rejection(status: int, error: _Error, headers: Mapping[str, str]) -> Reply:
    message = error.message
    if raw := error.metadata and error.metadata.raw:
        raw = raw if isinstance(raw, str) else msgspec.json.encode(raw).decode()
        message += f": {(_error_in(raw) or _Error(raw)).message}"
    error_kind = None
    if error.code in _FATAL_CODES:
        error_kind = ReplyError.FATAL
    elif status == 403 or (
        error.availability and error.availability.retryable is False and status >= 408
    ):  # Here it is moderation, of this one prompt.
        error_kind = ReplyError.FINAL
    return rejection(status, message, headers, error_kind)
