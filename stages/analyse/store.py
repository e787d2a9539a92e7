"""The history on disk: never half written, and never replaced unless we understood it."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import msgspec

from ...budget.storage import locked, version_of, write_atomically
from ...schemas.history import HISTORY_VERSION, History, Outcome, RunKey
from ...schemas.run import Failure, TestRun
from ..shared.text import decode
from .history import empty, record

_NO_OUTCOME = re.compile(f"[^{re.escape(''.join(Outcome))}]")


class NoHistory(Exception):
    """There is no usable history; the text says why."""


class Corrupt(NoHistory):
    pass


class Absent(NoHistory):
    pass


def load(file: Path) -> History:
    try:
        text = decode(file.read_bytes()) or ""
        version = version_of(text)
        if version > HISTORY_VERSION:
            raise NoHistory(
                f"`{file}` has version {version}, from a newer whyred, and is left alone."
                " Upgrade whyred"
            )
        history = msgspec.json.decode(text, type=History)
    except FileNotFoundError as error:
        raise Absent(f"`{file}` does not exist. Runs on the default branch write it") from error
    except OSError as error:
        raise NoHistory(f"`{file}` can't be read ({error.strerror})") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise Corrupt(_corrupt(file, str(error))) from error
    rows = history.tests.values()
    if max(map(len, rows), default=0) > len(history.runs) or _NO_OUTCOME.search("".join(rows)):
        raise Corrupt(_corrupt(file, "its outcomes don't fit its runs"))
    return history


def add(file: Path, key: RunKey, run: TestRun, failures: Sequence[Failure]) -> Path | None:
    """Add a run to the stored history. Returns where a corrupt file was set aside, if one was."""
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
        write_atomically(file, msgspec.json.encode(record(history, key, run, failures)))
    return aside


def _corrupt(file: Path, cause: str) -> str:
    return f"`{file}` is corrupt ({cause}). The next write sets it aside and starts anew"
