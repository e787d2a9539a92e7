import asyncio


class Outbox:
    """Groups events into batches and hands them to a sink in the background."""

    def __init__(self, sink, size=2):
        self.sink = sink
        self.size = size
        self._buffer = []
        self._tasks = set()

    def put(self, event):
        self._buffer.append(event)
        if len(self._buffer) >= self.size:
            self._flush()

    def _flush(self):
        batch, self._buffer = self._buffer, []
        if batch:
            task = asyncio.create_task(self.sink(batch))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def close(self):
        self._flush()
        await asyncio.gather(*self._tasks)
