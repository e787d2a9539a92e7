"""Starts a command under limits, and ends it with all that it started."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import monotonic, sleep
from typing import Self

from .janitor import MARK, end_processes
from .limits import Access, Action, Limits, Order

_POLL = 0.01  # seconds
_LONGEST_SELF_TEST = 30  # seconds


class Process:
    """A command that nothing confines or watches, where the system can't and the user allows it."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._process = self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def wait(self, until: Callable[[], bool]) -> int | None:
        """Returns the exit status, or None if the command still runs when `until` holds."""
        while not until():
            if (status := self._process.poll()) is not None:
                return status
            sleep(_POLL)
        return None

    def end(self) -> None:
        self._process.kill()
        end_processes(Path(self._order.variables[MARK]))
        self._process.wait()

    def accesses(self) -> list[Access] | None:
        """Returns what it has touched beyond its own folders, or None if nobody watched."""
        return None

    def _start(self) -> subprocess.Popen[bytes]:
        order = self._order
        with Path(order.log).open("wb") as log:
            return subprocess.Popen(
                order.words,
                cwd=order.folder,
                env=order.variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )


class ConfinedProcess(Process):
    """A command that runs under the warden."""

    def end(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()

    def accesses(self) -> list[Access]:
        lines = _whole(self._accesses.fileno()).split(b"\n")[:-1]
        rows = map(json.loads, lines)
        return [Access(Action(action), target, is_refused) for action, target, is_refused in rows]

    @property
    def complaint(self) -> str:
        """The last line of the warden's own error, if it had one."""
        return _whole(self._errors.fileno()).decode(errors="replace").strip().rpartition("\n")[2]

    def __del__(self) -> None:
        self._accesses.close()
        self._errors.close()

    def _start(self) -> subprocess.Popen[bytes]:
        self._accesses, self._errors = TemporaryFile(), TemporaryFile()  # noqa: SIM115
        warden = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.linux.warden"],
            stdin=subprocess.PIPE,
            stdout=self._accesses,
            stderr=self._errors,
            start_new_session=True,
        )
        assert warden.stdin
        pickle.dump(self._order, warden.stdin)
        warden.stdin.flush()
        return warden


def start(order: Order) -> Process:
    """Starts the command. It is never left unconfined unless its limits allow everything."""
    if order.limits.allows_all and why_unconfined():
        return Process(order)
    return ConfinedProcess(order)


@cache
def why_unconfined() -> str:
    """Says why this system can't confine a command, or nothing if a trial shows that it can."""
    if sys.platform != "linux":
        return "whyred can confine them only on Linux"
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (own := folder / "own").mkdir()
        limits = Limits((str(own),), checkout=str(folder / "checkout"))
        script = "echo >inside; echo >../outside"
        order = Order(("/bin/sh", "-c", script), str(own), {}, str(own / "log"), limits)
        with ConfinedProcess(order) as trial:
            deadline = monotonic() + _LONGEST_SELF_TEST
            trial.wait(until=lambda: monotonic() > deadline)
        is_refused = Access(Action.WRITE, str(folder / "outside"), True) in trial.accesses()
        if is_refused and (own / "inside").exists() and not (folder / "outside").exists():
            return ""
    lack = "this kernel or container does not offer Landlock and seccomp"
    return f"{lack} (`{trial.complaint}`)" if trial.complaint else lack


def _whole(descriptor: int) -> bytes:
    """Reads a file without moving the offset at which another process writes to it."""
    return os.pread(descriptor, os.fstat(descriptor).st_size, 0)
