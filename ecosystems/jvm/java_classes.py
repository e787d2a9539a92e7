"""Finds the file of a Java class from its name, in whichever module or source set it lies."""

import posixpath
import re
from collections import defaultdict
from functools import cache, lru_cache

from ...checkout.paths import PathMap

OUTSIDE_JAVA = "other JVM languages or service files"

_OUTSIDE_JAVA = re.compile(r"\.(?:kt|scala|groovy|clj|aj)$|(?:^|/)META-INF/services/")
_QUALIFIED = re.compile(r"((?:[a-z_]\w*\.)*)([A-Z]\w*|\*)")
_SECONDARY = re.compile(
    r"^(?:[a-z-]+ )*(?:class|@?interface|enum|record) +(\w+)", re.MULTILINE
)  # A class that is not public may stand in a file of another name.


class Classes:
    def __init__(self, paths: PathMap) -> None:
        self._read = paths.read
        self._packages: defaultdict[str, list[str]] = defaultdict(list)
        for file in sorted(each for each in paths.files if each.endswith(".java")):
            folders = file.split("/")[:-1] or [""]
            for start in range(len(folders)):
                self._packages[".".join(folders[start:])].append(file)
        self._declared = cache(self._find_declared)
        self.has_other_callers = any(map(_OUTSIDE_JAVA.search, paths.files))

    def files(self, name: str, importer: str = "") -> list[str]:
        """For `shop.Cart`, a member of it, or `shop.*`. The importer's own module comes first."""
        if not (found := _QUALIFIED.match(name)):
            return []
        package = found[1].rstrip(".") or _without_source_set(posixpath.dirname(importer))
        if found[2] == "*":
            return self._packages.get(package, [])
        files = self._declared(package).get(found[2], [])
        return sorted(files, key=lambda file: -len(posixpath.commonprefix([file, importer])))

    def _find_declared(self, package: str) -> dict[str, list[str]]:
        declared: defaultdict[str, list[str]] = defaultdict(list)
        for file in self._packages.get(package, ()):
            stem = posixpath.basename(file).removesuffix(".java")
            for name in {stem, *_SECONDARY.findall(self._read(file) or "")}:
                declared[name].append(file)
        return declared


def _without_source_set(folder: str) -> str:
    """The package that stands for a class's own folder, where its name has none."""
    return re.sub(r"(?:^|.*/)src/\w+/(?=java\b)", "", folder).replace("/", ".")


@lru_cache(maxsize=4)
def classes_of(paths: PathMap) -> Classes:
    return Classes(paths)
