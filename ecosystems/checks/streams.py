"""Parts a log by who printed it, and tells in which folder each part was printed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from msgspec import DecodeError, Struct, json

from ...checkout.paths import PathMap

_ESCAPES = re.compile(r"\x1b(?:\[[\d;?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B)")
_LONGEST_LINE = 2000
# Turborepo, pnpm, Lerna and concurrently each put one of these before every line of a task.
_PREFIXES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<package>[\w@/.-]+):[A-Za-z][\w:-]*:(?: |$)",
        r"(?P<package>[\w@/.-]+) [A-Za-z][\w:-]*:(?: |$)",
        r"(?P<package>[\w@/.-]+):(?: |$)",
        r"\[(?:\d+|(?:lint|type|check|format|test|build)[\w:-]*)\](?: |$)",
    )
]
# npm and pnpm, Turborepo and Nx, make and tox each announce a task with one of these.
_HEADING = re.compile(
    r"> (?P<npm>\S+)@\S* \S+(?: (?P<pnpm>/.+))?$"
    r"|(?:::group::[^\w@]*|> )(?:nx run )?(?P<task>[\w@/.-]+):[A-Za-z][\w:-]*$"
    r"|g?make(?:\[\d+\])?: Entering directory ['`](?P<make>.+)'$"
    r"|[\w.-]+: commands\[\d+\] ?(?P<tox>[^>]*)> "
)
_LEAVING = re.compile(r"g?make(?:\[\d+\])?: Leaving directory ")


class Stream(NamedTuple):
    folder: str | None  # within the checkout, if the log tells
    text: str


class _Manifest(Struct):
    name: str = ""


def plain(log: str) -> str:
    """Returns a log as a terminal would show it, without colour."""
    lines = _ESCAPES.sub("", log).split("\n")
    return "\n".join(line.rstrip().rpartition("\r")[2][:_LONGEST_LINE] for line in lines)


def streams(log: str, paths: PathMap) -> Iterator[Stream]:
    """Yields the lines of each task without their prefix, even where tasks ran side by side."""
    folders = _Folders(paths)
    parts = defaultdict[tuple[str, str | None], list[str]](list)
    entered: list[str | None] = [None]
    for line in plain(log).split("\n"):
        if prefix := next(filter(folders.knows, (each.match(line) for each in _PREFIXES)), None):
            folder = folders.of(prefix.groupdict().get("package", ""))
            parts[prefix[0].rstrip(), folder].append(line[prefix.end() :])
            continue
        if heading := _HEADING.match(line):
            named = heading["pnpm"] or heading["npm"] or heading["task"] or heading["tox"]
            if heading["make"]:
                entered.append(folders.of(heading["make"]))
            else:
                entered[-1] = folders.of(named or "")
        elif _LEAVING.match(line) and len(entered) > 1:
            entered.pop()
        parts["", entered[-1]].append(line)
    return (Stream(folder, "\n".join(lines)) for (_, folder), lines in parts.items())


class _Folders:
    def __init__(self, paths: PathMap) -> None:
        self._paths = paths

    def knows(self, prefix: re.Match[str] | None) -> bool:
        """Says whether this is a task's prefix, and not just a line that begins like one."""
        if prefix is None:
            return False
        return "package" not in prefix.groupdict() or prefix["package"] in self._packages

    def of(self, name: str) -> str | None:
        """Finds a folder by its absolute path, or by the name of the package in it."""
        if name in self._packages or not name.startswith("/"):
            return self._packages.get(name)
        inner = self._paths.guess(f"{name}/file")
        return None if inner is None else posixpath.dirname(inner)

    @cached_property
    def _packages(self) -> dict[str, str]:
        found = {"//": ""}
        for path in self._paths.named("package.json"):
            folder = posixpath.dirname(path)
            found[folder or "."] = folder
            with suppress(DecodeError):
                if name := json.decode(self._paths.read(path) or "", type=_Manifest).name:
                    found[name] = folder
        return found
