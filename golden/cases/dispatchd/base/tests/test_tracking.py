import asyncio

from dispatchd.tracking import Tracker


class TestTracker:
    async def test_ignores_older_ping(self, maps):
        tracker = Tracker(maps)
        await tracker.ping("bike-1", 5, (5, 0))
        await tracker.ping("bike-1", 4, (4, 0))
        assert tracker.where("bike-1") == "Street 5"

    async def test_buffered_pings(self, maps):
        tracker = Tracker(maps)
        await asyncio.gather(tracker.ping("bike-1", 1, (1, 0)), tracker.ping("bike-1", 2, (2, 0)))
        assert tracker.where("bike-1") == "Street 2"
