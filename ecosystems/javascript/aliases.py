"""Where a bare import leads in the project: by a tsconfig's paths, or to a workspace package."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct, ValidationError, convert, field

from ...checkout.folders import is_inside
from ...checkout.paths import PathMap

_MOST_FILES = 500
_NOT_JSON = re.compile(r'("(?:[^"\\]|\\.)*+")|//[^\n]*+|/\*.*?\*/|,(?=\s*+[}\]])', re.DOTALL)


class _Options(Struct, rename="camel"):
    base_url: str = "."
    paths: dict[str, list[str]] = {}


class _Settings(Struct, rename="camel"):
    """Of a `package.json` or a tsconfig."""

    name: str = ""
    main: str = "index"
    compiler_options: _Options = field(default_factory=_Options)


def aliased(module: str, importer: str, paths: PathMap) -> Iterator[str]:
    """Paths that may lack their suffix, those of the nearest tsconfig first."""
    for folder, pattern, target in _aliases(paths):
        start, star, end = pattern.partition("*")
        matches = module.startswith(start) and module.endswith(end) if star else module == pattern
        if matches and is_inside(importer, folder):
            yield posixpath.normpath(
                target.replace("*", module[len(start) : len(module) - len(end)])
            )


@lru_cache(maxsize=4)
def _aliases(paths: PathMap) -> list[tuple[str, str, str]]:
    """The folder in which each holds, its pattern, and its target."""
    named = (p for p in paths.files if re.search(r"(?:^|/)(?:package|[jt]sconfig[\w.]*)\.json$", p))
    found: list[tuple[str, str, str]] = []
    for path in sorted(named, key=lambda path: (path.count("/"), path))[:_MOST_FILES]:
        folder = posixpath.dirname(path)
        with suppress(ValueError, ValidationError, RecursionError):
            settings = convert(json.loads(_NOT_JSON.sub(r"\1", paths.read(path) or "")), _Settings)
            options = settings.compiler_options
            for pattern, targets in options.paths.items():
                found += (
                    (folder, pattern, posixpath.join(folder, options.base_url, e)) for e in targets
                )
            if settings.name:  # Its source comes first, since its `main` is often a build.
                found += (
                    ("", settings.name, posixpath.join(folder, e)) for e in ("src", settings.main)
                )
                found += (
                    ("", f"{settings.name}/*", posixpath.join(folder, e)) for e in ("src/*", "*")
                )
    return sorted(found, key=lambda each: -len(each[0]))
