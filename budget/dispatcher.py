"""Puts questions to models, in order, for as long as the ledger allows.

Calls go out in waves. All that touches the ledger happens between waves, on one thread and in the
questions' order, so the same input spends the budget the same way however fast the replies come.
A model with no known price gets one call alone, whose bill shows what a wave would cost.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from msgspec import json, to_builtins
from msgspec.structs import replace
from tenacity import RetryCallState, Retrying, retry_if_result, wait_random_exponential

from ..schemas.model import Answer, NoAnswer, Question, Shortfall, ToolUse, Usage
from .audit import audited, least_input, lost_input
from .call import Call
from .ledger import Ledger
from .prices import Price, list_price
from .recordings import Recordings, key
from .schema import decode
from .wire import Bill, Carrier, Reply, ReplyError

LONGEST_WAIT = 20.0
BACKOFF = wait_random_exponential(multiplier=1, min=0.25, max=8)
_NOT_RECORDED = (
    "no answer is recorded, and the run may only replay. Recorded answers are a cache of exact "
    "prompts, and this prompt differs from any there, as it may after an upgrade of whyred. "
    "Run once without `--replay-only` to record it"
)


@dataclass(frozen=True)
class Terms:
    price: Price | None = None  # instead of the list price
    retries: bool = True
    redact: Callable[[str], str] = str  # applied to whatever is recorded
    warn: Callable[[str], object] = str
    hide: Callable[[str], str] = str  # applied to a prompt, for secrets found since it was written


class Dispatcher:
    def __init__(
        self, carrier: Carrier | None, ledger: Ledger, recordings: Recordings, terms: Terms
    ) -> None:
        """Without a carrier, the dispatcher only replays recorded answers."""
        self.width = carrier.width if carrier else 1
        self._carrier = carrier
        self._ledger = ledger
        self._recordings = recordings
        self._terms = terms
        self._exhausted: str | None = None
        self._barred: dict[str, str] = {}  # by model
        self._cutting: set[str] = set()  # the models whose server has cut a prompt
        self._billed: set[str] = set()  # the models that have sent a bill

    def ask(self, questions: Sequence[tuple[str, Question[Any]]]) -> list[Answer[Any] | NoAnswer]:
        """Put each question to its model. One that is repeated is paid for once."""
        questions = [(model, self._hidden(question)) for model, question in questions]
        keys = [key(*each) for each in questions]
        calls = {
            k: Call(*each, retries=self._terms.retries)
            for k, each in zip(keys, questions, strict=True)
        }
        due = [call for call in calls.values() if not self._replayed(call)]
        for start in range(0, len(due), self.width):
            retrying = Retrying(retry=retry_if_result(bool), wait=self._wait)
            with self._ledger.calling():
                retrying(self._attempt, due[start : start + self.width])
        outcomes: list[Answer[Any] | NoAnswer] = []
        seen: set[str] = set()
        for each in keys:
            outcome = calls[each].outcome
            assert outcome is not None
            outcomes.append(replace(outcome, usage=Usage()) if each in seen else outcome)
            seen.add(each)
        return outcomes

    def affords(self, questions: Sequence[tuple[str, Question[Any]]]) -> bool:
        """Tell whether all these questions would fit the budget at once, at their highest cost."""
        trial = deepcopy(self._ledger)
        calls = (Call(*each, retries=False) for each in questions)
        return not any(trial.reserve(self._most(call), call.model) for call in calls)

    def close(self) -> None:
        if self._carrier:
            self._carrier.close()

    def _hidden(self, question: Question[Any]) -> Question[Any]:
        """Hide newly learnt secrets, except in a conversation, whose turns the model signs."""
        if question.tooling:
            return question
        return replace(question, text=self._terms.hide(question.text))

    def _replayed(self, call: Call) -> bool:
        recorded = self._recordings.find(call.model, call.question) or ""
        for kind in (call.question.answer_type, *([ToolUse] if call.question.tooling else [])):
            with suppress(ValueError):
                call.outcome = Answer(decode(recorded, kind), Usage(), recorded=True)
        return call.outcome is not None

    def _attempt(self, wave: list[Call]) -> list[Call]:
        """Give each open call one attempt, and return those that are worth another."""
        waiting = [call for call in wave if call.outcome is None]
        while waiting := [call for call in waiting if not self._ended_early(call)]:
            admitted = self._admitted(waiting)
            self._send(admitted)
            waiting = waiting[len(admitted) :]
        return [call for call in wave if call.outcome is None]

    def _admitted(self, waiting: list[Call]) -> list[Call]:
        """Reserve budget for as many of the first calls as may go out together, and return them."""
        admitted: list[Call] = []
        for call in waiting:
            most = self._most(call)
            goes_alone = most.usd is None and call.model not in self._billed
            if goes_alone and admitted:
                break
            if refusal := self._ledger.reserve(most, call.model):
                # While others hold reservations, it may yet fit once they settle.
                self._exhausted = None if admitted else refusal
                break
            admitted.append(call)
            if goes_alone:
                break
        return admitted

    def _ended_early(self, call: Call) -> bool:
        if self._carrier is None:
            call.end(Shortfall.API_ERROR, _NOT_RECORDED)
        elif call.model in self._barred:
            call.end(Shortfall.API_ERROR, self._barred[call.model])
        elif self._exhausted:
            after = f", after: {call.failed_reply.text}" if call.failed_reply else ""
            call.end(Shortfall.BUDGET_EXHAUSTED, self._exhausted + after)
        return call.outcome is not None

    def _send(self, calls: list[Call]) -> None:
        replies: dict[int, tuple[Reply, Any, Bill]] = {}

        def deliver(index: int, reply: Reply) -> None:
            call = calls[index]
            checked, value = call.check(reply)
            replies[index] = checked, value, audited(call.request, reply)
            if lost_input(call.request, reply):
                self._warn_of_cut(call)
            elif value is not None:  # Now: an interruption must lose none.
                self._record(call, value)

        if calls and self._carrier:
            self._carrier.carry(
                [call.request for call in calls], self._ledger.seconds_left, deliver
            )
        for index, call in enumerate(calls):
            reply, value, bill = replies[index]
            spent = self._cost(call.model, bill)
            self._ledger.settle(spent)
            call.usage += spent
            if reply.error is None or (reply.bill and reply.bill.usd):
                self._billed.add(call.model)
            if reply.error is None:
                call.outcome = Answer(value, call.usage)
                continue
            call.handle_error(reply, reply.error)
            if reply.error is ReplyError.FATAL:
                self._barred.setdefault(call.model, reply.text)

    def _warn_of_cut(self, call: Call) -> None:
        if call.model not in self._cutting:
            self._cutting.add(call.model)
            self._terms.warn(
                f"the server of {call.model} seems to have cut a prompt of at least "
                f"{least_input(call.request):,} tokens. Such answers are unreliable, and are not "
                "recorded. Give it a longer context (in Ollama, OLLAMA_CONTEXT_LENGTH)."
            )

    def _record(self, call: Call, value: object) -> None:
        """Store an answer redacted. A signed turn with tools is dropped if that would change it."""
        redacted = self._redacted(value)
        if not isinstance(value, ToolUse) or redacted == json.encode(value).decode():
            self._recordings.keep(call.model, call.question, redacted)

    def _redacted(self, value: object) -> str:
        def clean(node: Any) -> Any:
            match type(node).__name__:
                case "dict":
                    return {name: clean(each) for name, each in node.items()}
                case "list" | "tuple":
                    return [*map(clean, node)]
                case "str":
                    return self._terms.redact(node)
                case _:
                    return node

        return json.encode(clean(to_builtins(value))).decode()

    def _most(self, call: Call) -> Usage:
        """Return the most that the call's next attempt could cost."""
        return self._cost(call.model, Bill(call.request.most_input, call.request.max_output))

    def _cost(self, model: str, bill: Bill) -> Usage:
        """Price the bill's tokens, or take the provider's own cost if that is higher."""
        usd = bill.usd
        if price := self._terms.price or list_price(model, bill.input_tokens):
            price = price.halved() if self._carrier and self._carrier.discounted else price
            usd = max(usd or 0.0, price.of(bill.input_tokens, bill.output_tokens))
        return Usage(1, bill.input_tokens, bill.output_tokens, usd)

    def _wait(self, state: RetryCallState) -> float:
        calls: list[Call] = state.outcome.result() if state.outcome else []
        failed = filter(None, (c.failed_reply for c in calls if c.model not in self._barred))
        asked = [each.retry_after for each in failed if each.error is ReplyError.TRANSIENT]
        if not asked or self._exhausted:
            return 0
        return max(0, min(max(*asked, BACKOFF(state)), LONGEST_WAIT, self._ledger.seconds_left))
