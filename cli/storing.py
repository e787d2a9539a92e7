"""Writes the history, for every command that does."""

from collections.abc import Callable
from pathlib import Path

from ..history import store
from ..schemas.history import History
from .terminal import warn


def update_history(file: Path, change: Callable[[History], History]) -> bool:
    """Whether it was written. Trouble is a warning, and fails nothing."""
    try:
        if aside := store.update(file, change):
            warn(f"the history was corrupt, and is set aside as {aside}")
    except (store.NoHistory, OSError) as error:
        warn(f"the history was not written: {error}")
        return False
    return True
