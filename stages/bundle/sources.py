"""The project's source files, each parsed at most once, and the imports between them."""

import posixpath
import re
from collections import defaultdict
from functools import cache, cached_property

from ...schemas.bundle import Quote
from ..shared.checkout.files import Checkout
from ..shared.languages import python_outline
from ..shared.languages.outline import Definition, Import, Outline
from ..shared.text.words import tokens

SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
_LARGEST_PARSED = 300_000
_ALIAS = re.compile(r"^[@~#$]\w*/")


class Sources:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.outline = cache(self._outline)
        self.lines = checkout.lines
        self.names = cache(self._names)
        self.imported = cache(self._imported)
        self.defined = cache(self._defined)

    def quote(self, path: str, line: int) -> Quote:
        lines = self.lines(path)
        return Quote(lines[line - 1].strip() if 0 < line <= len(lines) else "", path, line)

    def resolve(self, importer: str, imported: Import) -> list[str]:
        """The files of the project that an import loads."""
        if importer.endswith(".py"):
            return self._python_files(importer, imported)
        return self._script_files(importer, imported.module)

    def has_module(self, name: str) -> bool:
        """Whether a top-level Python name is one of the project's."""
        return name in self._top_level_modules

    @cached_property
    def _top_level_modules(self) -> dict[str, list[str]]:
        """For each importable name, the folders from which it can be imported."""
        files = self.checkout.files
        folders: defaultdict[str, set[str]] = defaultdict(set)
        for path in (path for path in files if path.endswith(".py")):
            parts = path.removesuffix(".py").split("/")
            for depth, part in enumerate(parts):
                folder = "/".join(parts[:depth])
                if not folder or f"{folder}/__init__.py" not in files:
                    folders[part].add(folder)
        return {name: sorted(found, key=lambda f: (len(f), f)) for name, found in folders.items()}

    def _names(self, path: str) -> frozenset[str]:
        prose = self.outline(path).prose
        return tokens(
            "\n".join(line for n, line in enumerate(self.lines(path), 1) if n not in prose)
        )

    def _outline(self, path: str) -> Outline:
        source = self.checkout.read(path) if path.endswith((".py", *SCRIPTS)) else None
        if not source or len(source) > _LARGEST_PARSED:
            return Outline()
        if path.endswith(".py"):
            return python_outline.outline(path, source)
        from ..shared.languages import (
            javascript_outline,
        )  # Loads a native parser, which Python projects never need.

        return javascript_outline.outline(path, source)

    def _defined(self, path: str) -> dict[str, list[Definition]]:
        by_name: defaultdict[str, list[Definition]] = defaultdict(list)
        for definition in self.outline(path).definitions:
            by_name[definition.name].append(definition)
        return dict(by_name)

    def _imported(self, path: str) -> list[str]:
        files = (file for each in self.outline(path).imports for file in self.resolve(path, each))
        return list(dict.fromkeys(files))

    def _python_files(self, importer: str, imported: Import) -> list[str]:
        name = imported.module.lstrip(".")
        if level := len(imported.module) - len(name):
            roots = ["/".join(importer.split("/")[:-level])]
        else:
            roots = self._top_level_modules.get(name.partition(".")[0], [])
            roots = sorted(roots, key=lambda root: not importer.startswith(root))
        for root in roots:
            stem = posixpath.join(root, name.replace(".", "/")).rstrip("/")
            stems = (
                (posixpath.join(stem, imported.original), stem) if imported.original else (stem,)
            )
            files = (f"{each}{end}" for each in stems for end in (".py", "/__init__.py"))
            if found := [file for file in files if file in self.checkout.files]:
                return found
        return []

    def _script_files(self, importer: str, module: str) -> list[str]:
        stem = re.sub(r"\.[cm]?js$", "", module)  # TypeScript imports `x.ts` as `x.js`.
        names = [
            module,
            *(stem + end for end in SCRIPTS),
            *(f"{stem}/index{end}" for end in SCRIPTS),
        ]
        if module.startswith("."):
            folder = posixpath.dirname(importer)
            found = (posixpath.normpath(posixpath.join(folder, name)) for name in names)
        elif "/" in module:
            found = (self.checkout.paths.locate(_ALIAS.sub("", name).lstrip("/")) for name in names)
        else:
            return []
        return [file for file in found if file and file in self.checkout.files][:1]
