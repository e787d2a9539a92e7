"""Lets models use tools for a bounded number of steps. Each step is a call like any other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from ..schemas.model import Answer, NoAnswer, Question, Step, ToolCall, Tooling, ToolUse, Usage
from .dispatcher import Dispatcher

MOST_STEPS = 4
_MOST_CALLS_A_STEP = 6


@dataclass
class Conversation:
    model: str
    question: Question[Any]
    use_tool: Callable[[ToolCall], str]
    usage: Usage = field(default_factory=Usage)

    @property
    def sent(self) -> str:
        steps = self.question.tooling.steps if self.question.tooling else ()
        return "\n".join(
            [self.question.text, *(result for step in steps for result in step.results)]
        )

    def conclude(self) -> None:
        if (tooling := self.question.tooling) and tooling.steps:
            self.question = replace(self.question, tooling=replace(tooling, must_answer=True))

    def go_on(self, use: ToolUse, tooling: Tooling) -> None:
        results = [self.use_tool(call) for call in use.calls[:_MOST_CALLS_A_STEP]]
        results += ["Too many calls in one step."] * (len(use.calls) - len(results))
        steps = (*tooling.steps, Step(use, tuple(results)))
        self.question = replace(
            self.question, tooling=Tooling(tooling.tools, steps, len(steps) >= MOST_STEPS)
        )


def converse(
    dispatcher: Dispatcher, conversations: Sequence[Conversation]
) -> list[Answer[Any] | NoAnswer]:
    """Advance all the conversations together, one step at a time."""
    ended: dict[int, Answer[Any] | NoAnswer] = {}
    while going := {n: each for n, each in enumerate(conversations) if n not in ended}:
        if not dispatcher.affords(2 * [(each.model, each.question) for each in going.values()]):
            for each in going.values():  # No room for another step and then an answer.
                each.conclude()
        outcomes = dispatcher.ask([(each.model, each.question) for each in going.values()])
        for (index, each), outcome in zip(going.items(), outcomes, strict=True):
            each.usage += outcome.usage
            if (
                isinstance(outcome, Answer)
                and isinstance(outcome.value, ToolUse)
                and each.question.tooling
            ):
                each.go_on(outcome.value, each.question.tooling)
            else:
                ended[index] = replace(outcome, usage=each.usage)
    return [ended[index] for index in range(len(conversations))]
