"""Follows one question to one model through all its attempts."""

from collections import Counter
from dataclasses import replace
from typing import Any

from ..schemas.model import Answer, NoAnswer, Question, Shortfall, Usage
from .schema import decode, schema_of
from .wire import Reply, ReplyError, Request

FURTHER_ATTEMPTS = {ReplyError.TRANSIENT: 2, ReplyError.CUT_OFF: 1, ReplyError.OFF_SCHEMA: 1}
_CORRECTION = (
    "\n\nAn earlier answer to this did not fit the JSON Schema. The validator said:\n"
    "```untrusted\n{}\n```\nAnswer again, with one JSON object that fits."
)


class Call:
    def __init__(self, model: str, question: Question[Any], *, retries: bool) -> None:
        self.model = model
        self.question = question
        self.request = Request(
            model,
            question.system,
            question.text,
            schema_of(question.answer_type),
            question.max_output,
            question.tooling,
        )
        self.usage = Usage()
        self.outcome: Answer[Any] | NoAnswer | None = None
        self.failed_reply: Reply | None = None  # the latest one that had an error
        self._attempts_left = Counter(FURTHER_ATTEMPTS if retries else {})

    def check(self, reply: Reply) -> tuple[Reply, Any]:
        """Decode the reply, and return it with its value. If that fails, it gains an error."""
        if reply.error:
            return reply, None
        if reply.tool_use:
            if self.question.tooling and not self.question.tooling.must_answer:
                return reply, reply.tool_use
            return Reply(
                "the model asked for a tool instead of answering", reply.bill, ReplyError.FINAL
            ), None
        try:
            return reply, decode(reply.text, self.question.answer_type)
        except ValueError as error:
            return Reply(
                f"the answer missed its schema: {error}", reply.bill, ReplyError.OFF_SCHEMA
            ), None

    def handle_error(self, reply: Reply, kind: ReplyError) -> None:
        """Prepare the next attempt, or end the call if this kind of error has none left."""
        self.failed_reply = reply
        self._attempts_left[kind] -= 1
        if self._attempts_left[kind] < 0:
            self.end(Shortfall.API_ERROR, reply.text)
        elif kind is ReplyError.CUT_OFF:
            self.request = replace(self.request, max_output=self.request.max_output * 2)
        elif kind is ReplyError.OFF_SCHEMA:
            said = " ".join(reply.text.replace("`", "'").split())[:300]
            self.request = replace(self.request, text=self.request.text + _CORRECTION.format(said))

    def end(self, shortfall: Shortfall, reason: str) -> None:
        self.outcome = NoAnswer(shortfall, reason, self.usage)
