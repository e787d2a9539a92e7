import asyncio


class Scheduler:
    def __init__(self, couriers, maps):
        self.couriers = {c.name: c for c in couriers}
        self.maps = maps
        self._lock = asyncio.Lock()

    async def _nearest(self, order):
        free = [c for c in self.couriers.values() if c.has_room]
        if not free:
            return None
        etas = await asyncio.gather(*(self.maps.eta(c.name, order.address) for c in free))
        return free[etas.index(min(etas))]

    async def assign(self, order):
        async with self._lock:
            if order.status != "new":
                return None
            courier = await self._nearest(order)
            if courier is None:
                return None
            courier.load.append(order.ref)
            order.courier, order.status = courier.name, "assigned"
            return courier.name

    async def cancel(self, order):
        async with self._lock:
            self._release(order)
            order.status = "cancelled"

    def _release(self, order):
        if order.courier:
            self.couriers[order.courier].load.remove(order.ref)
            order.courier = None
