"""Writes files so that a crash or a second writer can't damage them."""

import os
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct, json


class _Versioned(Struct):
    version: int


def version_of(document: str) -> int:
    """Of any stored file, even one whose other fields we don't know."""
    return json.decode(document, type=_Versioned).version


def write_atomically(file: Path, data: bytes | Iterable[bytes]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            stream.writelines([data] if isinstance(data, bytes) else data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(file: Path) -> Generator[None]:
    from filelock import FileLock  # Slow to import, and most runs write nothing.

    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_name(f".{file.name}.lock"), timeout=60):
        yield
