"""Cuts a unified diff into its files, so that no file's trouble is another's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchSet

from ..plumbing.sanitise import COLOUR

_NEXT_FILE = re.compile(r"^(?=diff |Index: )", re.MULTILINE)
_GIT = "diff --git "
_MOVE = re.compile(r"^(?:rename|copy) from (.+)\n(?:rename|copy) to (.+)", re.MULTILINE)
_SIDES = re.compile(r"^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+)", re.MULTILINE)
_HUNK = re.compile(r"[\r\n][ \t]*@@ -")
_BINARY = re.compile(r"^(?:Binary files |GIT binary patch)", re.MULTILINE)
_ESCAPE = re.compile(rb"\\(?:([0-3][0-7]{2})|(.))")
_CONTROLS = bytes.maketrans(b"abtnvfr", b"\a\b\t\n\v\f\r")
_NOWHERE = "/dev/null"


class DiffError(Exception):
    pass


class Patch(NamedTuple):
    """What a diff says of one file."""

    old_path: str
    path: str
    text: str  # from its first hunk on
    is_binary: bool = False

    def hunks(self) -> list[Hunk]:
        file, *others = _parsed(f"--- old\n+++ new\n{self.text}")
        if others or (self.text and not file):
            raise DiffError("the diff is cut off or broken")
        return file


def split(text: str) -> list[Patch]:
    parts = _NEXT_FILE.split(COLOUR.sub("", text).replace("\r\n", "\n"))
    patches = [
        patch
        for part in parts
        for patch in ([_of_git(part)] if part.startswith(_GIT) else _of_others(part))
    ]
    has_lost_hunks = _HUNK.search(text) and not any(each.text for each in patches)
    if has_lost_hunks or (text.strip() and not patches):
        raise DiffError("the file is no unified diff")
    return patches


def _of_git(text: str) -> Patch:
    """The first line can't tell where a name with spaces ends, unless both names are the same."""
    header, start, rest = text.partition("\n@@ ")
    if move := _MOVE.search(header):
        old, new = map(_unquoted, move.groups())
    elif sides := _SIDES.search(header):
        old, new = _paths(*sides.groups())
    else:
        both = header.partition("\n")[0].removeprefix(_GIT)
        old, new = _paths(both[: len(both) // 2], both[len(both) // 2 + 1 :])
    return Patch(old, new, start[1:] + rest, bool(_BINARY.search(header)))


def _of_others(text: str) -> Iterator[Patch]:
    for file in _parsed(text):
        old, new = _paths(file.source_file, file.target_file)
        yield Patch(old, new, "".join(map(str, file)), file.is_binary_file)


def _parsed(text: str) -> PatchSet:
    try:
        return PatchSet(text)
    except (UnidiffParseError, ValueError) as error:  # Its text may quote a withheld file.
        raise DiffError("the diff is cut off or broken") from error


def _paths(*sides: str) -> tuple[str, str]:
    """A file that is new or gone has its one name on both sides."""
    old, new = (re.sub(r"^[abciw]/", "", _unquoted(side)) for side in sides)
    return new if old == _NOWHERE else old, old if new == _NOWHERE else new


def _unquoted(name: str) -> str:
    """git quotes odd names as C does, with their bytes in octal."""

    def byte(escape: re.Match[bytes]) -> bytes:
        return bytes([int(escape[1], 8)]) if escape[1] else escape[2].translate(_CONTROLS)

    if not name.startswith('"'):
        return name
    return _ESCAPE.sub(byte, name[1:-1].encode(errors="replace")).decode(errors="replace")
