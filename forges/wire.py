"""What the clients of all forges share: one request, its answer, and further attempts."""

from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from time import monotonic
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

from .forge import ForgeError, NotFound, Refused

_T = TypeVar("_T")

BACKOFF = wait_random_exponential(multiplier=1, min=0.25, max=4)
MOST_PAGES = 50
LARGEST_HISTORY = 200_000_000  # bytes; a million tests take about 120 million
_LONGEST_WAIT = 15
_LONGEST_DOWNLOAD = 60  # seconds


def request(
    forge: str, method: str, url: str, headers: Mapping[str, str], body: Any = None
) -> httpx.Response:
    """It follows no redirect, so the token in the headers goes to no other host."""
    payload: dict[str, Any] = {"content" if isinstance(body, bytes) else "json": body}
    with _reaching(forge):
        return httpx.request(method, url, headers=headers, timeout=15, **payload)


def download(
    host: str, url: str, what: str, limit: int, login: tuple[str, str] | None = None
) -> bytes:
    """Fetches at most `limit` bytes. After a redirect to another host, the login stays behind."""
    data, deadline = bytearray(), monotonic() + _LONGEST_DOWNLOAD
    plain = {"Accept-Encoding": "identity"}
    with (
        _reaching(host),
        httpx.stream(
            "GET", url, headers=plain, auth=login, follow_redirects=True, timeout=15
        ) as reply,
    ):
        if not reply.is_success:
            is_absent = reply.status_code == 404 and not reply.history
            cause = f"{host} answered HTTP {reply.status_code}"
            raise (NotFound if is_absent else ForgeError)(
                cause, 0 if reply.is_server_error else None
            )
        for chunk in reply.iter_raw():
            data += chunk
            if len(data) > limit:
                raise too_large(what, limit)
            if monotonic() > deadline:
                raise ForgeError(f"the download took more than {_LONGEST_DOWNLOAD} seconds")
    return bytes(data)


def too_large(what: str, limit: int) -> Refused:
    return Refused(f"{what} is larger than {limit:,} bytes")


@contextmanager
def _reaching(host: str) -> Generator[None]:
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise ForgeError(f"{host} could not be reached ({type(error).__name__})", 0) from error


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
