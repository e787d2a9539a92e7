import asyncio
import random
from types import SimpleNamespace

import pytest


async def round_trip():
    await asyncio.sleep(random.uniform(0.001, 0.015))


class FakeMaps:
    ETAS = {"bike-1": 4, "bike-2": 7, "van-1": 12}

    async def eta(self, courier, address):
        await round_trip()
        return self.ETAS[courier]

    async def street(self, point):
        await round_trip()
        return f"Street {point[0]}"


class FakeBroker:
    def __init__(self):
        self.events = []

    async def publish(self, batch):
        await round_trip()
        self.events.extend(batch)


@pytest.fixture
def maps():
    return FakeMaps()


@pytest.fixture
def broker():
    return FakeBroker()


@pytest.fixture
async def merchant():
    state = SimpleNamespace(requests=[], statuses=[])

    async def handle(reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        body = await reader.readexactly(int(headers["Content-Length"]))
        state.requests.append(SimpleNamespace(target=first.split()[1], headers=headers, body=body))
        status = state.statuses.pop(0) if state.statuses else 200
        writer.write(b"HTTP/1.1 %d -\r\nContent-Length: 0\r\n\r\n" % status)
        writer.close()

    async with await asyncio.start_server(handle, "127.0.0.1", 0) as server:
        state.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/hooks"
        yield state
