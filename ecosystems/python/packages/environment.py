"""Reads which packages a Python environment has, and what each of them needs."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from email.parser import HeaderParser
from functools import cached_property
from pathlib import Path

from msgspec import DecodeError, json
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ....plumbing.text import decode
from ...fetching import CannotFetch, Fetcher

_DESCRIBE = """
import json, platform, sys
print(json.dumps([sys.prefix, platform.python_version(), sys.implementation.name, sys.path]))
"""


def key_of(name: str) -> str:
    """Returns the form in which the names of packages are compared."""
    return canonicalize_name(name)


def parse_requirement(line: str) -> Requirement | None:
    with suppress(ValueError):
        return Requirement(line.strip())
    return None


class Distribution:
    """One installed package, as its `.dist-info` folder describes it."""

    def __init__(self, notes: Path) -> None:
        self.site, self._notes = notes.parent, notes
        self._metadata = HeaderParser().parsestr(self.note("METADATA"))
        self.name: str = self._metadata.get("Name", "")
        self.version: str = self._metadata.get("Version", "")

    def note(self, name: str) -> str:
        file = self._notes / name
        return decode(file.read_bytes()) if file.is_file() else ""

    @cached_property
    def requirements(self) -> list[Requirement]:
        lines = self._metadata.get_all("Requires-Dist") or ()
        return [each for line in lines if (each := parse_requirement(line))]

    @cached_property
    def files(self) -> list[str]:
        """These are its files, by their paths from its site."""
        return [row[0] for row in csv.reader(self.note("RECORD").splitlines()) if row]

    @property
    def modules(self) -> set[str]:
        tops = (re.match(r"(\w+)(?:/.*|\.[\w.-]*)?\.(?:py|so)$", each) for each in self.files)
        return {each[1] for each in tops if each}

    @property
    def is_released(self) -> bool:
        """Whether it can have come from a registry, and not from a path or an address."""
        is_private = any(
            e.startswith("Private ::") for e in self._metadata.get_all("Classifier", ())
        )
        return bool(self.note("RECORD")) and not (self.note("direct_url.json") or is_private)


class Environment:
    def __init__(self, python: str, fetcher: Fetcher) -> None:
        self.python = python
        said = fetcher.run([python, "-c", _DESCRIBE], fetcher.new_folder(), {"PYTHONPATH": ""})
        try:
            prefix, self.version, implementation, path = json.decode(
                said.strip().rpartition("\n")[2], type=tuple[str, str, str, list[str]]
            )
        except DecodeError as error:
            raise CannotFetch(f"`{python}` did not say where its packages are") from error
        self.prefix = Path(prefix)
        folders = (Path(each).resolve() for each in path if each.endswith("-packages"))
        self.sites = [*dict.fromkeys(folders)]
        self._markers = {
            "python_version": ".".join(self.version.split(".")[:2]),
            "python_full_version": self.version,
            "implementation_version": self.version,
            "implementation_name": implementation,
        }
        notes = (each for site in self.sites[::-1] for each in site.glob("*.dist-info"))
        self.installed: Mapping[str, Distribution] = {
            key_of(each.name): each for each in map(Distribution, notes) if each.name
        }

    def version_of(self, key: str) -> str:
        return self.installed[key].version if key in self.installed else ""

    def applies(self, marker: Marker | None, extras: Iterable[str] = ()) -> bool:
        with suppress(ValueError, KeyError):
            cases = (self._markers | {"extra": each} for each in ("", *extras))
            return marker is None or any(map(marker.evaluate, cases))
        return False

    def satisfies(self, requirement: Requirement) -> bool:
        version = self.version_of(key_of(requirement.name))
        return bool(version) and requirement.specifier.contains(version, prereleases=True)

    def needs_of(self, package: Distribution, extras: Iterable[str] = ()) -> Iterator[Requirement]:
        return (each for each in package.requirements if self.applies(each.marker, extras))

    def with_needs(self, keys: Collection[str]) -> set[str]:
        """Adds the installed packages that these may use, directly or not, under any extra."""
        found = [*keys]
        for key in found:
            needs = self.installed[key].requirements if key in self.installed else ()
            names = {key_of(each.name) for each in needs}
            found += sorted(names.intersection(self.installed).difference(found))
        return set(found)
