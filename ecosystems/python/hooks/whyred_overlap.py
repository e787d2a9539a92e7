"""Makes two tests overlap, as they may when two workers run them, and in the same way each time.

The first test runs in a fork. One of the two is held at a line, while the other runs to its end.
"""

from __future__ import annotations

import os

from whyred_imports import when_loaded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WHY = "whyred runs it in another process"


class Overlap:
    def __init__(self, overlap: dict[str, Any] | None) -> None:
        self.place = (overlap["path"], overlap["line"]) if overlap else None
        self._holds_other = bool(overlap and overlap.get("holds_other"))
        self.is_the_other = False  # This process is the fork.
        self.runs_elsewhere = False  # The fork has the current test.
        self._pipes: tuple[int, int] | None = None  # from the other side, and to it
        self._has_reached = False
        if overlap:
            when_loaded("_pytest.config", _keep_to_one_process)

    def begin(self, is_last: bool) -> None:
        self.runs_elsewhere = False
        if not self.place or is_last or self._pipes:
            return
        up, down = os.pipe(), os.pipe()
        self.is_the_other = not os.fork()
        ours, theirs = (down[0], up[1]), (up[0], down[1])
        self._pipes, unused = (ours, theirs) if self.is_the_other else (theirs, ours)
        for each in unused:
            os.close(each)
        self.runs_elsewhere = not self.is_the_other
        if self.is_the_other != self._holds_other and not self._await_turn() and self.is_the_other:
            os._exit(0)

    def reach(self) -> None:
        if self._pipes and self.is_the_other == self._holds_other and not self._has_reached:
            self._has_reached = True
            os.write(self._pipes[1], b".")
            self._await_turn()

    def end(self) -> None:
        if self.is_the_other:
            os._exit(0)
        if self._pipes:  # The fork may now go on, and is waited for.
            os.close(self._pipes[1])
            while self._await_turn():
                pass
            os.close(self._pipes[0])
            self._pipes = None

    def _await_turn(self) -> bool:
        """Return False if the other side has ended."""
        return bool(self._pipes and os.read(self._pipes[0], 1))


def _keep_to_one_process(module: Any) -> None:
    """The project's settings may ask for xdist, which would part the two tests."""
    parse = module.Config.parse

    def parse_without_workers(config: Any, *arguments: Any, **options: Any) -> None:
        parse(config, *arguments, **options)
        if hasattr(config.option, "numprocesses"):
            config.option.__dict__.update(numprocesses=0, dist="no", tx=[])

    module.Config.parse = parse_without_workers
