import asyncio

import pytest

from dispatchd.models import Courier, Order
from dispatchd.scheduler import Scheduler


@pytest.fixture
def scheduler(maps):
    return Scheduler([Courier("van-1", 3), Courier("bike-1", 1)], maps)


class TestAssign:
    async def test_picks_shortest_eta(self, scheduler):
        assert await scheduler.assign(Order("A1")) == "bike-1"

    async def test_burst_respects_capacity(self, scheduler):
        names = await asyncio.gather(*(scheduler.assign(Order(f"A{n}")) for n in range(3)))
        assert sorted(names) == ["bike-1", "van-1", "van-1"]


class TestCancel:
    async def test_frees_the_courier(self, scheduler):
        order = Order("A1")
        await scheduler.assign(order)
        await scheduler.cancel(order)
        assert scheduler.couriers["bike-1"].has_room

    async def test_customer_changes_mind(self, scheduler):
        order = Order("A1")

        async def customer():
            await asyncio.sleep(0.011)
            await scheduler.cancel(order)

        await asyncio.gather(scheduler.assign(order), customer())
        assert (order.status, order.courier) == ("cancelled", None)
