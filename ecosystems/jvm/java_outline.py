"""Outlines Java: what `java_outline.scm` sees, and the classes that its names may mean."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import tree_sitter_java

from ...schemas.bundle import Trait
from ..outline import ALL, UNTRACED, Definition, Import, Kind, Outline
from ..query_outline import Grammar, Reading, text_of
from .java_classes import OUTSIDE_JAVA

GRAMMAR = Grammar(
    Path(__file__).with_suffix(".scm"),
    tree_sitter_java.language(),
    {
        Trait.SLEEP: r"sleep|sleepUninterruptibly|parkNanos",
        Trait.TIME_LIMIT: r"assertTimeout\w*|orTimeout|atMost",
        Trait.PINNED: r"Clock\.fixed|setSeed",
        Trait.RANDOM: r"Math\.random|randomUUID|ThreadLocalRandom\.current|Collections\.shuffle"
        r"|Random\w*Utils\.\w+",
        Trait.STOPWATCH: r"System\.nanoTime|Stopwatch\.createStarted",
        Trait.CLOCK: r"System\.currentTimeMillis|(?:Instant|\w*Date|\w*Time)\.now",
        Trait.ARRIVAL_ORDER: r"CompletableFuture\.anyOf|invokeAny|findAny",
        Trait.CONCURRENT: r"Executors\.new\w+|\w+Async|parallel(?:Stream)?|invokeAll"
        r"|startVirtualThread|scheduleAtFixedRate",
        Trait.WAIT: r"await\w*|[a-z]\w*\.join",
        Trait.LOCK: r"lock|tryLock|acquire|compareAndSet",
        Trait.SHARED_WRITE: r"System\.(?:set|clear)\w+|(?:Locale|TimeZone)\.setDefault",
    },
)
# Methods that the platform calls on whatever object has them.
_IMPLICIT = re.compile(
    r"toString|equals|hashCode|compare(?:To)?|iterator|close|run|call|apply|accept"
)
# Libraries that run only what they are handed. Any other may find classes by itself and call them.
_PASSIVE = re.compile(
    r"(?:java|junit|lombok|javax\.annotation|com\.google\.(?:common|errorprone)"
    r"|org\.(?:junit(?!\.platform\.suite)|testng|hamcrest|assertj|mockito|opentest4j|awaitility"
    r"|slf4j|jspecify|jetbrains\.annotations|apache\.commons\.(?:lang3|io|collections4)))\."
)
_LOADERS = frozenset({"forName", "loadClass", "ServiceLoader", "ProcessBuilder", "getRuntime"})


def outline(path: str, source: str) -> Outline:
    reading = Reading(GRAMMAR, path, source)
    definitions = reading.outline.definitions
    _name_providers(reading)
    reading.outline.imports += dict.fromkeys(_Imports(reading, posixpath.dirname(path)))
    _flatten(definitions)
    return reading.outline


class _Imports:
    """An import for each class that a name may mean. Most of them lead to no file."""

    def __init__(self, reading: Reading, folder: str) -> None:
        self._reading = reading
        self._used = {name for each in reading.outline.definitions for name in each.names}
        self._named: dict[str, str] = {}
        self._wildcards: list[str] = []
        for node, wildcard in reading.pairs("import", "wildcard"):
            if wildcard:
                self._wildcards.append(text_of(node))
            else:
                self._named[text_of(node).rpartition(".")[2]] = text_of(node)
        for name in sorted(reading.texts("qualified")):
            self._named.setdefault(name.partition("#")[0].rpartition(".")[2], name.split("#")[0])
        package = min(reading.texts("package"), default="")
        is_in_its_folder = folder.endswith(package.replace(".", "/"))
        self._scopes = [package if is_in_its_folder else "", *self._wildcards]

    def __iter__(self) -> Iterator[Import]:
        for parent in sorted(self._reading.texts("parent")):
            yield from (Import(module, ALL) for module in self._meanings(parent))
        yield from (Import(each, ALL) for each in self._wildcards if not each.islower())
        for name in sorted({*self._named, *(each for each in self._used if each[0].isupper())}):
            yield from (Import(module, name, name) for module in self._meanings(name))
        yield from self._typed_calls()
        yield from (Import(UNTRACED + each) for each in self._untraced())

    def _meanings(self, name: str) -> list[str]:
        if name in self._named:
            return [self._named[name]]
        return [f"{scope}.{name}".lstrip(".") for scope in self._scopes]

    def _typed_calls(self) -> Iterator[Import]:
        """A method @selected from a @receiver is sought in its @type, however common its name."""
        types: defaultdict[str, set[str]] = defaultdict(set)
        for node, name in self._reading.pairs("variable", "type"):
            types[text_of(node)].add(name)
        for node, receiver in self._reading.pairs("selected", "receiver"):
            if user := self._reading.around(node):
                method = text_of(node)
                for name in sorted(types.get(receiver, [receiver] * receiver[:1].isupper())):
                    user.names.add(local := f"{name}.{method}")
                    yield from (Import(module, local, method) for module in self._meanings(name))

    def _untraced(self) -> Iterator[str]:
        yield OUTSIDE_JAVA
        yield from sorted(self._used & _LOADERS)
        modules = (*self._named.values(), *(f"{each}.*" for each in self._wildcards))
        yield from (each for each in modules if not _PASSIVE.match(each))


def _name_providers(reading: Reading) -> None:
    """A test names the @provider of its arguments in a string, or shares its name."""
    for node in reading.nodes("provider"):
        if test := reading.around(node):
            test.members.update(re.findall(r'(\w+)"', text_of(node)) or [test.name])


def _flatten(definitions: list[Definition]) -> None:
    """Makes members stand beside their class, since only then can an import lead to them.

    A test keeps its class as its group, and so does the hook of a nested class.
    """
    groups = {each: replace(each) for each in definitions if each.kind is Kind.CLASS}
    for each in definitions:
        if (owner := each.owner) is None:
            continue
        owner.end = max(owner.start, min(owner.end, each.start - 1))  # its heading
        each.name = each.name or owner.name  # An initialiser runs with the constructors.
        if _IMPLICIT.fullmatch(each.name):
            owner.members.add(each.name)
        if each.kind in (Kind.TEST, Kind.CLASS):
            each.names.add(owner.name)
        is_grouped = each.kind is Kind.TEST or (each.kind is Kind.HOOK and groups[owner].owner)
        each.owner = groups[owner] if is_grouped else None
