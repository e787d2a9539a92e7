"""Follows names from a test to the definitions that it may run."""

import math
import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cache, cached_property

from ...ecosystems.languages import in_any_language, language_of
from ...ecosystems.outline import ALL, Definition, Kind
from ...ecosystems.roles import role_of
from ...plumbing.words import words
from ...schemas.change import Role
from .sources import Sources

_MOST_FILES = 150
_MOST_DEFINITIONS = 400
_DEEPEST = 12
_MOST_NAMESAKES = 6
_MOST_MATCHED_BY_TEXT = 6
_ROUTE = re.compile(r"(?<![\w.])/[a-z][\w/-]+")
_DRIVER = in_any_language(lambda each: each.drivers)
_CALLED_IMPLICITLY = re.compile(r"__\w+__|constructor|do_[A-Z]+|run")

Reach = dict[Definition, int]  # the distance in calls, nearest first


class Graph:
    """The graph resolves calls by name alone, so it errs towards reaching too much."""

    def __init__(self, sources: Sources, changed: Iterable[str]) -> None:
        self._sources = sources
        self._changed = frozenset(changed)
        self._unnamed_imports = cache(self._find_unnamed_imports)
        self.files = cache(self._files)
        self.is_outside = cache(self._is_outside)
        self._index = cache(self._indexed)
        self._callees = cache(self._find_callees)

    def reach(self, test_file: str, seeds: Iterable[Definition], depth: int = _DEEPEST) -> Reach:
        found = dict.fromkeys(seeds, 0)
        pending = deque(found)
        while pending and len(found) < _MOST_DEFINITIONS:
            definition = pending.popleft()
            if found[definition] == depth:
                break
            for callee in self._callees(test_file, definition):
                if callee not in found:
                    found[callee] = found[definition] + 1
                    pending.append(callee)
        return found

    def is_complete(self, test_file: str, reach: Reach) -> bool:
        """Says whether the search met no limit, and the test calls the product by name."""
        is_cut = len(reach) >= _MOST_DEFINITIONS or len(self.files(test_file)) >= _MOST_FILES
        by_url = any(_routes(each.strings) for each in reach if role_of(each.path) is Role.TEST)
        return not (
            is_cut or max(reach.values()) >= _DEEPEST or by_url or self.is_outside(test_file)
        )

    def hooks(self, test: Definition) -> list[Definition]:
        return [
            definition
            for path in (test.path, *self._unnamed_imports(test.path))
            for definition in self._sources.outline(path).definitions
            if definition.kind is Kind.HOOK
            and (
                definition.owner is None or (path == test.path and definition.owner.encloses(test))
            )
        ]

    def named(self, test_file: str, name: str) -> list[Definition]:
        return self._index(self._scope(test_file)).get(name, [])

    def _find_unnamed_imports(self, path: str, is_test: bool = True) -> list[str]:
        """Lists the files whose definitions a file gets without naming them, nearest first."""
        sources = self._sources
        implicit = language_of(path).fixture_files(path) if is_test else []
        found = [path, *(each for each in implicit if each in sources.checkout.files)]
        for file in found:
            wholly = (each for each in sources.outline(file).imports if each.local == ALL)
            loaded = (path for each in wholly for path in sources.resolve(file, each))
            found += [each for each in dict.fromkeys(loaded) if each not in found]
        return found[1:_MOST_FILES]

    def _files(self, test_file: str) -> tuple[str, ...]:
        """Lists the test's file and all that it imports, nearest first."""
        found = [test_file, *self._unnamed_imports(test_file)]
        seen = set(found)
        for path in found:
            if len(found) >= _MOST_FILES:
                break
            fresh = [file for file in self._sources.imported(path) if file not in seen]
            seen.update(fresh)
            found += fresh
        return tuple(found[:_MOST_FILES])

    def _is_outside(self, test_file: str) -> bool:
        """Says whether the test drives the product through a browser or a process."""
        own = [path for path in self.files(test_file) if role_of(path) is Role.TEST]
        modules = {each.module for path in own for each in self._sources.outline(path).imports}
        drives = any(map(_DRIVER.search, modules))
        return drives or len(own) == len(self.files(test_file))

    def _scope(self, test_file: str) -> tuple[str, ...]:
        files = self.files(test_file)
        return tuple(dict.fromkeys(files + self._product)) if self.is_outside(test_file) else files

    @cached_property
    def _product(self) -> tuple[str, ...]:
        """Lists the product's files or, in a large one, the changed files and those near them."""
        folders = {posixpath.dirname(path) for path in self._changed}
        files = sorted(
            (
                p
                for p in self._sources.checkout.files
                if language_of(p).is_parsed and role_of(p) is Role.PRODUCT
            ),
            key=lambda p: (p not in self._changed, posixpath.dirname(p) not in folders, p),
        )
        return tuple(files[:_MOST_FILES])

    def _indexed(self, files: tuple[str, ...]) -> dict[str, list[Definition]]:
        """Indexes definitions by their names, and by the URL paths that they serve."""
        index: defaultdict[str, list[Definition]] = defaultdict(list)
        for path in files:
            for definition in self._sources.outline(path).definitions:
                if definition.kind is not Kind.TEST:
                    serves = role_of(path) is Role.PRODUCT and "serv" in path + definition.name
                    texts = [
                        definition.name,
                        *(definition.strings if serves or not definition.name else ()),
                    ]
                    for key in {definition.name, *_routes(texts)} - {""}:
                        index[key].append(definition)
        return dict(index)

    def _find_callees(self, test_file: str, definition: Definition) -> list[Definition]:
        index = self._index(self._scope(test_file))
        in_test = role_of(definition.path) is Role.TEST
        found: list[Definition] = []
        for name in sorted(definition.names):
            bound = self._bound(definition.path, name, index)
            found += [each for each in bound if each.owner is definition.owner] or bound
        for member in sorted(definition.members | _routes(definition.strings)):
            found += self._members(definition, index.get(member, []), in_test)
        if definition.kind is Kind.CLASS:
            found += (
                each
                for each in self._sources.outline(definition.path).definitions
                if each.owner is definition
                and (each.kind is Kind.VALUE or _CALLED_IMPLICITLY.fullmatch(each.name))
            )
        if in_test and self.is_outside(test_file):
            found += self._by_text(definition)
        return [each for each in found if each.kind is not Kind.TEST]

    def _bound(self, path: str, name: str, index: dict[str, list[Definition]]) -> list[Definition]:
        """Resolves a bare name in a file to its own definition, an import or a fixture."""
        for file in (path, *self._unnamed_imports(path, role_of(path) is Role.TEST)):
            # A test's title is no name, even where it is that of the function which it tests.
            own = (e for e in self._sources.defined(file).get(name, []) if e.kind is not Kind.TEST)
            if free := [
                each
                for each in own
                if not each.owner or each.owner.kind is not Kind.CLASS or role_of(file) is Role.TEST
            ]:
                return free
        for imported in self._sources.outline(path).imports:
            if imported.local == name and (files := self._sources.resolve(path, imported)):
                exported = [each for each in index.get(imported.original, []) if each.owner is None]
                return [each for each in exported if each.path in files] or exported
        return []

    def _members(
        self, user: Definition, namesakes: list[Definition], in_test: bool
    ) -> list[Definition]:
        visible = [each for each in namesakes if in_test or role_of(each.path) is not Role.TEST]
        if len(visible) > _MOST_NAMESAKES:
            visible = [each for each in visible if each.path == user.path]
        return visible[:_MOST_NAMESAKES]

    def _by_text(self, test: Definition) -> list[Definition]:
        """Finds the product's definitions that use the test's rarest labels and selectors."""
        wanted = words(" ".join(sorted(test.strings)))
        scores: defaultdict[Definition, float] = defaultdict(float)
        for word in sorted(wanted):
            users = self._by_word.get(word, [])
            for user in users:
                scores[user] += 1 / math.sqrt(len(users))
        best = sorted(scores, key=lambda user: -scores[user])
        changed = [user for user in best if user.path in self._changed]
        return best[:_MOST_MATCHED_BY_TEXT] + changed[: _MOST_MATCHED_BY_TEXT // 2]

    @cached_property
    def _by_word(self) -> dict[str, list[Definition]]:
        index: defaultdict[str, list[Definition]] = defaultdict(list)
        for path in self._product:
            for definition in self._sources.outline(path).definitions:
                for word in words(" ".join([definition.name, *sorted(definition.strings)])):
                    index[word].append(definition)
        return index


def _routes(texts: Iterable[str]) -> set[str]:
    return {route.rstrip("/") for text in texts if "/" in text for route in _ROUTE.findall(text)}
