"""Gives each thread, task and job of a pool a label that is the same in every run."""

from __future__ import annotations

import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from weakref import WeakKeyDictionary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MAIN = "main"


class Threads:
    """A label is the name of a function, and a number that counts its starts, as in `poll#2`."""

    def __init__(self, note_use: Callable[[str], None]) -> None:
        self._note_use = note_use
        self._starts: dict[str, list[None]] = {}
        self._labels: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
        self._jobs: dict[int, str] = {}  # by the thread that is doing each
        self._first = MAIN
        self._label_threads()
        self._label_jobs()

    def begin(self) -> None:
        self._starts = {}

    def become_a_childs(self) -> None:
        self._first, self._jobs = "process", {}
        self._labels.clear()

    def label(self) -> str:
        thread = threading.current_thread()
        own = self._jobs.get(threading.get_ident()) or self._labels.get(thread)
        own = own or (self._first if thread is threading.main_thread() else "thread")
        asyncio: Any = sys.modules.get("asyncio")
        task = running_loop() and asyncio.current_task()
        if not task:
            return own
        if task not in self._labels:
            name = _name_of(getattr(task, "_coro", None))
            is_first = name.startswith("test") or len(asyncio.all_tasks()) == 1
            self._labels[task] = own if is_first else self._next(name)
            self._note_use("tasks")
        return self._labels[task]

    def _next(self, name: str) -> str:
        starts = self._starts.setdefault(name, [])
        starts.append(None)
        return f"{name}#{len(starts)}"

    def _label_threads(self) -> None:
        start = threading.Thread.start

        @wraps(start)
        def labelled(thread: Any) -> None:
            target = getattr(thread, "_target", None) or getattr(thread, "function", thread)
            self._labels[thread] = self._next(_name_of(target))
            if not type(thread).__module__.startswith("pytest"):
                self._note_use("threads")
            start(thread)

        threading.Thread.start = labelled  # pyright: ignore[reportAttributeAccessIssue]

    def _label_jobs(self) -> None:
        """Which thread of a pool takes a job is a matter of chance, so the job has the label."""
        pool: Any = ThreadPoolExecutor
        submit = pool.submit

        @wraps(submit)
        def labelled(*arguments: Any, **options: Any) -> Any:
            executor, function, *rest = arguments
            label = self._next(_name_of(function))

            def job() -> Any:
                __tracebackhide__ = True
                self._jobs[threading.get_ident()] = label
                try:
                    return function(*rest, **options)
                finally:
                    self._jobs.pop(threading.get_ident(), None)

            return submit(executor, job)

        pool.submit = labelled


def running_loop() -> Any:
    return getattr(sys.modules.get("asyncio"), "_get_running_loop", lambda: None)()


def _name_of(target: Any) -> str:
    name = getattr(getattr(target, "func", target), "__name__", None)
    return re.sub(r"\W", "", name if isinstance(name, str) else type(target).__name__)
