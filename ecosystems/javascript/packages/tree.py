"""Reads installed packages as Node finds them, whether npm, pnpm or Yarn has laid them out."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

from ....plumbing.text import decode

NEEDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
Manifest = dict[str, Any]


def parse_manifest(text: str) -> Manifest:
    with suppress(ValueError):
        if isinstance(found := json.loads(text), dict):
            return cast(Manifest, found)
    return {}


def ranges_in(manifest: Manifest, *fields: str) -> dict[str, str]:
    """Returns the range of versions that it wants of each package. The first field decides."""
    tables: list[Any] = [manifest.get(each) for each in reversed(fields or NEEDS)]
    return {k: str(v) for each in tables if hasattr(each, "items") for k, v in each.items()}


@dataclass(frozen=True)
class Package:
    folder: Path  # with no links in it

    @cached_property
    def manifest(self) -> Manifest:
        file = self.folder / "package.json"
        return parse_manifest(decode(file.read_bytes())) if file.is_file() else {}

    @property
    def name(self) -> str:
        return str(self.manifest.get("name", ""))

    @property
    def version(self) -> str:
        return str(self.manifest.get("version", ""))

    @cached_property
    def ranges(self) -> Mapping[str, str]:
        return ranges_in(self.manifest, "dependencies", "optionalDependencies", "peerDependencies")

    def is_peer(self, name: str) -> bool:
        return name in ranges_in(self.manifest, "peerDependencies")

    @property
    def programs(self) -> Mapping[str, str]:
        if isinstance(program := self.manifest.get("bin"), str):
            return {self.name.rpartition("/")[2]: program}
        return {k: v for k, v in ranges_in(self.manifest, "bin").items() if "/" not in k}


class Edge(NamedTuple):
    """An edge is a name as one package, or one folder of the project, imports it."""

    importer: Package | str
    name: str


class Tree:
    def __init__(self, root: Path, members: Sequence[str] = ("",)) -> None:
        """`members` are the project's own folders that have a manifest, from `root`."""
        self.root, self.members = root, members
        self.find, self._package_in = cache(self._find), cache(Package)

    @cached_property
    def edges(self) -> Mapping[Edge, Package]:
        """These are all that lead to a package, the project's own first."""
        edges = [Edge(each, name) for each in self.members for name in self._entries(each)]
        found: dict[Edge, Package] = {}
        seen: set[Package] = set()
        for edge in edges:
            if package := self.find(edge):
                found[edge] = package
                if package not in seen:
                    seen.add(package)
                    edges += (Edge(package, name) for name in package.ranges)
        return found

    @cached_property
    def named(self) -> Mapping[str, Sequence[Package]]:
        found = defaultdict[str, list[Package]](list)
        for package in dict.fromkeys(self.edges.values()):
            found[package.name].append(package)
        return dict(found)

    def twin_of(self, package: Package) -> Package | None:
        """Finds a package of another tree in this one, in the same version if it can."""
        alike = self.named.get(package.name, ())
        return min(alike, key=lambda each: each.version != package.version, default=None)

    def _entries(self, member: str) -> list[str]:
        """A member can import what it declares, and whatever else was hoisted into its folder."""
        folder = self.root / member / "node_modules"
        entries = (*folder.glob("[!.@]*"), *folder.glob("@*/*"))
        declared = ranges_in(Package(self.root / member).manifest)
        return [
            *dict.fromkeys([*declared, *sorted(e.relative_to(folder).as_posix() for e in entries)])
        ]

    def _find(self, edge: Edge) -> Package | None:
        """A link that leads out of every `node_modules` leads to a part of the project."""
        importer, name = edge
        start = self.root / importer if isinstance(importer, str) else importer.folder
        for folder in (start, *start.parents) if ".." not in name.split("/") else ():
            if (place := folder / "node_modules" / name.lstrip("/")).is_dir():
                real = place.resolve()
                return self._package_in(real) if "node_modules" in real.parts else None
        return None
