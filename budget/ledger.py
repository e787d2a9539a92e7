"""Counts tokens, dollars and time, and refuses any call that could pass a limit."""

from collections.abc import Collection, Generator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from ..schemas.model import Usage

_DEAREST_OUTPUT = 8  # An output token is taken to cost from one to so many input tokens.


@dataclass(frozen=True)
class Limits:
    tokens: int = 200_000
    usd: float = 1.0
    seconds: float = 300.0


class _Reservation(NamedTuple):
    model: str
    tokens: int
    usd: float


class _Rate(NamedTuple):
    """A bill names one sum for input and output, so it is read in both extreme ways."""

    token: float  # dollars a token, if input and output cost the same
    weighted: float  # dollars an input token, if output is at its dearest

    def most(self, usage: Usage) -> float:
        return max(usage.tokens * self.token, _weight(usage) * self.weighted)


class Ledger:
    """The ledger is used from one thread, so it reserves in the order of the questions."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._seconds = 0.0
        self._calling_since: float | None = None
        self._open: list[_Reservation] = []
        self._tokens = 0
        self._usd = 0.0
        self._rates: dict[str, _Rate] = {}  # by model, the dearest that its bills have shown

    @property
    def seconds_left(self) -> float:
        running = 0 if self._calling_since is None else monotonic() - self._calling_since
        return self._limits.seconds - self._seconds - running

    @contextmanager
    def calling(self) -> Generator[None]:
        """Only this time counts towards the deadline, and not that of experiments in between."""
        self._calling_since = since = monotonic()
        try:
            yield
        finally:
            self._seconds, self._calling_since = self._seconds + monotonic() - since, None

    def reserve(self, most: Usage, model: str = "") -> str | None:
        """Set aside the most that a call can cost, or say which limit forbids it."""
        usd = self._rate_of(model).most(most) if most.usd is None else most.usd
        if self.seconds_left <= 0:
            return f"the deadline of {self._limits.seconds:g} s passed"
        held_tokens = sum(each.tokens for each in self._open)
        if self._tokens + held_tokens + most.tokens > self._limits.tokens:
            return f"the next call could pass the limit of {self._limits.tokens:,} tokens"
        unknown_against_nothing = most.usd is None and self._usd >= self._limits.usd
        if (
            self._usd + sum(each.usd for each in self._open) + usd > self._limits.usd
            or unknown_against_nothing
        ):
            return f"the next call could pass the limit of ${self._limits.usd:g}"
        self._open.append(_Reservation(model, most.tokens, usd))
        return None

    def settle(self, spent: Usage) -> None:
        """Close the oldest reservation."""
        model = self._open.pop(0).model
        self._tokens += spent.tokens
        self._usd += spent.tokens * self._rate_of(model).token if spent.usd is None else spent.usd
        if spent.usd and spent.tokens:
            shown = _Rate(spent.usd / spent.tokens, spent.usd / _weight(spent))
            self._rates[model] = _dearest([shown, self._rates.get(model, shown)])

    def _rate_of(self, model: str) -> _Rate:
        """Return the model's rate or, until its bill names a cost, the highest of the others."""
        return self._rates.get(model) or _dearest(self._rates.values())


def _dearest(rates: Collection[_Rate]) -> _Rate:
    return _Rate(
        max((each.token for each in rates), default=0),
        max((each.weighted for each in rates), default=0),
    )


def _weight(usage: Usage) -> int:
    return usage.input_tokens + _DEAREST_OUTPUT * usage.output_tokens
