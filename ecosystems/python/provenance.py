"""Tells which distributions a run used, and which of them an edit of a manifest changes."""

import csv
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from ..provenance import Provenance

_IN_SITE = re.compile(r"(.*/(?:site|dist)-packages)/")
_COMPILED = re.compile(r"__pycache__/([^/.]*)\.[^/]*$")
# Python reads these of every distribution, and none of them holds a project's code.
_SCAFFOLDING = re.compile(
    r"\.pth$|\.egg-link$|/(?:__editable__[^/]*|_virtualenv\.py)$"
    r"|\.(?:dist|egg)-info/entry_points\.txt$"
)


class PythonProvenance(Provenance):
    sources = r"\.py$"
    read_by_each_run = r"(?:^|/)pytest\.ini$"
    read_by_installers = r"(?:^|/)(?:uv\.toml|pip\.conf|poetry\.toml)$"
    version_stamp = r"/_version\.py$"

    @cached_property
    def used(self) -> Collection[str]:
        return {_name_of(notes) for each in self._read for notes in self._owners.get(each, ())}

    @property
    def unreleased(self) -> Iterator[str]:
        for file in self._read:
            if not (site := _IN_SITE.match(file)) or "-info/" in file:
                continue
            own = file[site.end() :]
            namesakes = self.paths.named(posixpath.basename(own)) if own.endswith(".py") else ()
            is_namesake = any(
                each == own or (each.endswith(f"/{own}") and ("/" in own or each.count("/") == 1))
                for each in namesakes
            )
            owners = self._owners.get(file)
            if is_namesake or not owners or any(map(_is_local, owners)):
                yield file

    @cached_property
    def _read(self) -> list[str]:
        """Lists the files that were read, with each source in the place of its bytecode."""
        sources = dict.fromkeys(_COMPILED.sub(r"\1.py", each) for each in self.files)
        return [each for each in sources if not _SCAFFOLDING.search(each)]

    @cached_property
    def _owners(self) -> dict[str, list[Path]]:
        """Maps each installed file to the `.dist-info` folders that list it."""
        sites = {Path(found[1]) for each in self.files if (found := _IN_SITE.match(each))}
        prefixes = {Path(each).parents[1] for each in self.files if re.search("/bin/[^/]*$", each)}
        sites |= {site for prefix in prefixes for site in prefix.glob("lib/*/site-packages")}
        owners = defaultdict[str, list[Path]](list)
        for record in (each for site in sites for each in site.glob("*.dist-info/RECORD")):
            for name, *_ in filter(None, csv.reader(_text(record).splitlines())):
                owners[os.path.normpath(f"{record.parents[1]}/{name}")].append(record.parent)
        return owners


def _name_of(notes: Path) -> str:
    return re.sub(r"[_.]+", "-", notes.name.partition("-")[0]).lower()


def _is_local(notes: Path) -> bool:
    return '"file:' in _text(notes / "direct_url.json")


def _text(file: Path) -> str:
    return file.read_text("utf-8", "replace") if file.is_file() else ""
