"""Follows a command's processes as they exit, to tell which of its steps failed.

Where no hook can end an experiment, it must end when the step that failed in the red run passes.
Otherwise the command would go on to steps that the red run never reached, such as `publish`.
"""

import os
import re
from collections import Counter
from contextlib import suppress

_WORDS = 4  # of a command line, by which a step is known in another version
_TIDYING = frozenset({"tee", "cat", "tail", "sed", "rm", "kill"})  # These may follow a failure.


class Steps:
    def __init__(self, runners: str, last: str) -> None:
        """`runners` matches the programs that only run other steps, and `last` may name a step."""
        self._runners, self._last = re.compile(runners), last
        self._exits = Counter[str]()
        self._failed: dict[int, str] = {}  # by each parent whose latest child failed

    @property
    def failed(self) -> str:
        """The innermost step whose failure ended the command, or nothing."""
        return self._failed.get(os.getpid(), "")

    def ends_the_run(self, thread: int, status: int) -> bool:
        """Notes that a process is about to exit, and says whether the last step has now passed."""
        with suppress(OSError, IndexError):
            process, parent, words = _described(thread)
            self._exits[name := " ".join(words)] += 1
            step, inner = f"{self._exits[name]} {name}", self._failed.pop(process, "")
            if words[0] not in _TIDYING:
                passes_on = inner and self._runners.match(name)
                self._failed[parent] = "" if not status else inner if passes_on else step
            return step == self._last and not status
        return False


def _described(thread: int) -> tuple[int, int, list[str]]:
    """Returns a thread's process, that one's parent, and its first words without their folders."""
    with open(f"/proc/{thread}/status", "rb") as status:
        process, parent = re.findall(rb"(?m)^(?:Tgid|PPid):\s+(\d+)", status.read())
    with open(f"/proc/{thread}/cmdline", "rb") as line:
        words = os.fsdecode(line.read()).replace("\0", " ").split()[:_WORDS]
    return int(process), int(parent), [os.path.basename(each) for each in words]
