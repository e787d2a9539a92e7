import asyncio

from . import signing, transport


def backoff(attempt):
    """Seconds to wait after the given attempt."""
    return min(2**attempt, 60)


def retryable(status):
    return status in (408, 429) or status >= 500


class Sender:
    def __init__(self, key, attempts=3, concurrency=2, sleep=asyncio.sleep):
        self.key = key
        self.attempts = attempts
        self._slots = asyncio.Semaphore(concurrency)
        self._sleep = sleep

    async def send(self, url, event):
        body = signing.encode(event)
        headers = {"Content-Type": "application/json", "X-Signature": signing.sign(self.key, body)}
        for attempt in range(self.attempts):
            async with self._slots:
                status = await transport.post(url, body, headers)
            if not retryable(status):
                return status < 300
            if attempt + 1 < self.attempts:
                await self._sleep(backoff(attempt))
        return False
