"""A runner that has started and loaded its libraries, and that forks a process for each run.

Most of a run's time goes to the runner's start. A runner's hook that can fork lists what it loaded
during a whole run. The command is then started once more, with `WHYRED_HOOK_WARM` naming a folder
in which the two sides talk:

- `preloads` is that list.
- `requests` is a pipe, and each line in it asks for one run of the current plan.
- `reply` holds `ready` once the hook waits, and then each run's exit status. A second word says
  that a process of that run is still alive.
"""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from . import processes
from .limits import Access, Order


class WarmRunner:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder, self.log = folder, folder / "log"
        self._preloads, self._reply = folder / "preloads", folder / "reply"
        self._requests = folder / "requests"
        self._process: processes.Process | None = None
        self._has_given_up = False
        self._accesses_seen = 0
        os.mkfifo(self._requests)

    @property
    def is_available(self) -> bool:
        return not self._has_given_up and self._preloads.exists()

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def learn_from(self, preloads: Path) -> None:
        """Keeps the list that a whole run left, unless it has one already."""
        if preloads.exists() and not self._preloads.exists() and not processes.why_unconfined():
            shutil.copyfile(preloads, self._preloads)

    def start(self, order: Order, is_over: Callable[[], bool]) -> None:
        variables = order.variables | {"WHYRED_HOOK_WARM": str(self._folder)}
        self._reply.unlink(missing_ok=True)
        self._process = processes.start(order._replace(variables=variables, log=str(self.log)))
        self._accesses_seen = 0
        if self._await_reply(is_over) != ["ready"]:
            self.give_up()

    def fork(self, is_over: Callable[[], bool]) -> tuple[int | None, list[Access]]:
        """Returns the run's exit status, or None if it did not end, and what it touched."""
        assert self._process
        self.log.write_bytes(b"")
        with self._requests.open("r+b", buffering=0) as requests:
            requests.write(b"\n")
            reply = self._await_reply(is_over)
        accesses = (self._process.accesses() or [])[self._accesses_seen :]
        self._accesses_seen += len(accesses)
        if len(reply) > 1:  # It left something running.
            self.give_up()
        elif not reply:  # It hangs, as a provoked deadlock does. The next run starts another.
            self.end()
        return int(reply[0]) if reply else None, accesses

    def give_up(self) -> None:
        self._has_given_up = True
        self.end()

    def end(self) -> None:
        if self._process:
            self._process.end()
            self._process = None

    def _await_reply(self, is_over: Callable[[], bool]) -> list[str]:
        assert self._process
        self._process.wait(until=lambda: self._reply.exists() or is_over())
        words = self._reply.read_text("ascii").split() if self._reply.exists() else []
        self._reply.unlink(missing_ok=True)
        return words
