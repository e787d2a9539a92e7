"""`whyred history merge`."""

from collections.abc import Sequence
from pathlib import Path

from ..schemas.history import History
from ..stages.analyse import store
from ..stages.analyse.merging import merge
from ..stages.shared.text import count
from .terminal import WRONG_INPUT, say, warn


def merge_files(files: Sequence[Path], target: Path) -> int:
    others: list[History] = []
    for file in files:
        try:
            others.append(store.parse(file.read_bytes(), "it"))
        except OSError as error:
            warn(f"skipped {file}: it can't be read ({error.strerror}).")
        except store.NoHistory as error:
            warn(f"skipped {file}: {error}.")
    if others and merge_into(target, *others):
        say(f"Merged {count(len(others), 'file')} into {target}.")
    return 0 if len(others) == len(files) else WRONG_INPUT


def merge_into(target: Path, *others: History) -> bool:
    try:
        if aside := store.update(target, lambda own: merge(own, *others)):
            warn(f"the history was corrupt, and is set aside as {aside}")
    except (store.NoHistory, OSError) as error:
        warn(f"the history was not written: {error}")
        return False
    return True
