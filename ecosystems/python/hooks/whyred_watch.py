"""Watches which code a test runs."""

from __future__ import annotations

import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Watch:
    """Notes each function that is called from now on, and the modules that have already loaded."""

    def __init__(self) -> None:
        files = map(file_of, list(sys.modules.values()))
        self._called = {(file, "<module>") for file in files if file}
        sys.settrace(self._note_call)
        threading.settrace(self._note_call)
        self._gettrace, sys.gettrace = sys.gettrace, self._any_other_trace

    def _any_other_trace(self) -> Any:
        """Code that looks for a debugger must behave as it does when nobody watches."""
        trace = self._gettrace()
        return None if trace == self._note_call else trace

    def _note_call(self, frame: Any, _event: str, _value: object) -> None:
        self._called.add((frame.f_code.co_filename, frame.f_code.co_name))

    def stop(self) -> dict[str, list[str]]:
        """Return the functions that ran, by their file."""
        sys.settrace(None)
        sys.gettrace = self._gettrace
        ran: dict[str, list[str]] = {}
        for file, function in list(self._called):
            ran.setdefault(file, []).append(function)
        return ran


def file_of(module: object) -> str:
    """It asks the module for nothing, since a lazy one would load more."""
    try:
        file = object.__getattribute__(module, "__dict__").get("__file__")
    except AttributeError:
        return ""
    return file if isinstance(file, str) else ""
