"""Reads which versions of each package a lock file of npm, pnpm or Yarn holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from msgspec import Struct, json

_NAME = r"(?:@[\w.-]+/)?[\w.-]+"
_PNPM_ENTRY = re.compile(rf"^  ['/]*({_NAME})[@/](\d[^(_:'\s]*|[a-z]+[:+][^(\s]*)", re.MULTILINE)
_PNPM_EDGE = re.compile(
    rf"^ {{4,}}'?({_NAME})'?:(?:\n +specifier: .*\n +version:)? (\d[^(_\s]*)", re.MULTILINE
)
_YARN_ENTRY = re.compile(r"^([^\s#].*):\n((?: .*\n?)+)", re.MULTILINE)
_YARN_SOURCE = re.compile(r"^  (?:version|resolved|resolution):? (.*)", re.MULTILINE)


class _Locked(Struct):
    name: str = ""
    version: str = ""
    resolved: str = ""


class _NpmLock(Struct):
    packages: dict[str, _Locked]


def versions_in(name: str, text: str) -> dict[str, object]:
    """Maps each package to its versions. Where it has several, it counts the uses of each.

    Raises ValueError if the file is of no known format.
    """
    found = defaultdict[str, Counter[str]](Counter)
    for package, version in _READERS[name](text.replace("\r\n", "\n")):
        found[package][version] += 1
    if not found:
        raise ValueError(f"{name} names no package")
    return {package: each if len(each) > 1 else set(each) for package, each in found.items()}


def is_known(name: str) -> bool:
    return name in _READERS


def _npm(text: str) -> Iterator[tuple[str, str]]:
    for place, each in json.decode(text, type=_NpmLock).packages.items():
        if "node_modules/" in place:
            for name in {place.rpartition("node_modules/")[2], each.name} - {""}:
                yield name, f"{each.version} {each.resolved}"


def _pnpm(text: str) -> Iterator[tuple[str, str]]:
    entries = _PNPM_ENTRY.findall(text)
    known = set(entries)
    yield from entries
    yield from (each for each in _PNPM_EDGE.findall(text) if each in known)


def _yarn(text: str) -> Iterator[tuple[str, str]]:
    for ranges, body in _YARN_ENTRY.findall(text):
        for name in re.findall(rf'(?:^|, |npm:)"?({_NAME})@(?!workspace:)', ranges):
            yield name, " ".join(_YARN_SOURCE.findall(body))


_READERS: dict[str, Callable[[str], Iterator[tuple[str, str]]]] = {
    "package-lock.json": _npm,
    "npm-shrinkwrap.json": _npm,
    "pnpm-lock.yaml": _pnpm,
    "yarn.lock": _yarn,
}
