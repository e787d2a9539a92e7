"""Defines what passes between whyred and a model."""

from enum import StrEnum
from typing import Any, Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Usage(Struct, frozen=True):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = 0.0  # None where the price is unknown

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.usd is None or other.usd is None else round(self.usd + other.usd, 9),
        )


class Tool(Struct, frozen=True):
    name: str
    description: str
    schema: dict[str, Any]


class ToolCall(Struct, frozen=True):
    id: str
    name: str
    arguments: str  # JSON, as the model wrote it


class ToolUse(Struct, frozen=True):
    """In this turn, a model asks for tools instead of answering."""

    calls: tuple[ToolCall, ...]
    turn: str  # JSON, which its provider wants back unchanged


class Step(Struct, frozen=True):
    use: ToolUse
    results: tuple[str, ...]


class Tooling(Struct, frozen=True):
    tools: tuple[Tool, ...]
    steps: tuple[Step, ...] = ()
    must_answer: bool = False


class Question(Struct, Generic[T], frozen=True):
    prompt: str  # the name and version of its prompt file
    system: str
    text: str
    answer_type: type[T]
    max_output: int = 4096
    sample: int = 0  # tells repeats of one question apart, so that each is really asked
    tooling: Tooling | None = None


class Answer(Struct, Generic[T], frozen=True):
    value: T
    usage: Usage
    recorded: bool = False


class Shortfall(StrEnum):
    API_ERROR = "api_error"
    BUDGET_EXHAUSTED = "budget_exhausted"
    PROBE_FAILED = "probe_failed"


class NoAnswer(Struct, frozen=True):
    shortfall: Shortfall
    reason: str
    usage: Usage = Usage()
