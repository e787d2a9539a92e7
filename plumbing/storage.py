"""Writes files so that a crash or a second writer can't damage them."""

import os
import re
import socket
import time
import zlib
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from msgspec import Struct, json

_HOST = zlib.crc32(os.fsencode(socket.gethostname()))
_DRAFT = re.compile(r"\..+\.(?P<host>\d+)-(?P<pid>\d{1,9})\.whyred-draft")
_LONGEST_WRITE = 3600  # seconds


class _Versioned(Struct):
    version: int


def version_of(document: str) -> int:
    """Read the version of any stored file, even one whose other fields we don't know."""
    return json.decode(document, type=_Versioned).version


def write_atomically(file: Path, data: bytes | Iterable[bytes]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned_drafts(file.parent.absolute())
    draft = file.with_name(f".{file.name}.{_HOST}-{os.getpid()}.whyred-draft")
    try:
        with draft.open("wb") as stream:
            stream.writelines([data] if isinstance(data, bytes) else data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@cache
def remove_abandoned_drafts(folder: Path) -> None:
    """Remove what killed writers left in a folder, once a process: it may hold many files."""
    with suppress(OSError):
        for file in folder.iterdir():
            with suppress(OSError):
                if (draft := _DRAFT.fullmatch(file.name)) and _is_abandoned(file, draft):
                    file.unlink()


def _is_abandoned(file: Path, draft: re.Match[str]) -> bool:
    """Tell whether a draft's writer is gone. For another host, only the draft's age shows it."""
    from psutil import pid_exists  # Slow to import, and drafts are rare.

    has_ended = int(draft["host"]) == _HOST and not pid_exists(int(draft["pid"]))
    return has_ended or time.time() - file.stat().st_mtime > _LONGEST_WRITE


@contextmanager
def locked(file: Path) -> Generator[None]:
    from filelock import FileLock  # Slow to import, and most runs write nothing.

    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_name(f".{file.name}.lock"), timeout=60):
        yield
