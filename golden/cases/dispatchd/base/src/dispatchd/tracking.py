class Tracker:
    def __init__(self, maps):
        self.maps = maps
        self._latest = {}

    async def ping(self, courier, seq, point):
        street = await self.maps.street(point)
        if seq > self._latest.get(courier, (-1, None))[0]:
            self._latest[courier] = (seq, street)

    def where(self, courier):
        return self._latest.get(courier, (-1, None))[1]
