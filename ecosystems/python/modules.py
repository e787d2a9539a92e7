"""Python's runners name a test by its module. This finds the file, and the folder to run from."""

import re
from functools import lru_cache
from itertools import takewhile

from ...checkout.paths import PathMap

_TEST_FOLDERS = re.compile(r"(?:^|/)(?:tests?|testing)(?:/.*)?$")
_DOTTED_PATH = re.compile(r"\..*\.py$|\.(?:rst|txt|md)$")  # The others may hold doctests.


@lru_cache(maxsize=256)
def split(dotted: str, paths: PathMap) -> tuple[str, list[str]]:
    """The file that `package.module.Class` names, and the classes in it."""
    parts = dotted.split(".")
    for end in range(len(parts), 0, -1):
        module = parts[:end]
        if found := _with_dots(module, paths) or paths.locate("/".join(module) + ".py"):
            return found, parts[end:]
    classes = list(takewhile(lambda part: part[:1].isupper(), parts[:0:-1]))[::-1]
    return "/".join(parts[: len(parts) - len(classes)]) + ".py", classes


def top_folder(file: str, dotted: str) -> str | None:
    """The folder from which `package.module.Class` names a file, if it does from any."""
    parts = file.split("/")
    starts = (
        n for n in range(len(parts)) if f"{dotted}.".startswith(_dotted("/".join(parts[n:])) + ".")
    )
    return next(("/".join(parts[:start]) for start in starts), None)


def project_folder(top: str) -> str:
    """Tests are run from above their own folder, where the product can be imported."""
    return _TEST_FOLDERS.sub("", top)


def _dotted(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def _with_dots(module: list[str], paths: PathMap) -> str | None:
    """The one file that a module stands for, where some of its dots are the path's own."""
    name = ".".join(module)
    found = [
        file
        for file in _dotted_paths(paths).get(module[-1], ())
        if (top := top_folder(file, name)) is not None
        and "." in file[len(top) :].removesuffix(".py")
        and _dotted(file).endswith(name)
    ]
    found = [file for file in found if _dotted(file) == name] or found
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=1)
def _dotted_paths(paths: PathMap) -> dict[str, list[str]]:
    """The files with such dots, by the last part of their dotted name."""
    index: dict[str, list[str]] = {}
    for file in sorted(filter(_DOTTED_PATH.search, paths.files)):
        index.setdefault(_dotted(file).rpartition(".")[2], []).append(file)
    return index
