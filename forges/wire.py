"""What the clients of all forges share: one request, its answer, and further attempts."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import httpx
import msgspec
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    wait_random_exponential,
)

from .forge import ForgeError

_T = TypeVar("_T")

BACKOFF = wait_random_exponential(multiplier=1, min=0.25, max=4)
MOST_PAGES = 50
_LONGEST_WAIT = 15


def request(
    forge: str, method: str, url: str, headers: Mapping[str, str], body: Any = None
) -> httpx.Response:
    """It follows no redirect, so the token in the headers goes to no other host."""
    try:
        return httpx.request(method, url, headers=headers, json=body, timeout=15)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise ForgeError(f"{forge} could not be reached ({type(error).__name__})", 0) from error


def decoded(forge: str, response: httpx.Response, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(response.content, type=kind)
    except msgspec.DecodeError as error:
        raise ForgeError(f"{forge}'s answer could not be read ({error})") from error


def with_retries(action: Callable[[], _T]) -> _T:
    def wait_of(error: BaseException | None) -> float | None:
        return error.wait if isinstance(error, ForgeError) else None

    def pause(state: RetryCallState) -> float:
        return max(wait_of(state.outcome and state.outcome.exception()) or 0, BACKOFF(state))

    worth_it = retry_if_exception(
        lambda error: (wait := wait_of(error)) is not None and wait <= _LONGEST_WAIT
    )
    return Retrying(retry=worth_it, wait=pause, stop=stop_after_attempt(3), reraise=True)(action)
