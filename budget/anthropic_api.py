"""Calls Anthropic's Messages API through its SDK, which is slow to import."""

from typing import Any

import anthropic
import httpx2
import msgspec
from msgspec import Struct

from ..schemas.model import ToolCall, Tooling, ToolUse
from .wire import NO_CHARGE, Bill, Endpoint, Reply, ReplyError, Request, rejection

_SPEND_LIMITS = ("spend_limit", "spend limit", "reached your specified", "credit balance")
_STOPS = {
    "end_turn": None,
    "max_tokens": ReplyError.CUT_OFF,
    "schema_enforcement_failed": ReplyError.OFF_SCHEMA,
}


class _Block(Struct):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None


class _Usage(Struct):
    input_tokens: int
    output_tokens: int
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None

    def bill(self) -> Bill:
        """Return the bill. One with a negative count is treated as missing."""
        cached = self.cache_creation_input_tokens or 0, self.cache_read_input_tokens or 0
        if min(self.input_tokens, self.output_tokens, *cached) < 0:
            return Bill()
        return Bill(self.input_tokens + sum(cached), self.output_tokens)


class _StopDetails(Struct):
    category: str | None = None


class Message(Struct):
    """The SDK does not validate a reply, so we decode the fields that we use."""

    content: list[dict[str, Any]]
    usage: _Usage
    stop_reason: str | None = None
    stop_details: _StopDetails | None = None

    def reply(self) -> Reply:
        bill = self.usage.bill()
        blocks = msgspec.convert(self.content, list[_Block])
        calls = [ToolCall(b.id, b.name, _json(b.input)) for b in blocks if b.type == "tool_use"]
        if calls and self.stop_reason == "tool_use":
            return Reply("", bill, tool_use=ToolUse(tuple(calls), _json(self.content)))
        if error_kind := _STOPS.get(self.stop_reason or "", ReplyError.FINAL):
            category = self.stop_details and self.stop_details.category
            stop = f"the model stopped with {self.stop_reason}" + (
                f" ({category})" if category else ""
            )
            return Reply(stop, bill, error_kind)
        return Reply("".join(block.text for block in blocks if block.type == "text"), bill)


class AnthropicApi:
    def __init__(self, endpoint: Endpoint) -> None:
        self._client = anthropic.AsyncAnthropic(**client_options(endpoint))

    async def send(self, request: Request) -> Reply:
        try:
            create: Any = self._client.messages.with_raw_response.create
            response = await create(**parameters(request))
            return msgspec.json.decode(await response.http_response.aread(), type=Message).reply()
        except anthropic.APIError as error:
            return reply_of(error)
        except (msgspec.DecodeError, UnicodeError) as error:
            return Reply(f"the reply is no message ({error})", None, ReplyError.TRANSIENT)

    async def close(self) -> None:
        await self._client.close()


def client_options(endpoint: Endpoint, timeout: float = 3600) -> dict[str, Any]:
    """Turn off the SDK's own retries, which would multiply ours and bypass the ledger."""
    return {"api_key": endpoint.key, "base_url": endpoint.url, "max_retries": 0, "timeout": timeout}


def parameters(request: Request) -> dict[str, Any]:
    schema = anthropic.transform_schema(request.schema)
    effort = {} if request.model.startswith("claude-haiku-4") else {"effort": "low"}
    body: dict[str, Any] = {
        "model": request.model,
        "max_tokens": request.max_output,
        "system": request.system,
        "messages": [{"role": "user", "content": request.text}],
        "output_config": {**effort, "format": {"type": "json_schema", "schema": schema}},
    }
    if request.tooling:
        _add_tooling(body, request.tooling)
    return body


def _add_tooling(body: dict[str, Any], tooling: Tooling) -> None:
    body["tools"] = [
        {"name": t.name, "description": t.description, "input_schema": t.schema}
        for t in tooling.tools
    ]
    body["tool_choice"] = {"type": "none" if tooling.must_answer else "auto"}
    for step in tooling.steps:
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": result}
            for call, result in zip(step.use.calls, step.results, strict=True)
        ]
        turn = msgspec.json.decode(step.use.turn)
        body["messages"] += [
            {"role": "assistant", "content": turn},
            {"role": "user", "content": results},
        ]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def reply_of(error: anthropic.APIError) -> Reply:
    if not isinstance(error, anthropic.APIStatusError):
        unsent = isinstance(error.__cause__, httpx2.ConnectError)
        return Reply(
            f"{error.message} {error.__cause__ or ''}",
            NO_CHARGE if unsent else None,
            ReplyError.TRANSIENT,
        )
    match error.body:
        case {"error": {"message": str(message)}}:
            pass
        case _:
            message = error.message
    said = f"{error.error_code} {message}".lower()
    capped = "SpendLimit" in type(error).__name__ or any(limit in said for limit in _SPEND_LIMITS)
    if error.request_id:
        message += f" (request {error.request_id})"
    return rejection(
        error.status_code, message, error.response.headers, ReplyError.FATAL if capped else None
    )
