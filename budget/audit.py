"""Checks a provider's bill against what we can count ourselves."""

import re

from .wire import NO_CHARGE, Bill, Reply, ReplyError, Request

# Tokenisers split text into such pieces first, and then make one token or more of each.
_PIECE = re.compile(r"[^\w\s]?[^\W\d_]+|\d{1,3}|[^\w\s]+")
_CLEARLY_FEWER = 0.8


def least_tokens(*texts: str) -> int:
    """Count words, numbers and runs of punctuation. No tokeniser makes fewer tokens than that."""
    return sum(len(_PIECE.findall(text)) for text in texts)


def least_input(request: Request) -> int:
    steps = request.tooling.steps if request.tooling else ()
    results = (result for step in steps for result in step.results)
    return least_tokens(request.system, request.text, *results)


def audited(request: Request, reply: Reply) -> Bill:
    """Raise the reply's bill to our own count. A missing bill costs the whole reservation."""
    bill = reply.bill or Bill()
    if bill == NO_CHARGE:
        return bill
    if not bill.input_tokens:
        most_output = max(bill.output_tokens, request.max_output)
        return Bill(request.most_input, most_output, bill.usd)
    return Bill(
        max(bill.input_tokens, least_input(request)),
        max(bill.output_tokens, _least_output(request, reply)),
        bill.usd,
    )


def lost_input(request: Request, reply: Reply) -> bool:
    """Tell whether the bill shows that the server dropped part of the prompt, as Ollama does."""
    read = reply.bill.input_tokens if reply.bill else 0
    return 0 < read < least_input(request) * _CLEARLY_FEWER


def _least_output(request: Request, reply: Reply) -> int:
    if reply.error:
        return request.max_output if reply.error is ReplyError.CUT_OFF else 0
    calls = reply.tool_use.calls if reply.tool_use else ()
    return least_tokens(reply.text, *(call.arguments for call in calls))
