"""Builds a view of `node_modules` in which some imports lead to another version.

Node finds a package's own imports from where its files really are. So a package that leads to a
replaced one, directly or not, is laid out anew with links to what it should find. All others stay
where they are, with whatever their install scripts have built.
"""

import os
import posixpath
import re
import shutil
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from ...packages import Overlay
from .tree import Edge, Package, Tree

Moves = Mapping[Edge, Package | None]  # where some edges of the installed tree lead instead


def numbers_of(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", version)[:3]))


class View:
    def __init__(self, installed: Tree, moves: Moves) -> None:
        self._installed, self._moves = installed, moves
        self._moved = {each.name for each in moves.values() if each}
        self._own = set(installed.edges.values())

    @cached_property
    def edges(self) -> Mapping[Edge, Package]:
        edges = [e for e in {**self._installed.edges, **self._moves} if isinstance(e.importer, str)]
        found: dict[Edge, Package] = {}
        seen: set[Package] = set()
        for edge in edges:
            if package := self._target(edge):
                found[edge] = package
                if package not in seen:
                    seen.add(package)
                    edges += (Edge(package, name) for name in package.ranges)
        return found

    @property
    def fetched(self) -> set[Package]:
        return set(self.edges.values()) - self._own

    def overlay(self, folder: Path, within: str) -> Overlay:
        """Lays it out in `folder`. `within` is the installed tree's root, from the checkout's."""
        places = self._lay_out(folder)
        links: dict[str, str | None] = {}
        for edge in {**self.edges, **self._moves}:
            package = self.edges.get(edge)
            if isinstance(edge.importer, str) and (package in places or edge in self._moves):
                farm = posixpath.join(within, edge.importer, "node_modules")
                place = package and places.get(package, package.folder)
                links[f"{farm}/{edge.name}"] = place and str(place)
                for name, file in package.programs.items() if package and place else ():
                    links[f"{farm}/.bin/{name}"] = f"{place}/{file}"
        replaced = self._own - set(self.edges.values())
        return Overlay(links=links, replaced=[str(each.folder) for each in replaced])

    def _target(self, edge: Edge) -> Package | None:
        importer = edge.importer
        if edge in self._moves:
            return self._moves[edge]
        usual = self._installed.find(edge)
        if isinstance(importer, str):
            return usual
        is_fetched = importer not in self._own
        # A peer, such as a framework, must be the very copy that the project has.
        for own in (Edge(each, edge.name) for each in self._installed.members):
            is_shared = is_fetched or self._installed.find(own) == usual
            if importer.is_peer(edge.name) and is_shared and (peer := self._target(own)):
                return peer
        if not is_fetched:
            return usual
        name = usual.name if usual else edge.name
        alike = self._installed.named.get(name, ())
        if not usual:
            return alike[0] if alike and importer.is_peer(edge.name) else None
        same = (each for each in alike if each.version == usual.version)
        wanted = "" if name in self._moved else importer.ranges[edge.name]
        fitting = (each for each in alike if _also_admits(wanted, usual.version, each.version))
        return next(same, None) or next(fitting, usual)

    def _lay_out(self, folder: Path) -> Mapping[Package, Path]:
        # What a package imports without declaring it is found further up, as it was before.
        for farm in ("node_modules", "node_modules/.pnpm/node_modules"):
            (folder / "node_modules").symlink_to(self._installed.root / farm)
            (folder := folder / "in").mkdir()
        places = {
            package: folder
            / str(number)
            / "node_modules"
            / package.folder.relative_to(_farm_of(package))
            for number, package in enumerate(self._diverted())
        }
        for package, place in places.items():
            shutil.copytree(
                package.folder,
                place,
                symlinks=True,
                ignore=lambda at, _, top=package.folder: ["node_modules"] * (Path(at) == top),
                copy_function=_link_or_copy,
            )
        for (importer, name), package in self.edges.items():
            homes = (
                [places[importer]] if isinstance(importer, Package) and importer in places else []
            )
            if importer == "" and (package in places or package not in self._own):
                homes.append(folder)
            for link in (each / "node_modules" / name for each in homes):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(places.get(package, package.folder))
        return places

    def _diverted(self) -> list[Package]:
        """Returns the packages that would find the wrong version from where they are."""
        importers = defaultdict[Package, list[Package]](list)
        found: dict[Package, None] = {}
        for edge, package in self.edges.items():
            if isinstance(edge.importer, Package):
                importers[package].append(edge.importer)
                if package != self._installed.find(edge):
                    found[edge.importer] = None
        waiting = [*found]
        for package in waiting:
            waiting += (each for each in importers[package] if each not in found)
            found |= dict.fromkeys(importers[package])
        return [*found]


def _also_admits(wanted: str, admitted: str, other: str) -> bool:
    """Whether a range that admits one version admits this later one. Only `^` and `~` are read."""
    old, new = numbers_of(admitted), numbers_of(other)
    fixed = next((n for n, each in enumerate(old, 1) if each), 3) if wanted[:1] == "^" else 2
    return wanted.startswith(("^", "~")) and old[:fixed] == new[:fixed] and old <= new


def _farm_of(package: Package) -> Path:
    return next(each for each in package.folder.parents if each.name == "node_modules")


def _link_or_copy(source: str, dest: str) -> None:
    """A hard link is safe, since no experiment can write to this folder."""
    try:
        os.link(source, dest)
    except OSError:
        shutil.copy2(source, dest)
