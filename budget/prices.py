"""Lists the prices of models in dollars per million tokens, as of December 2026.

They come from https://platform.claude.com/docs/en/about-claude/pricing and the models' pages.
"""

import re
from typing import NamedTuple


class Price(NamedTuple):
    input: float
    output: float

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6

    def halved(self) -> "Price":
        return Price(self.input / 2, self.output / 2)


_ANTHROPIC = {
    "claude-haiku-4-5": Price(1, 5),
    "claude-haiku-5-5": Price(0.1, 0.5),
    "claude-sonnet-4-6": Price(3, 15),
    "claude-sonnet-5": Price(2, 10),
    "claude-sonnet-5-5": Price(2, 10),
    "claude-sonnet-5-6": Price(2, 10),
    "claude-opus-4-5": Price(5, 25),
    "claude-opus-4-6": Price(5, 25),
    "claude-opus-4-7": Price(5, 25),
    "claude-opus-4-8": Price(5, 25),
    "claude-opus-5": Price(5, 25),
    "claude-opus-5-5": Price(4, 20),
    "claude-opus-5-6": Price(4, 20),
    "claude-fable-5": Price(10, 50),
    "claude-fable-5-1": Price(10, 50),
    "claude-fable-5-2": Price(8, 40),
    "claude-mythos-5": Price(10, 50),
    "claude-mythos-5-1": Price(10, 50),
    "claude-mythos-5-2": Price(8, 40),
}
_SNAPSHOT_DATE = re.compile(r"-\d{8}$")
_LONG_PROMPT = 100_000
_OF_LONG_PROMPTS = {"claude-haiku-5-5": Price(0.5, 2.5)}


def list_price(model: str, input_tokens: int = 0) -> Price | None:
    if model.endswith(":free"):
        return Price(0, 0)
    model = _SNAPSHOT_DATE.sub("", model)
    if input_tokens > _LONG_PROMPT and model in _OF_LONG_PROMPTS:
        return _OF_LONG_PROMPTS[model]
    return _ANTHROPIC.get(model)
