"""Carries requests through Anthropic's Message Batches, at half the price.

A batch is paid for once it is created, so its id is stored before we wait for it.
"""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anthropic
import msgspec
from msgspec import Struct
from tenacity import Retrying, retry_if_result, wait_exponential

from ..plumbing.storage import write_atomically
from .anthropic_api import Message, client_options, parameters, reply_of
from .wire import NO_CHARGE, Endpoint, Reply, ReplyError, Request

_VERSION = 1
_BACKOFF = wait_exponential(multiplier=0.5, max=30)
_NOT_WORTH_RESENDING = (
    "invalid_request_error",
    "authentication_error",
    "billing_error",
    "permission_error",
    "not_found_error",
)


class _Pending(Struct):
    version: int
    batches: dict[str, str]  # by the digest of a request


class MessageBatches:
    width = 5000  # Far below the API's 100,000 requests, so as to stay below its 256 MB.
    discounted = True

    def __init__(self, endpoint: Endpoint, state: Path) -> None:
        self._client = anthropic.Anthropic(**client_options(endpoint, timeout=120))
        self._state = state
        self._pending = _Pending(_VERSION, {})
        if state.exists():
            self._pending = msgspec.json.decode(state.read_bytes(), type=_Pending)
        if self._pending.version > _VERSION:
            raise ValueError(f"{state} is from a newer whyred")

    def carry(
        self, requests: Sequence[Request], seconds: float, deliver: Callable[[int, Reply], None]
    ) -> None:
        deadline = time.monotonic() + seconds
        waiting = {request.digest: index for index, request in enumerate(requests)}
        batches = self._pending.batches
        rest = Reply("the batch has not ended; run again to collect it", None, ReplyError.TRANSIENT)
        try:
            self._create([request for request in requests if request.digest not in batches])
            for batch in dict.fromkeys(batches[digest] for digest in waiting):
                if self._ended(batch, deadline):
                    for line in self._client.messages.batches.results(batch):
                        if line.custom_id in waiting:
                            deliver(waiting.pop(line.custom_id), _reply(line.result.to_dict()))
                            del batches[line.custom_id]
                    self._save()
        except anthropic.APIError as error:
            rest = reply_of(error)
            if isinstance(error, anthropic.NotFoundError):  # Results are kept for 29 days.
                batches.clear()
                self._save()
        for index in waiting.values():
            deliver(index, rest)

    def close(self) -> None:
        self._client.close()

    def _create(self, requests: list[Request]) -> None:
        if requests:
            entries: Any = [
                {"custom_id": each.digest, "params": parameters(each)} for each in requests
            ]
            batch = self._client.messages.batches.create(requests=entries)
            self._pending.batches.update((each.digest, batch.id) for each in requests)
            self._save()

    def _ended(self, batch: str, deadline: float) -> bool:
        """Poll the batch until it ends or the deadline passes, and tell whether it ended."""
        retrying = Retrying(
            retry=retry_if_result(lambda status: status != "ended"),
            wait=lambda state: max(0, min(_BACKOFF(state), deadline - time.monotonic())),
            stop=lambda _: time.monotonic() >= deadline,
            retry_error_callback=lambda _: "late",
        )
        retrieve = self._client.messages.batches.retrieve
        return retrying(lambda: retrieve(batch).processing_status) == "ended"

    def _save(self) -> None:
        write_atomically(self._state, msgspec.json.encode(self._pending))


def _reply(result: dict[str, Any]) -> Reply:
    match result:
        case {"type": "succeeded", "message": message}:
            try:
                return msgspec.convert(message, Message).reply()
            except msgspec.ValidationError as error:
                return Reply(f"the result is no message ({error})", None, ReplyError.FINAL)
        case {"error": {"error": {"type": kind, "message": message}}}:
            error_kind = ReplyError.FINAL if kind in _NOT_WORTH_RESENDING else ReplyError.TRANSIENT
            return Reply(f"{kind}: {message}", NO_CHARGE, error_kind)
        case _:
            return Reply(f"the request was {result.get('type')}", NO_CHARGE, ReplyError.FINAL)
