"""Tells what a test surely does not run. Whatever could not be parsed or followed is unknown."""

import posixpath
from collections import defaultdict
from functools import cache, cached_property

from ...ecosystems.languages import in_any_language, language_of
from ...ecosystems.outline import Definition, Kind
from ...ecosystems.roles import named_as_test
from ...schemas.change import Change, Role
from ...schemas.run import Failure
from .edits import Edits
from .reach import Graph, Reach
from .sources import Sources

_DYNAMIC = in_any_language(lambda each: each.dynamic)
_IMPLICIT = in_any_language(lambda each: each.implicit_files)
_COMPILED = in_any_language(lambda each: each.compiled)
_MOST_FILES = 200  # A larger change is not worth parsing: it is never wholly out of reach.


class Reachability:
    def __init__(self, change: Change, sources: Sources, graph: Graph, edits: Edits) -> None:
        self._change, self._sources, self._graph, self._edits = change, sources, graph, edits
        self._by_path: defaultdict[str, list[int]] = defaultdict(list)
        for index, hunk in enumerate(change.hunks):
            self._by_path[hunk.path].append(index)
        self.unfollowed = cache(self._unfollowed)

    def cannot_affect(self, failure: Failure, reach: Reach) -> bool:
        """Whether nothing that the change edits can affect the failure."""
        change, file = self._change, failure.test.file
        hunks = [change.hunks[indices[0]] for indices in self._by_path.values()]
        if change.opaque or len(hunks) > _MOST_FILES:
            return False
        language, known = language_of(file), self._sources.checkout.paths
        paths = [
            each.path
            for each in hunks
            if each.role is not Role.DOCS or each.path == file or language.embeds(each.path, known)
        ]
        if not paths:
            return not any(
                posixpath.basename(e.path) in text
                for e in hunks
                for d in reach
                for text in d.strings
            )
        if not any(each.kind is Kind.TEST for each in reach) or self.unfollowed(file):
            return False
        mentioned = {name for each in reach for name in each.names | each.members}
        if not self._graph.is_complete(file, reach) or any(map(_DYNAMIC.fullmatch, mentioned)):
            return False
        loaded = {*self._graph.files(file), *(each.file for each in failure.earlier)}
        return all(self._is_idle(path, path in loaded, mentioned) for path in paths)

    def _is_idle(self, path: str, is_loaded: bool, mentioned: set[str]) -> bool:
        indices = self._by_path[path]
        role = self._change.hunks[indices[0]].role
        if role is Role.TEST:  # Another test in the same process may leave state behind.
            return named_as_test(path) and not is_loaded
        if (
            role is not Role.PRODUCT
            or _IMPLICIT.search(path)
            or any(self._change.hunks[n].moved_from for n in indices)
            # Where a package is built as a whole, no import is left behind to miss a deleted file.
            or (_COMPILED.search(path) and path not in self._sources.checkout.files)
        ):
            return False
        edits = (edit for edit in map(self._edits.at, indices) if edit.code)
        return not is_loaded or all(
            edit.definitions and all(_is_uncalled(each, mentioned) for each in edit.definitions)
            for edit in edits
        )

    def _unfollowed(self, test_file: str) -> tuple[str, ...]:
        """Lists changed or imported files that were not parsed, and unresolved imports."""
        sources = self._sources
        if test_file not in sources.checkout.files:
            return tuple(path for path in self._unparsed_changes if language_of(path).suffixes)
        imported = self._graph.files(test_file)
        code = [path for path in imported if language_of(path).is_parsed or path == test_file]
        unparsed = (path for path in code if not sources.outline(path).is_whole)
        lost = (module for path in code for module in sources.unresolved(path))
        return tuple(dict.fromkeys([*self._unparsed_changes, *unparsed, *lost]))

    @cached_property
    def _unparsed_changes(self) -> list[str]:
        return [
            path
            for path, indices in list(self._by_path.items())[:_MOST_FILES]
            if self._change.hunks[indices[0]].role in (Role.PRODUCT, Role.TEST)
            and path in self._sources.checkout.files
            and not self._sources.outline(path).is_whole
        ]


def _is_uncalled(definition: Definition, mentioned: set[str]) -> bool:
    """Says whether a function runs only when named, and is never named.

    A method does not count, since any caller may use it as a hook.
    """
    owner = definition.owner
    is_plain = definition.kind is Kind.FUNCTION and not definition.is_decorated
    return (
        is_plain
        and definition.name not in mentioned
        and (owner is None or owner.name not in mentioned)
    )
