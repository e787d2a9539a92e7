import asyncio

from claimsdesk.notify import notify_all

from .support import ANA, BEN, CHO


class Outbox:
    def __init__(self):
        self.sent = []

    async def send(self, address, text):
        self.sent.append(address)


def test_everyone_is_told():
    outbox = Outbox()
    assert asyncio.run(notify_all(outbox, [ANA, BEN], "Paid")) == []
    assert set(outbox.sent) == {ANA, BEN}


def test_a_bounce_is_reported():
    class Bouncing:
        async def send(self, address, text):
            if address == BEN:
                raise ConnectionError("mailbox full")

    assert asyncio.run(notify_all(Bouncing(), [ANA, BEN, CHO], "Paid")) == [BEN]
