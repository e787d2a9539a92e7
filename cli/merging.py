"""`whyred history merge`."""

from collections.abc import Sequence
from pathlib import Path

from ..history import store
from ..history.merging import merge
from ..plumbing.text import count
from ..schemas.history import History
from .storing import update_history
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
    if others and update_history(target, lambda own: merge(own, *others)):
        say(f"Merged {count(len(others), 'file')} into {target}.")
    return 0 if len(others) == len(files) else WRONG_INPUT
