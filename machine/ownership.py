"""Knows which files in a folder whyred wrote, so that it harms no others."""

import hashlib
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json

from ..plumbing.storage import write_atomically

_RECORD = ".whyred-outputs.json"  # the digest of each file that whyred wrote, by its name


def has_record(folder: Path) -> bool:
    return (folder / _RECORD).exists()


def is_ours(file: Path) -> bool:
    """Whether whyred wrote this file, and nobody has changed it since."""
    recorded = _read(file.parent).get(file.name)
    with suppress(OSError):
        return recorded is not None and file.is_file() and recorded == _digest(file)
    return False


def claim(*files: Path) -> None:
    """Record that whyred has just written these files, which are in one folder."""
    folder = files[0].parent
    record = _read(folder) | {file.name: _digest(file) for file in files}
    write_atomically(folder / _RECORD, json.encode(record))


def forget(folder: Path) -> None:
    with suppress(OSError):
        (folder / _RECORD).unlink()


def _read(folder: Path) -> dict[str, str]:
    try:
        return json.decode((folder / _RECORD).read_bytes(), type=dict[str, str])
    except (OSError, DecodeError):
        return {}


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
