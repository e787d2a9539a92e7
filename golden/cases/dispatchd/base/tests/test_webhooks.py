import asyncio

import pytest

from dispatchd import signing
from dispatchd.webhooks import Sender, backoff

KEY = b"unit-test-key"


@pytest.fixture
def sender():
    return Sender(KEY, sleep=lambda seconds: asyncio.sleep(0))


class TestDelivery:
    async def test_merchant_can_verify(self, sender, merchant):
        assert await sender.send(merchant.url, {"ref": "A1", "address": "Mühlenweg 4"})
        (request,) = merchant.requests
        assert signing.verify(KEY, request.body, request.headers["X-Signature"])

    async def test_reaches_registered_url(self, sender, merchant):
        await sender.send(merchant.url + "?shop=12", {"ref": "A1"})
        assert merchant.requests[0].target == "/hooks?shop=12"

    async def test_recovers_from_outage(self, sender, merchant):
        merchant.statuses += [503, 429]
        assert await asyncio.wait_for(sender.send(merchant.url, {"ref": "A1"}), 1.5)
        assert len(merchant.requests) == 3

    async def test_gone_is_final(self, sender, merchant):
        merchant.statuses += [410]
        assert not await sender.send(merchant.url, {"ref": "A1"})
        assert len(merchant.requests) == 1


@pytest.mark.parametrize("attempt, seconds", [(0, 1), (3, 8), (9, 60)])
def test_backoff(attempt, seconds):
    assert backoff(attempt) == seconds
