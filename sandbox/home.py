"""Gives each run a home folder and a temporary folder of its own.

The home is made of links to the real one, so tools find their settings and their caches. When a run
writes through a link, the warden first replaces it with a private copy.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..ecosystems.languages import in_any_language
from .janitor import remove_folder

# Each of these holds the data of many programs, one entry for each.
_SHARED_BY_PROGRAMS = ("", ".cache", ".config", ".local", ".local/share", ".local/state")
_NAMES_A_CACHE = re.compile(r"(?i).*cache.*|XDG_\w+_HOME")
_TEMPORARY = re.compile(r"TMPDIR|TE?MP|\w+_TE?MP(?:DIR)?")
_KEPT = in_any_language(lambda each: each.temporary_caches)


class PrivateHome:
    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self._folder, self._environment = folder, environment
        self.real = Path(environment.get("HOME") or Path.home()).resolve()

    def renew(self, absent: Sequence[str]) -> dict[str, str]:
        """Makes the folders anew, without these entries. Returns the variables that name them."""
        home, caches = self._folder / "home", self._folder / "caches"
        for each in (home, caches):
            remove_folder(each)
            each.mkdir()
        for entry in self.entries():
            if entry not in absent:
                (home / entry).parent.mkdir(parents=True, exist_ok=True)
                (home / entry).symlink_to(self.real / entry)
        variables = {"HOME": str(home)}
        for name, value in self._environment.items():
            if _NAMES_A_CACHE.fullmatch(name) and os.path.isabs(value):  # noqa: PTH117
                variables[name] = str(caches / name)
                if (place := Path(value)).is_relative_to(self.real):
                    variables[name] = str(home / place.relative_to(self.real))
                elif place.exists():
                    (caches / name).symlink_to(place)
        return variables

    def renew_temporary_folder(self) -> dict[str, str]:
        temporary = self._folder / "t"  # A short name, since the path of a socket has a limit.
        temporary.mkdir(exist_ok=True)
        for each in temporary.iterdir():
            if each.is_symlink() or not each.is_dir():
                each.unlink()
            elif not _KEPT.fullmatch(each.name):
                remove_folder(each)
        names = {"TMPDIR", *filter(_TEMPORARY.fullmatch, self._environment)}
        return dict.fromkeys(names, str(temporary))

    def entries(self) -> Iterator[str]:
        """Yields the parts of the real home that each belong to one program."""
        for folder in _SHARED_BY_PROGRAMS:
            with suppress(OSError):
                paths = (
                    Path(folder, each.name).as_posix() for each in os.scandir(self.real / folder)
                )
                yield from (path for path in paths if path not in _SHARED_BY_PROGRAMS)

    def entry_of(self, path: str) -> str | None:
        """Returns the entry that holds a file, or None for a file outside the home."""
        if not Path(path).is_relative_to(self.real):
            return None
        within = Path(path).relative_to(self.real)
        steps = (each.as_posix() for each in (*reversed(within.parents[:-1]), within))
        return next((each for each in steps if each not in _SHARED_BY_PROGRAMS), None)
