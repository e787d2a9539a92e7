"""Carries requests to their providers side by side, each under a wall-clock limit."""

import asyncio
from collections.abc import Callable, Mapping, Sequence

from .wire import NO_CHARGE, Endpoint, Provider, Reply, ReplyError, Request


class Direct:
    discounted = False

    def __init__(
        self, endpoints: Mapping[str, Endpoint], timeout: float = 120, width: int = 4
    ) -> None:
        self.width = width
        self._endpoints = endpoints  # by model
        self._timeout = timeout
        self._providers: dict[Endpoint, Provider] = {}
        self._loop = asyncio.Runner()

    def carry(
        self, requests: Sequence[Request], seconds: float, deliver: Callable[[int, Reply], None]
    ) -> None:
        async def one(index: int, request: Request) -> None:
            deliver(index, await self._send(request, min(seconds, self._timeout)))

        async def every() -> None:
            await asyncio.gather(*(one(*each) for each in enumerate(requests)))

        self._loop.run(every())

    def close(self) -> None:
        with self._loop:
            for provider in self._providers.values():
                self._loop.run(provider.close())

    async def _send(self, request: Request, seconds: float) -> Reply:
        if request.model not in self._endpoints:
            return Reply("there is no API key for it", NO_CHARGE, ReplyError.FATAL)
        try:
            provider = self._provider(self._endpoints[request.model])
            async with asyncio.timeout(seconds):
                return await provider.send(request)
        except TimeoutError:
            return Reply(f"no answer within {seconds:.3g} s", None, ReplyError.TRANSIENT)
        except Exception as error:  # Neither client wraps everything: a bad URL, a bad header.
            return Reply(f"{type(error).__name__}: {error}", None, ReplyError.FINAL)

    def _provider(self, endpoint: Endpoint) -> Provider:
        if endpoint not in self._providers:
            if endpoint.api == "anthropic":
                from .anthropic_api import AnthropicApi as Api
            else:
                from .openai_api import OpenAiApi as Api
            self._providers[endpoint] = Api(endpoint)
        return self._providers[endpoint]
