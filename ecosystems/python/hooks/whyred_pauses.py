"""Holds whoever reaches a chosen line. Rewritten code calls it, under the name `__whyred__`."""

from __future__ import annotations

import os
import re
import sys
import time
from itertools import count

from whyred_threads import MAIN, Threads, running_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator
    from typing import Any

    from whyred_overlap import Overlap
    from whyred_record import Record

# A pause holds at least so many arrivals, and further ones until it has taken so many seconds.
_FEWEST_HELD, _MOST_DELAY = 3, 1.0
_OF_TESTS = re.compile(r"(?:^|/)(?:tests?/|(?:conftest|tests?|test_\w*|\w*_test)\.py$)")


class Pauses:
    def __init__(self, disturbance: dict[str, Any], record: Record, overlap: Overlap) -> None:
        self._sleep = time.sleep  # before a test can patch it
        self._record, self._overlap = record, overlap
        self._patience: int = disturbance.get("patience", 1)
        self._wait: dict[str, Any] = disturbance.get("wait") or {}
        self._at: dict[tuple[str, int], list[Any]] = {}
        for pause in disturbance.get("pauses", ()):
            self._at.setdefault((pause["path"], pause["line"]), []).append(pause)
        if overlap.place:
            self._at.setdefault(overlap.place, [])
        self._arrivals: dict[int, Iterator[int]] = {}  # at each pause; empty until a test begins
        self._has_begun = False
        self._threads = Threads(record.uses.add)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.become_a_child)

    def lines_in(self, path: str) -> set[int]:
        return {line for file, line in self._at if file == path}

    def wait_in(self, path: str) -> int:
        """The line before which the test is to wait, or 0."""
        return self._wait["line"] if self._wait.get("path") == path else 0

    def is_patient_in(self, path: str) -> bool:
        return self._patience > 1 and bool(_OF_TESTS.search(path))

    def begin(self) -> None:
        self._arrivals = {id(pause): count(1) for each in self._at.values() for pause in each}
        self._has_begun = True
        self._threads.begin()

    def become_a_child(self) -> None:
        """A fork that this hook makes between tests stands for the runner, and is no child."""
        if os.environ.get("WHYRED_HOOK_IN_A_TEST"):
            self._threads.become_a_childs()
            self._record.become_a_childs()

    def reach(self, path: str, line: int) -> None:
        seconds = self._arrive(path, line)
        if seconds:
            self._sleep(seconds)

    async def late(self, awaitable: Any, path: str, line: int) -> Any:
        """Completes late if it did suspend. Otherwise no other task could have got in between."""
        __tracebackhide__ = True
        watched = _Watched(awaitable)
        result = await watched
        if watched.has_suspended:
            await self._rest(self._arrive(path, line))
        return result

    def wait(self) -> None:
        self._sleep(self._wait.pop("seconds", 0))

    async def wait_in_task(self) -> None:
        await self._rest(self._wait.pop("seconds", 0))

    def longer(self, seconds: Any) -> Any:
        """A sleep in another thread stands for work, and is no waiting of the test's."""
        is_waiting = type(seconds) in (int, float) and self._threads.label() == MAIN
        return seconds * self._patience if is_waiting else seconds

    def _arrive(self, path: str, line: int) -> float:
        """Return the seconds for which this arrival is held."""
        if not self._has_begun:
            return 0
        thread, seconds = self._threads.label(), 0
        if self._record.is_wanted:
            self._record.arrive(path, line, thread)
        if (path, line) == self._overlap.place:
            self._overlap.reach()
        for pause in self._at.get((path, line), ()):
            if pause.get("thread", thread) == thread:
                number, only = next(self._arrivals[id(pause)]), pause.get("hit")
                is_within_limit = number <= _FEWEST_HELD or number * pause["seconds"] <= _MOST_DELAY
                if number == only if only else is_within_limit:
                    seconds += pause["seconds"]
        return seconds

    async def _rest(self, seconds: float) -> None:
        loop = running_loop()
        if seconds and loop:  # A test may have patched `asyncio.sleep`.
            rested = loop.create_future()
            loop.call_later(seconds, lambda: rested.done() or rested.set_result(None))
            await rested
        elif seconds and "trio" in sys.modules:
            await sys.modules["trio"].sleep(seconds)


class _Watched:
    """Awaits something, and notes whether that gave way to the event loop."""

    def __init__(self, awaitable: Any) -> None:
        self._steps: Any = _awaiting(awaitable)
        self.has_suspended = False

    def __await__(self) -> Generator[Any, Any, Any]:
        __tracebackhide__ = True
        resume, value = self._steps.send, None
        while True:
            try:
                request = resume(value)
            except StopIteration as end:
                return end.value
            self.has_suspended = True
            try:
                resume, value = self._steps.send, (yield request)
            except GeneratorExit:
                self._steps.close()
                raise
            except BaseException as error:
                resume, value = self._steps.throw, error


async def _awaiting(awaitable: Any) -> Any:
    __tracebackhide__ = True
    return await awaitable
