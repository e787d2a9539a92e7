"""One account of tokens, dollars and time. No call is sent that could take it past a limit."""

from dataclasses import dataclass
from time import monotonic

from ..schemas.model import Usage


@dataclass(frozen=True)
class Limits:
    tokens: int = 200_000
    usd: float = 1.0
    seconds: float = 300.0


class Ledger:
    """Used from one thread, so the order of reservations is the order of the questions."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._deadline = monotonic() + limits.seconds
        self._open: list[tuple[Usage, float]] = []
        self._tokens = 0
        self._usd = 0.0
        self._dearest_token = 0.0  # stands in for an unknown price, once a bill has shown one

    @property
    def seconds_left(self) -> float:
        return self._deadline - monotonic()

    def reserve(self, most: Usage) -> str | None:
        """Set aside the most that a call can cost, or say which limit forbids it."""
        usd = most.tokens * self._dearest_token if most.usd is None else most.usd
        if self.seconds_left <= 0:
            return f"the deadline of {self._limits.seconds:g} s passed"
        if (
            self._tokens + sum(each.tokens for each, _ in self._open) + most.tokens
            > self._limits.tokens
        ):
            return f"the next call could pass the limit of {self._limits.tokens:,} tokens"
        unknown_against_nothing = most.usd is None and self._usd >= self._limits.usd
        if (
            self._usd + sum(held for _, held in self._open) + usd > self._limits.usd
            or unknown_against_nothing
        ):
            return f"the next call could pass the limit of ${self._limits.usd:g}"
        self._open.append((most, usd))
        return None

    def settle(self, spent: Usage) -> None:
        """Close the oldest reservation."""
        self._open.pop(0)
        self._tokens += spent.tokens
        self._usd += spent.tokens * self._dearest_token if spent.usd is None else spent.usd
        if spent.usd and spent.tokens:
            self._dearest_token = max(self._dearest_token, spent.usd / spent.tokens)
