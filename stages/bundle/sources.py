"""Parses each source file of the project at most once, and follows the imports between them."""

import posixpath
from collections import defaultdict
from functools import cache

from ...checkout.files import Checkout
from ...ecosystems.languages import language_of
from ...ecosystems.outline import Definition, Import, Outline
from ...plumbing.words import tokens
from ...schemas.bundle import Quote

_LARGEST_PARSED = 300_000


class Sources:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.outline = cache(self._outline)
        self.lines = checkout.lines
        self.names = cache(self._names)
        self.resolve = cache(self._resolve)
        self.imported = cache(self._imported)
        self.unresolved = cache(self._unresolved)
        self.defined = cache(self._defined)

    def quote(self, path: str, line: int) -> Quote:
        lines = self.lines(path)
        return Quote(lines[line - 1].strip() if 0 < line <= len(lines) else "", path, line)

    def _resolve(self, importer: str, imported: Import) -> list[str]:
        """Returns the files of the project that an import loads."""
        return language_of(importer).resolve(importer, imported, self.checkout.paths)

    def _names(self, path: str) -> frozenset[str]:
        prose = self.outline(path).prose
        return tokens(
            "\n".join(line for n, line in enumerate(self.lines(path), 1) if n not in prose)
        )

    def _outline(self, path: str) -> Outline:
        language = language_of(path)
        source = self.checkout.read(path) if language.is_parsed else None
        is_readable = source and len(source) <= _LARGEST_PARSED
        return (
            language.outline(path, source)
            if source and is_readable
            else Outline(is_whole=source == "")
        )

    def _defined(self, path: str) -> dict[str, list[Definition]]:
        by_name: defaultdict[str, list[Definition]] = defaultdict(list)
        for definition in self.outline(path).definitions:
            by_name[definition.name].append(definition)
        return dict(by_name)

    def _imported(self, path: str) -> list[str]:
        files = (file for each in self.outline(path).imports for file in self.resolve(path, each))
        return list(dict.fromkeys(files))

    def _unresolved(self, path: str) -> list[str]:
        """Lists the imported modules that look like the project's, but were not found."""
        language, paths = language_of(path), self.checkout.paths
        lost = (each.module for each in self.outline(path).imports if not self.resolve(path, each))
        return [module for module in lost if language.owns(module, posixpath.dirname(path), paths)]
