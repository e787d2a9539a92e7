from dispatchd.outbox import Outbox


class TestOutbox:
    async def test_close_sends_partial_batch(self, broker):
        outbox = Outbox(broker.publish)
        outbox.put("a")
        await outbox.close()
        assert broker.events == ["a"]

    async def test_every_event_is_published(self, broker):
        outbox = Outbox(broker.publish)
        for event in "abc":
            outbox.put(event)
        await outbox.close()
        assert sorted(broker.events) == ["a", "b", "c"]
