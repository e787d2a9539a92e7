"""Sets the clock at the start of each test, and notes whether the project reads it."""

from __future__ import annotations

import gc
import math
import time
from datetime import date, datetime, timezone
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from whyred_record import Record

_TICK = 0.0101  # seconds
_LAST_MOMENTS = 0.1  # of a second, in which the clock ticks


class Clock:
    """The project's first reading gives the chosen time, and the clock runs on from there.

    In the last moments of a second, each reading takes at least a tick. So from 23:59:59.990
    midnight falls between the first two readings, and from 23:59:59.980 after the second.
    """

    def __init__(self, start: str, record: Record) -> None:
        self._record, self._real = record, time.time
        self._start = datetime.fromisoformat(start).timestamp() if start else None
        self._began = self._real()
        self._latest: tuple[float, float] | None = None  # a reading, and the real time of it
        if start or record.is_wanted:
            self._replace_functions()
            self._replace_methods()

    def begin(self) -> None:
        self._latest = None

    def now(self) -> float:
        real, is_ours = self._real(), self._record.is_asked_by_the_project()
        if is_ours:
            self._record.uses.add("clock")
        if self._start is None:
            return real
        last, then = self._latest or (self._start, real)
        is_ticking = is_ours and self._latest and 0 < math.ceil(self._start) - last < _LAST_MOMENTS
        now = last + max(real - then, _TICK if is_ticking else 0)
        if is_ours:
            self._latest = now, real
        return now if self._latest else real + self._start - self._began

    def _replace_functions(self) -> None:
        localtime, strftime = time.localtime, time.strftime

        def with_default(convert: Any) -> Any:
            def converted(when: float | None = None) -> Any:
                return convert(self.now() if when is None else when)

            return _Function(converted)

        def noted(stopwatch: Callable[[], float]) -> Any:
            def read() -> float:
                if self._record.is_asked_by_the_project():
                    self._record.uses.add("stopwatch")
                return stopwatch()

            return _Function(read)

        time.__dict__.update(
            time=self.now,
            time_ns=_Function(lambda: int(self.now() * 1e9)),
            strftime=_Function(lambda form, when=None: strftime(form, when or time.localtime())),  # pyright: ignore
            localtime=with_default(localtime),
            gmtime=with_default(time.gmtime),
            monotonic=noted(time.monotonic),
            perf_counter=noted(time.perf_counter),
        )

    def _replace_methods(self) -> None:
        """The classes themselves are changed, since a subclass would fail checks of types."""

        def now(cls: Any, tz: Any = None) -> Any:
            return cls.fromtimestamp(self.now(), tz)

        def utcnow(cls: Any) -> Any:
            return now(cls, timezone.utc).replace(tzinfo=None)

        def today(cls: Any) -> Any:
            return cls.fromtimestamp(self.now())

        ctypes = import_module("ctypes")
        for kind, method in ((datetime, now), (datetime, utcnow), (date, today)):
            gc.get_referents(vars(kind))[0][method.__name__] = classmethod(method)
            ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


class _Function:
    """Like a built-in function, it does not become a method where a class holds it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        return self._function(*arguments)
