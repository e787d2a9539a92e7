"""Finds the files of a Go package from its import path."""

import posixpath
import re
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import PurePosixPath

from ...checkout.paths import PathMap

OWN_PACKAGE = "."  # as an import's module: the importer's neighbours

_MODULE = re.compile(r'^\W?\s*module\s+"?([^\s"]+)', re.MULTILINE)
_REPLACED = re.compile(r"^\s*(?:replace\s+)?(\S+)(?: v\S+)?\s+=>\s+(\.\S*)", re.MULTILINE)
_EMBEDDED = re.compile(r"^\s*//go:embed (.*)", re.MULTILINE)
_HOSTED = re.compile(r"[\w-]+(?:\.[\w-]+)+/")


class Modules:
    """Every module of a checkout, whether or not a `go.work` lists it."""

    def __init__(self, paths: PathMap) -> None:
        self._read = paths.read
        self.names = {  # by their folders
            posixpath.dirname(file): found[1]
            for file in paths.named("go.mod")
            if (found := _MODULE.search(paths.read(file) or ""))
        }
        self._roots = [(name, folder) for folder, name in self.names.items()]
        for file in (*paths.named("go.mod"), *paths.named("go.work")):
            replaced = _REPLACED.findall(paths.read(file) or "")
            self._roots += ((name, posixpath.join(file, "..", to)) for name, to in replaced)
        self.sources: dict[str, list[str]] = {}  # by their folders
        for file in sorted(each for each in paths.files if each.endswith(".go")):
            self.sources.setdefault(posixpath.dirname(file), []).append(file)

    def around(self, path: str) -> str:
        """The folder of the innermost module that holds a file."""
        return max((e for e in self.names if path.startswith(f"{e}/")), key=len, default="")

    def folder_of(self, package: str) -> str | None:
        """A package's folder. None unless exactly one module has it."""
        folders = {
            f"{root}{package.removeprefix(name)}".lstrip("/")
            for root, name in self.names.items()
            if f"{package}/".startswith(f"{name}/")
        } & self.sources.keys()
        return folders.pop() if len(folders) == 1 else None

    def package_of(self, path: str) -> str:
        root = self.around(path)
        within = posixpath.dirname(path).removeprefix(root).lstrip("/")
        return f"{self.names[root]}/{within}".rstrip("/") if root in self.names else ""

    def files(self, importer: str, package: str) -> list[str]:
        """Only a test sees test files, those of its own folder."""
        is_own = package == OWN_PACKAGE
        folders = [posixpath.dirname(importer)] if is_own else self._folders(package)
        found = [file for folder in folders for file in self.sources.get(folder, ())]
        product = [file for file in found if not file.endswith("_test.go")]
        if is_own and importer.endswith("_test.go"):
            return product + [file for file in found if file.endswith("_test.go")]
        return product

    def _folders(self, package: str) -> list[str]:
        """Where a package of the project would lie. Empty for any other."""
        found = (
            posixpath.normpath(f"{folder or '.'}/{package.removeprefix(name)}")
            for name, folder in self._roots
            if f"{package}/".startswith(f"{name}/")
        )
        return list(dict.fromkeys("" if each == "." else each for each in found))

    def embeds(self, path: str) -> bool:
        """Whether a package in a folder above the file embeds what may be that file."""
        return any(
            fnmatch(path, f"{folder / pattern.removeprefix('all:')}*")
            for folder in PurePosixPath(path).parents
            for file in self.sources.get("/".join(folder.parts), ())
            for line in _EMBEDDED.findall(self._read(file) or "")
            for pattern in re.findall(r'[^\s"`]+', line)
        )

    def may_hold(self, package: str) -> bool:
        """Without a `go.mod`, any package that is named after a host may be the project's."""
        if self._roots:
            return bool(self._folders(package))
        return bool(self.sources and _HOSTED.match(package))


@lru_cache(maxsize=4)
def modules_of(paths: PathMap) -> Modules:
    return Modules(paths)
