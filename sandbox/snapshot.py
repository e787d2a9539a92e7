"""Notes the state of the checkout before the first run, so that experiments can start from it.

The run may create files, and a formatter may rewrite some. A rerun in CI would see neither.
"""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..checkout.files import Checkout
from ..checkout.git import Git
from ..ecosystems.languages import in_any_language
from .content import Content, content_of

LINK_FARM = in_any_language(lambda each: each.link_farms)
ENVIRONMENT_MARK = in_any_language(lambda each: each.environment_marks)

_MOST_LISTED = 200_000
_MOST_SAVED_BYTES = 50_000_000

Stamp = tuple[int, int]  # a file's time and size, which show that it was written
FOLDER: Stamp = (0, -1)


@dataclass(frozen=True)
class Snapshot:
    time: float
    stamps: dict[str, Stamp]  # of each file and folder, apart from installed packages
    commit: str  # which holds the content of the tracked files that are not `uncommitted`
    uncommitted: dict[str, Content | None]  # None where there was no room to save it


def take_snapshot(checkout: Checkout) -> Snapshot | None:
    """Returns None for a checkout with too many files."""
    started = time.time()
    if (stamps := _stamps(checkout.root)) is None:
        return None
    git = checkout.git
    if not (isinstance(git, Git) and (head := git.resolve("HEAD"))):
        return Snapshot(started, stamps, "", {})
    paths = {each.path for each in git.changed_files(head)} | {*git.untracked()}
    saved: dict[str, Content | None] = dict.fromkeys(paths & stamps.keys())
    room = _MOST_SAVED_BYTES
    for path in sorted(saved, key=lambda path: stamps[path][1]):
        if (room := room - stamps[path][1]) >= 0:
            with suppress(OSError):
                saved[path] = content_of(checkout.root / path)
    return Snapshot(started, stamps, head, saved)


def stamp_of(entry: os.DirEntry[str] | Path) -> Stamp:
    found = os.lstat(entry)
    return found.st_mtime_ns, found.st_size


def holds_packages(entry: os.DirEntry[str]) -> bool:
    """Whether it is a folder of installed packages."""
    with suppress(OSError):
        names = (each.name for each in Path(entry).iterdir())
        return bool(LINK_FARM.fullmatch(entry.name)) or any(map(ENVIRONMENT_MARK.fullmatch, names))
    return False


def _stamps(root: Path) -> dict[str, Stamp] | None:
    found: dict[str, Stamp] = {}
    folders = [""]
    for folder in folders:
        with suppress(OSError):
            for entry in os.scandir(root / folder):
                path = f"{folder}/{entry.name}".lstrip("/")
                is_folder = entry.is_dir(follow_symlinks=False)
                found[path] = FOLDER if is_folder else stamp_of(entry)
                if is_folder and entry.name != ".git" and not holds_packages(entry):
                    folders.append(path)
        if len(found) > _MOST_LISTED:
            return None
    return found
