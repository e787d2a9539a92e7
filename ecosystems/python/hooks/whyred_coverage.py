"""Records the lines of a few files that each test runs. `hooking/coverage.py` reads the record.

It uses the interpreter's trace function, as coverage.py does, but only in an experiment's process.
"""

from __future__ import annotations

import json
import os
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class Coverage:
    def __init__(self, files: Iterable[str], folder: str) -> None:
        self._wanted = {os.path.realpath(each) for each in files}
        self._known: dict[str, str] = {}  # for each code's file, its real path if it is wanted
        self._ran: set[tuple[str, int]] = set()
        self._test = "", ""
        # A test may mock whatever it likes, so these are taken now.
        self._real_path, self._write, self._dumps = os.path.realpath, os.write, json.dumps
        record = os.path.join(folder, f"{os.getpid()}.lines")
        self._record = os.open(record, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        threading.settrace(self._note_call)
        sys.settrace(self._note_call)

    def switch_to(self, file: str = "", title: str = "") -> None:
        """Write what ran so far. What runs next is this test's or, by default, no test's."""
        ran, self._ran = self._ran, set()
        lines: dict[str, list[int]] = {}
        for name, line in list(ran):
            lines.setdefault(self._known[name], []).append(line)
        entry = {"file": self._test[0], "title": self._test[1], "lines": lines}
        self._write(self._record, self._dumps(entry).encode() + b"\n")
        self._test = file, title
        sys.settrace(self._note_call)  # A recursion error takes the trace function away.

    def _note_call(self, frame: Any, _event: str, _value: object) -> Any:
        name = frame.f_code.co_filename
        if name not in self._known:
            self._known[name] = ""
            real = self._real_path(name)
            self._known[name] = real if real in self._wanted else ""
        return self._note_line if self._known[name] else None

    def _note_line(self, frame: Any, event: str, _value: object) -> Any:
        if event == "line":
            self._ran.add((frame.f_code.co_filename, frame.f_lineno))
        return self._note_line
