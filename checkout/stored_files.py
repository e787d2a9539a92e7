"""Finds the stored files that the change itself adds or edits, so that none of them excuses it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..schemas.change import Change, NoDiff
from .files import Checkout
from .git import Git

_MOST_LINKS = 40


def files_in(places: Iterable[Path]) -> Iterator[Path]:
    """Yields each place that is a file, and the entries of each that is a folder."""
    for place in places:
        with suppress(OSError):
            yield from place.iterdir() if place.is_dir() else filter(Path.exists, [place])


def may_be_edited(files: Iterable[Path], checkout: Checkout) -> dict[Path, list[tuple[str, str]]]:
    """Picks the files that a change could supply: git tracks them, or a link on the way to them.

    Each comes with those tracked paths, and with the rest of the way from each.
    """
    tracked = {path.casefold() for path in checkout.tracked}  # A file system may ignore case.
    has_git = isinstance(checkout.git, Git)
    found: dict[Path, list[tuple[str, str]]] = {}
    for file in files:
        for stop, rest in _way_to(file):
            if stop.is_relative_to(checkout.root):
                path = stop.relative_to(checkout.root).as_posix()
                if path.casefold() in tracked or not has_git:
                    found.setdefault(file, []).append((path, rest))
    return found


def as_at_base(
    suspects: dict[Path, list[tuple[str, str]]], change: Change | NoDiff, checkout: Checkout
) -> dict[Path, bytes | None]:
    """Gives the base's version of each suspect that the change edits, or None where it has none."""
    git, base = checkout.git, change.base_commit if isinstance(change, Change) else ""
    if not (isinstance(git, Git) and base and git.resolve(base)):
        return {
            file: None
            for file, way in suspects.items()
            if any(_may_differ(path, change, checkout) for path, _ in way)
        }
    changed = {each.path.casefold() for each in git.changed_files(base)}
    found: dict[Path, bytes | None] = {}
    for file, way in suspects.items():
        for path, rest in way:
            if path.casefold() in changed and git.data(base, path) != _saved(checkout.root / path):
                found[file] = git.data(base, f"{path}/{rest}".rstrip("/"))
                break
    return found


def _may_differ(path: str, change: Change | NoDiff, checkout: Checkout) -> bool:
    """Without the base commit, only a whole diff shows that a tracked file was left alone."""
    if isinstance(change, Change) and any(hunk.path == path for hunk in change.hunks):
        return True
    return isinstance(checkout.git, Git) and (isinstance(change, NoDiff) or change.opaque)


def _saved(file: Path) -> bytes:
    """Reads a file as git would store it. A submodule has no such form, and reads as empty."""
    with suppress(OSError):
        return os.fsencode(file.readlink()) if file.is_symlink() else file.read_bytes()
    return b""


def _way_to(file: Path) -> Iterator[tuple[Path, str]]:
    """Yields each folder, link and file that opening a path passes, with what remains of it."""
    here, ahead, links = Path(), list(file.absolute().parts), 0
    while ahead and links <= _MOST_LINKS:
        name = ahead.pop(0)
        stop = here.parent if name == ".." else here / name
        yield stop, "/".join(ahead)
        if stop.is_symlink():
            ahead[:0] = stop.readlink().parts
            links += 1
        else:
            here = stop
