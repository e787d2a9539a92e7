"""Defines the request that every provider is given, and the reply that it gives back."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from hashlib import sha256
from typing import Any, Literal, Protocol

from msgspec import json

from ..plumbing.retry_after import retry_after
from ..schemas.model import Tooling, ToolUse

DEFAULT_MODEL = "claude-sonnet-5-6"

# For what a provider adds around our text: roles, and its instructions for the schema.
_OVERHEAD_TOKENS = 1000

# What servers say, with a 400, of an unknown model or a bad key.
_WRONG_SETUP = re.compile(
    r"\b(invalid|unknown|unsupported|incorrect|no such|not a valid) (model|api key)\b"
    r"(?! output| response)"
    r"|\b(model|api key)( \S+)? (is |was |does )?not (found|exist|valid)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Endpoint:
    api: Literal["anthropic", "openrouter", "openai"]
    url: str
    key: str = field(repr=False)


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    text: str
    schema: dict[str, Any]
    max_output: int
    tooling: Tooling | None = None

    @property
    def most_input(self) -> int:
        """The input has at most this many tokens, since no byte makes more than one."""
        return (
            len(json.encode([self.system, self.text, self.schema, self.tooling])) + _OVERHEAD_TOKENS
        )

    @property
    def digest(self) -> str:
        return sha256(repr(self).encode()).hexdigest()[:40]


@dataclass(frozen=True)
class Bill:
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = None  # where the provider names a cost above zero


NO_CHARGE = Bill(usd=0)  # for a request that no model saw


class ReplyError(Enum):
    TRANSIENT = auto()  # worth another attempt, after a wait
    CUT_OFF = auto()  # worth one with more room
    OFF_SCHEMA = auto()  # worth one correction
    FINAL = auto()  # for this question
    FATAL = auto()  # for all questions: a bad key, an unknown model, a spend limit


@dataclass(frozen=True)
class Reply:
    text: str  # the answer or, with an error, what went wrong
    bill: Bill | None  # None where the call may have cost anything up to its reservation
    error: ReplyError | None = None
    retry_after: float = 0.0
    tool_use: ToolUse | None = None


class Provider(Protocol):
    async def send(self, request: Request) -> Reply: ...

    async def close(self) -> None: ...


class Carrier(Protocol):
    """A carrier sends several requests at once, and hands over each reply as it arrives."""

    width: int
    discounted: bool

    def carry(
        self, requests: Sequence[Request], seconds: float, deliver: Callable[[int, Reply], None]
    ) -> None: ...

    def close(self) -> None: ...


def rejection(
    status: int, message: str, headers: Mapping[str, str], error_kind: ReplyError | None = None
) -> Reply:
    """Turn an HTTP error into a reply, which costs nothing."""
    if error_kind is None:
        transient = status in (408, 409, 429) or status >= 500
        if transient and headers.get("x-should-retry") != "false":
            error_kind = ReplyError.TRANSIENT
        elif status in (401, 402, 403, 404) or _WRONG_SETUP.search(message):
            error_kind = ReplyError.FATAL
        else:
            error_kind = ReplyError.FINAL
    return Reply(f"HTTP {status}: {message}", NO_CHARGE, error_kind, retry_after(headers))
