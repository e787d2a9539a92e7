"""Finds a Go package in the checkout, since reports name it only by its import path."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from ...checkout.paths import PathMap
from .modules import modules_of

_TEST = re.compile(r"^func ((?:Test|Example|Fuzz|Benchmark)\w*) ?\(", re.MULTILINE)

Reader = Callable[[str], str | None]


class Package:
    """A Go package and its files, of which it has none without a checkout."""

    def __init__(self, name: str, paths: PathMap, read: Reader | None = None) -> None:
        """`read` gives the files as the run saw them, where the checkout's are otherwise."""
        self.name, self._paths, self._read = name, paths, read or paths.read

    def sibling(self, name: str) -> "Package":
        return Package(name, self._paths, self._read)

    @cached_property
    def files(self) -> list[str]:
        modules = modules_of(self._paths)
        folder = modules.folder_of(self.name)
        return [] if folder is None else modules.sources[folder]

    @property
    def test_files(self) -> list[str]:
        return [each for each in self.files if each.endswith("_test.go")]

    def file_of(self, test: str) -> str:
        """The file that defines a test. Empty where several do, each under its own build tags."""
        files = self._homes.get(test.partition("/")[0], [])
        return files[0] if len(files) == 1 else ""

    @property
    def tests(self) -> list[str]:
        """The tests that its files define, whatever their build tags."""
        return [name for name in self._homes if name.startswith("Test") and name != "TestMain"]

    def place(self, path: str) -> str:
        """A path from the repository's root, if a file of the package has this name."""
        name = path.replace("\\", "/").rpartition("/")[2]
        return next((each for each in self.files if posixpath.basename(each) == name), path)

    def line(self, path: str, number: int) -> str:
        source = self._read(path) if path in self.files else None
        return "".join((source or "").split("\n")[number - 1 : number])

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        homes: defaultdict[str, list[str]] = defaultdict(list)
        for file in self.test_files:
            for name in _TEST.findall(self._paths.read(file) or ""):
                homes[name].append(file)
        return homes
