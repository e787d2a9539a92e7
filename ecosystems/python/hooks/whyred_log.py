"""The file into which a runner's hook logs its events, one line of JSON for each."""

from __future__ import annotations

import json
import os
from json.encoder import encode_basestring_ascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST = 1e9  # seconds or tests; a test that fakes the clock can give any duration


class Log:
    """Works while tests patch the standard library, and is a context that swallows its own errors.

    It takes the few functions that it needs before any test runs. It keeps them on the instance,
    since tools such as pyfakefs also replace them in every module. After an error the log is
    deleted, because a log with a gap could show a failed test as passed.
    """

    def __init__(self, folder: str, runner: str) -> None:
        self._write, self._close, self._remove = os.write, os.close, os.remove
        self._getpid, self._quoted = os.getpid, encode_basestring_ascii
        self._folder, self._runner, self._pid = folder, runner, os.getpid()
        self._stem = ""
        self._file: int | None = None
        self._waiting = ""
        self._place: tuple[str, ...] = ("",)
        self._place_as_json = '"file":""'
        self._error = ""

    def __enter__(self) -> None:
        return None

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, Exception):
            return False
        self._error = self._error or repr(error)
        if self._file is not None and self.is_in_own_process():
            file, self._file = self._file, None
            with self:
                self._remove(f"{self._stem}.{self._runner}")
            with self:
                self._close(file)
        return True

    def is_in_own_process(self) -> bool:
        """A test may fork, and the child may go on through the runner."""
        return self._getpid() == self._pid

    def share_with_this_process(self) -> None:
        """Let a forked worker add to the log."""
        self._pid, self._waiting = self._getpid(), ""

    def open(self) -> None:
        self._stem = mark_as_pending(self._folder)
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
        self._file = os.open(f"{self._stem}.{self._runner}", flags, 0o600)

    def add(
        self,
        when: str,
        place: tuple[str, ...],
        texts: dict[str, str] | None = None,
        numbers: dict[str, Any] | None = None,
        can_wait: bool = False,
    ) -> None:
        """Log an event of a place, which is a file and the names of a test in it.

        An event can wait for the next one if a crash in between would tell the same story.
        """
        if self._file is None:
            return
        quoted = self._quoted
        if place != self._place:
            file, *names = place
            listed = ",".join([quoted(name) for name in names])
            self._place, self._place_as_json = place, f'"file":{quoted(file)},"names":[{listed}]'
        line = f'{{"when":{quoted(when)},{self._place_as_json}'
        for name, text in texts.items() if texts else ():
            if text:
                line += f',"{name}":{quoted(f"{text}")}'
        for name, number in numbers.items() if numbers else ():
            if number.__class__ in (int, float) and 0 < number < _LONGEST:
                line += f',"{name}":{number}'
        self._waiting += line + "}\n"
        if not can_wait:
            data, self._waiting = self._waiting.encode(), ""
            while data and self.is_in_own_process():
                data = data[self._write(self._file, data) :]

    def write_beside(self, suffix: str, value: object) -> None:
        with open(self._stem + suffix, "w", encoding="utf-8") as stream:
            json.dump(value, stream)

    def close(self, has_passed: bool) -> None:
        if not self.is_in_own_process():
            return
        if has_passed:
            self._remove(self._stem + ".pending")
        if self._file is not None:
            file, self._file = self._file, None
            self._close(file)

    def say_if_broken(self) -> None:
        """Call this where the runner does not capture the output."""
        if self._error:
            with self:
                self._write(2, stepping_aside(self._runner, self._error).encode())
            self._error = ""


def stepping_aside(tool: str, reason: str) -> str:
    return f"whyred: the hook for {tool} stepped aside, so only the output is read: {reason}\n"


def mark_as_pending(folder: str) -> str:
    """Note a launch that has yet to pass, and return the path from which its files are named."""
    stem = os.path.join(folder, f"{len(os.listdir(folder)):05}-{os.getpid()}")
    with open(stem + ".pending", "wb"):
        return stem
