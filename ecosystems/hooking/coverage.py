"""Reads which lines each test ran, as the hooks record it when a plan asks for coverage."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json

from ...schemas.coverage import Covered

SUFFIX = ".lines"


def read(folder: Path, copy: Path) -> Iterator[Covered]:
    """Yields the records, with paths from the root. A killed process may cut one short."""
    root = f"{copy}/"
    for file in sorted(folder.glob(f"*{SUFFIX}")):
        for line in file.read_bytes().splitlines():
            with suppress(DecodeError):
                found = json.decode(line, type=Covered)
                lines = {path.removeprefix(root): each for path, each in found.lines.items()}
                yield Covered(found.file.removeprefix(root), found.title, lines)
