import asyncio

from dispatchd import health
from dispatchd.config import Settings
from dispatchd.webhooks import Sender


async def test_health_answers():
    async with await health.serve(Settings.from_env()) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        writer.write(b"GET / HTTP/1.1\r\n\r\n")
        assert (await reader.read()).endswith(b"ok")
        writer.close()


async def test_configured_sender_delivers(merchant):
    sender = Sender(Settings.from_env().signing_key)
    assert await sender.send(merchant.url, {"type": "ping"})
