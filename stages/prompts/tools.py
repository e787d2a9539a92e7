"""Read-only tools for a model: the diff, the log, a file. They see no untracked file."""

from collections.abc import Callable

import msgspec
from msgspec import Struct

from ...budget.schema import schema_of
from ...checkout.files import Checkout
from ...plumbing.sanitise import cap
from ...plumbing.text import fenced
from ...schemas.change import Change
from ...schemas.model import Tool, ToolCall, Tooling

_LONGEST_RESULT = 8000
_LINES_A_READ = 150


class _Diff(Struct):
    path: str = ""


class _Log(Struct):
    pass


class _Read(Struct):
    path: str
    start_line: int = 1


TOOLING = Tooling(
    (
        Tool(
            "diff",
            "The change to one file or, without a path, the changed files.",
            schema_of(_Diff),
        ),
        Tool("log", "The messages of the change's commits.", schema_of(_Log)),
        Tool(
            "read_file",
            f"{_LINES_A_READ} lines of a file, by its path from the root.",
            schema_of(_Read),
        ),
    )
)


class Tools:
    def __init__(
        self,
        checkout: Checkout,
        change: Change,
        is_blocked: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._checkout = checkout
        self._hunks = [hunk for hunk in change.hunks if not is_blocked(hunk.path)]
        self._messages = change.messages
        self._withheld = change.withheld
        self._added = {hunk.path for hunk in change.hunks if hunk.added}
        self._is_blocked = is_blocked

    def use(self, call: ToolCall) -> str:
        try:
            text = self._result(call.name, call.arguments or "{}")
        except msgspec.DecodeError as error:
            text = f"The arguments don't fit: {error}"
        return fenced(cap(text, _LONGEST_RESULT), "untrusted")

    def _result(self, name: str, arguments: str) -> str:
        match name:
            case "diff":
                return self._diff(msgspec.json.decode(arguments, type=_Diff).path)
            case "log":
                return "\n\n".join(self._messages) or "No commit message is known."
            case "read_file":
                return self._read(msgspec.json.decode(arguments, type=_Read, strict=False))
            case _:
                return "There is no such tool."

    def _diff(self, path: str) -> str:
        if not path:
            return "\n".join(dict.fromkeys(hunk.path for hunk in self._hunks))
        hunks = (
            f"@@ line {hunk.lines[0].number}\n{hunk.text}"
            for hunk in self._hunks
            if hunk.path == path
        )
        return "\n".join(hunks) or "That file has no change, or is withheld."

    def _read(self, wanted: _Read) -> str:
        path = wanted.path.removeprefix("./")
        lines, start = self._checkout.lines(path), max(wanted.start_line, 1)
        names = (path, self._checkout.behind_links(path)) if lines else ()
        if not lines or not all(map(self._may_read, names)):
            return "That file does not exist, or is withheld."
        numbered = (
            f"{n} {line}" for n, line in enumerate(lines[start - 1 :][:_LINES_A_READ], start)
        )
        return "\n".join([f"{path}, of {len(lines)} lines", *numbered])

    def _may_read(self, path: str) -> bool:
        """A file that nobody committed may be anything, such as a login that a job step saved."""
        is_shared = path in self._checkout.tracked or path in self._added
        return is_shared and not self._is_blocked(path) and path not in self._withheld
