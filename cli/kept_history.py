"""`--keep-history`: fetches the history from the forge, and stores it there again."""

from pathlib import Path

from ..forges.forge import ForgeError, StoredHistory
from ..history import store
from ..history.merging import merge
from .storing import update_history
from .terminal import say, warn


def fetch(stored: StoredHistory, file: Path) -> None:
    try:
        _merge_into(file, stored)
    except (ForgeError, store.NoHistory) as error:
        warn(f"the stored history was not fetched: {error}.")


def store_again(stored: StoredHistory, file: Path) -> None:
    """Another job may have stored a run since `fetch`. What can't be read is never replaced."""
    try:
        if _merge_into(file, stored):
            stored.upload(file.read_bytes())
            say("History: stored.", dim=True)
    except (ForgeError, store.NoHistory, OSError) as error:
        warn(f"the history was not stored: {error}.")


def _merge_into(file: Path, stored: StoredHistory) -> bool:
    """Returns whether the file now holds every run that the forge has."""
    if (data := stored.download()) is None:
        return True
    theirs = store.parse(data, "the stored file")
    return update_history(file, lambda own: merge(own, theirs))
