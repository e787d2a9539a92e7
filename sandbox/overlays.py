"""Redirects the links by which a copy reaches its installed packages, and puts them back."""

import os
from collections.abc import Mapping
from pathlib import Path

from .janitor import remove_folder


class PackageLinks:
    def __init__(self, root: Path, aside: Path) -> None:
        """What the copy at `root` had in their places waits in the folder `aside`."""
        self._root, self._aside = root, aside
        self._displaced: list[Path] = []

    def show(self, links: Mapping[str, str | None]) -> None:
        """Makes each of these paths a link to its target, or absent."""
        for path, target in links.items():
            place = self._root
            for name in Path(path).parent.parts:
                self._open(place := place / name)
            self._displace(place := self._root / path)
            if target:
                place.symlink_to(target)

    def restore(self) -> None:
        while self._displaced:
            place, kept = self._displaced.pop(), self._aside / str(len(self._displaced))
            if not place.parent.resolve().is_relative_to(self._root):  # A run has made it a link.
                continue
            if place.is_symlink() or place.is_file():
                place.unlink()
            remove_folder(place)
            if os.path.lexists(kept) and place.parent.is_dir():
                kept.rename(place)

    def _open(self, folder: Path) -> None:
        """Makes it a real folder of the copy's, so that nothing is ever written through a link."""
        if folder.is_symlink() or not folder.exists():
            entries = [*folder.resolve().glob("*")]
            self._displace(folder)
            folder.mkdir()
            for each in entries:
                (folder / each.name).symlink_to(each)

    def _displace(self, place: Path) -> None:
        if os.path.lexists(place):
            self._aside.mkdir(exist_ok=True)
            place.rename(self._aside / str(len(self._displaced)))
        self._displaced.append(place)
