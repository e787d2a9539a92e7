"""Lets the checks that keep a store outside the checkout run in the sandbox."""

import shutil
from collections.abc import Mapping
from pathlib import Path


def private_stores(folder: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """Returns the variables that give pre-commit a copy of its index, in which it notes each run.

    The index names the hooks' environments by their full paths, so those are still found.
    """
    cache = environment.get("XDG_CACHE_HOME") or Path(environment.get("HOME", "/"), ".cache")
    index = Path(environment.get("PRE_COMMIT_HOME") or Path(cache, "pre-commit"), "db.db")
    if not index.is_file():
        return {}
    (store := folder / "pre-commit").mkdir(exist_ok=True)
    shutil.copyfile(index, store / index.name)
    return {"PRE_COMMIT_HOME": str(store)}
