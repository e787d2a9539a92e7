"""Reads and writes the history. A file is never half written, nor replaced unless understood."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

import msgspec

from ..plumbing.late_secrets import hidden_in_history
from ..plumbing.storage import locked, version_of, write_atomically
from ..plumbing.text import decode
from ..schemas.history import HISTORY_VERSION, History, Outcome, RunKey
from ..schemas.run import Failure, TestRun
from .migration import migrated
from .recording import empty, record

_NO_OUTCOME = re.compile(f"[^{re.escape(''.join(Outcome))}]")


class NoHistory(Exception):
    """There is no usable history; the text says why."""


class Corrupt(NoHistory):
    """The file holds something that is not a history."""


class Absent(NoHistory):
    """The file does not exist."""


def parse(data: bytes, source: str) -> History:
    """Read a history from its bytes. `source` names them in the message of an error."""
    try:
        text = decode(data)
        del data  # A large history would otherwise be in memory three times.
        version = version_of(text)
        if version > HISTORY_VERSION:
            raise NoHistory(
                f"{source} has version {version}, from a newer whyred, and is left alone."
                " Upgrade whyred"
            )
        history = msgspec.json.decode(text, type=History)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Corrupt(f"{source} is corrupt ({error})") from error
    rows = {*history.tests.values()}  # Most tests have the same row.
    if max(map(len, rows), default=0) > len(history.runs) or _NO_OUTCOME.search("".join(rows)):
        raise Corrupt(f"{source} is corrupt (its outcomes don't fit its runs)")
    return migrated(history)


def load(file: Path) -> History:
    try:
        return hidden_in_history(parse(file.read_bytes(), f"`{file}`"))
    except FileNotFoundError as error:
        raise Absent(f"`{file}` does not exist. Runs on the default branch write it") from error
    except OSError as error:
        raise NoHistory(f"`{file}` can't be read ({error.strerror})") from error
    except Corrupt as error:
        raise Corrupt(f"{error}. The next write sets it aside and starts anew") from error


def add(file: Path, key: RunKey, run: TestRun, failures: Sequence[Failure]) -> None:
    update(file, lambda history: record(history, key, run, failures))


def update(file: Path, change: Callable[[History], History]) -> Path | None:
    """Change the stored history. Returns where a corrupt file was set aside, if one was."""
    aside = None
    with locked(file):
        try:
            history = load(file)
        except Absent:
            history = empty()
        except Corrupt:
            names = (file.with_name(f"{file.name}.corrupt{f'-{n}' if n else ''}") for n in count())
            aside = file.rename(next(name for name in names if not name.exists()))
            history = empty()
        write_atomically(file, msgspec.json.encode(hidden_in_history(change(history))))
    return aside
