"""The packages of one project or workspace of Node's."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache, cached_property
from typing import Self

from ....checkout.folders import is_inside
from ...fetching import Fetcher
from ...packages import Earlier, Installation, Overlay, Place, Project, Swap, Usage
from ..language import JavaScript
from .installers import LOCKS, Installer
from .overlay import Moves, View, numbers_of
from .pinning import pinned
from .tree import NEEDS, Edge, Manifest, Package, Tree, parse_manifest, ranges_in

_WORKSPACE = "pnpm-workspace.yaml"
_VERSIONS = (*NEEDS, "overrides", "resolutions", "peerDependenciesMeta")  # fields of a manifest
_REGISTRY_RANGE = re.compile(r"(?:npm:@?[\w./-]+@)?(?!\.)[\w.*^~<>=|+ -]*")
_PATCH = re.compile(r"\.patch$")
_RELEASE = re.compile(r"\d+\.\d+\.\d+[\w.+-]*")


class NodeModules(Installation):
    language = JavaScript
    tools = ("jest", "vitest", "mocha", "@playwright/test")

    @classmethod
    def find(cls, project: Project, usage: Usage, fetcher: Fetcher) -> Self | None:
        """Takes the workspace that holds the test, or else its nearest installed project."""
        parts = [each for each in (usage.folder or project.folder).split("/") if each]
        above = ("/".join(parts[:n]) for n in range(len(parts), -1, -1))
        roots = [
            each
            for each in above
            if posixpath.join(each, "package.json") in project.files
            and (project.root / each / "node_modules").is_dir()
        ]
        found = [cls(project, each, fetcher) for each in roots]
        whole = (each for each in found if each._lock(project.now) or each._is_workspace)
        return next(whole, next(iter(found), None))

    def __init__(self, project: Project, within: str, fetcher: Fetcher) -> None:
        self._project, self._within, self._fetcher = project, within, fetcher
        self._moves: dict[Swap, Moves] = {}
        self._view = cache(self._view_of)

    def declares(self, path: str) -> bool:
        return path in map(self._path, (*self._manifest_names, *LOCKS, _WORKSPACE))

    def restores(self, path: str) -> bool:
        if not path.endswith("package.json"):
            return not any(map(self._is_changed, filter(_PATCH.search, self._project.files)))
        now, before = (parse_manifest(read(path)) for read in self._sides)
        differing = {key for key in {*now, *before} if now.get(key) != before.get(key)}
        ranges = ranges_in(now).items() ^ ranges_in(before).items()
        is_released = all(_REGISTRY_RANGE.fullmatch(each) for _, each in ranges)
        return is_released and differing <= {*_VERSIONS}

    def at_base(self) -> Earlier:
        now, before = map(self._manifests, self._sides)
        changed = {
            name
            for member in self._members
            for name, _ in ranges_in(now[member]).items() ^ ranges_in(before[member]).items()
        }
        is_overridden = any(
            now[""].get(e) != before[""].get(e) for e in ("overrides", "resolutions")
        )
        locks = map(self._path, (*LOCKS, _WORKSPACE))
        if not (changed or is_overridden or any(map(self._is_changed, locks))):
            return Earlier()
        if lock := self._lock(self._project.at_base):
            earlier = self._installer.from_lock(lock, self._files_at_base(lock))
        else:
            is_whole = is_overridden or bool(self._lock(self._project.now))
            earlier = self._installer.from_ranges(
                self._released(before, None if is_whole else changed)
            )
        added = [
            Edge(member, name)
            for member in self._members
            for name in ranges_in(now[member]).keys() - ranges_in(before[member])
        ]
        return self._earlier({**self._differences(earlier), **self._absences(added, earlier)})

    def at_time(self, time: datetime) -> Earlier:
        manifests = self._released(self._manifests(self._project.now), None)
        # A lock file that the base lacks was written by this very install.
        if self._lock(self._project.at_base) or not any(map(ranges_in, manifests.values())):
            return Earlier()
        return self._earlier(self._differences(self._installer.from_ranges(manifests, time)))

    def as_recorded(self, versions: Mapping[str, str]) -> Earlier:
        manifests = self._released(self._manifests(self._project.now), versions)
        declared = (Edge(k, name) for k, each in manifests.items() for name in ranges_in(each))
        packages = {e.name: each for e in declared if (each := self._installed.find(e))}
        swaps = (
            Swap(name, versions[name], each.version, self)
            for name, each in packages.items()
            if name == each.name and _RELEASE.fullmatch(versions[name])
        )
        return Earlier([each for each in swaps if each.earlier != each.installed])

    def releases_between(self, swap: Swap) -> Sequence[str]:
        first, last = numbers_of(swap.earlier), numbers_of(swap.installed)
        between = (e for e in self._installer.releases(swap.name) if first < numbers_of(e) < last)
        return sorted(between, key=numbers_of)

    def overlay(self, swaps: Collection[Swap]) -> Overlay:
        return self._view(frozenset(swaps)).overlay(self._fetcher.new_folder(), self._within)

    def brought_along(self, swap: Swap) -> Collection[str]:
        return {each.name for each in self._view(frozenset([swap])).fetched} - {swap.name}

    def modules_of(self, name: str) -> Collection[str]:
        return [name]

    def manifest_of(self, name: str) -> Place:
        def rank(path: str) -> tuple[bool, bool]:
            now, before = (ranges_in(parse_manifest(read(path))).get(name) for read in self._sides)
            return now is before is None, now == before

        return self._project.place_in(min(map(self._path, self._manifest_names), key=rank), name)

    def pin(self, name: str, last_good: str, first_bad: str = "") -> str:
        return f"{name}@{last_good}"

    def with_pin(self, path: str, text: str, swap: Swap, pin: str, *, is_home: bool) -> str:
        return pinned(text, swap.name, swap.earlier) if is_home else text

    @property
    def _sides(self) -> tuple[Callable[[str], str], ...]:
        return self._project.now, self._project.at_base

    def _path(self, name: str) -> str:
        return posixpath.join(self._within, name)

    def _is_changed(self, path: str) -> bool:
        return self._project.now(path) != self._project.at_base(path)

    def _lock(self, read: Callable[[str], str]) -> str:
        """Names the lock file, if git has one. Of several, it is the one that was installed."""
        locks = [e for e in LOCKS if self._path(e) in self._project.files and read(self._path(e))]
        by_npm = (self._project.root / self._path("node_modules/.package-lock.json")).exists()
        return "".join(locks[-1:] if by_npm else locks[:1])

    @cached_property
    def _is_workspace(self) -> bool:
        manifest = parse_manifest(self._project.now(self._path("package.json")))
        return "workspaces" in manifest or self._path(_WORKSPACE) in self._project.files

    @cached_property
    def _members(self) -> list[str]:
        """These are the folders of its manifests, but for projects with their own lock files."""
        files = self._project.files
        folders = (posixpath.dirname(e) for e in files if e.endswith("/package.json"))
        below = (e for e in folders if e != self._within and is_inside(e, self._within))
        own = (each for each in below if not any(f"{each}/{lock}" in files for lock in LOCKS))
        members = (posixpath.relpath(each, self._within or ".") for each in own)
        return ["", *sorted(members)] if self._is_workspace else [""]

    @property
    def _manifest_names(self) -> list[str]:
        return [posixpath.join(each, "package.json") for each in self._members]

    def _manifests(self, read: Callable[[str], str]) -> dict[str, Manifest]:
        texts = (read(self._path(each)) for each in self._manifest_names)
        return dict(zip(self._members, map(parse_manifest, texts), strict=True))

    @cached_property
    def _installed(self) -> Tree:
        return Tree(self._project.root / self._within, self._members)

    @cached_property
    def _installer(self) -> Installer:
        return Installer(self._installed.root, self._members, self._fetcher)

    def _files_at_base(self, lock: str) -> dict[str, str]:
        patches = (
            e for e in self._project.files if _PATCH.search(e) and is_inside(e, self._within)
        )
        names = [*self._manifest_names, lock, _WORKSPACE]
        names += (posixpath.relpath(each, self._within or ".") for each in patches)
        return {name: text for name in names if (text := self._project.at_base(self._path(name)))}

    def _released(
        self, manifests: Mapping[str, Manifest], names: Collection[str] | None
    ) -> dict[str, Manifest]:
        """Cuts the manifests down to these packages, and to those that a registry supplies."""
        own = {each.get("name") for each in manifests.values()}

        def is_wanted(edge: Edge, wanted: str) -> bool:
            package = self._installed.find(edge)
            is_linked = (self._installed.root / "node_modules" / edge.name).exists() and not package
            is_private = (
                edge.name in own or is_linked or (package and package.manifest.get("private"))
            )
            is_chosen = package if names is None else edge.name in names
            return bool(is_chosen and not is_private and _REGISTRY_RANGE.fullmatch(wanted))

        found: dict[str, Manifest] = {}
        for number, (member, each) in enumerate(manifests.items()):
            ranges = {k: v for k, v in ranges_in(each).items() if is_wanted(Edge(member, k), v)}
            found[member] = {"name": f"member-{number}", "dependencies": ranges}
        overrides = ranges_in(manifests[""], "overrides", "resolutions")
        found[""]["overrides"] = {
            k: v for k, v in overrides.items() if _REGISTRY_RANGE.fullmatch(v)
        }
        found[""]["workspaces"] = self._members[1:]
        return found

    def _differences(self, earlier: Tree) -> Moves:
        """Compares what each import finds. What was merely hoisted elsewhere is the same."""
        installed, found = self._installed, dict[Edge, Package | None]()
        declared = {k: ranges_in(v) for k, v in self._manifests(self._project.now).items()}
        for edge, package in installed.edges.items():
            importer = edge.importer
            twin = importer if isinstance(importer, str) else earlier.twin_of(importer)
            is_asked = twin is not None and (isinstance(twin, str) or edge.name in twin.ranges)
            other = (
                earlier.edges.get(Edge(twin, edge.name)) if twin is not None and is_asked else None
            )
            if other and (other.name, other.version) != (package.name, package.version):
                is_hoisted = isinstance(importer, str) and edge.name not in declared[importer]
                versions = {each.version for each in earlier.named.get(package.name, ())}
                if not (is_hoisted and package.version in versions):
                    found[edge] = other
        own = (each for each in earlier.edges.items() if isinstance(each[0].importer, str))
        return found | {edge: package for edge, package in own if not installed.find(edge)}

    def _absences(self, added: Sequence[Edge], earlier: Tree) -> Moves:
        """What the base lacked is absent, unless it came as the dependency of another package."""
        needed = {e.name for e in self._installed.edges if isinstance(e.importer, Package)}
        is_complete = bool(self._lock(self._project.at_base))
        new = (each for each in added if self._installed.find(each) and not earlier.find(each))
        names = {each.name for each in new if is_complete or each.name not in needed}
        return {
            e: None
            for e in self._installed.edges
            if isinstance(e.importer, str) and e.name in names
        }

    def _earlier(self, moves: Moves) -> Earlier:
        """Makes one swap for each name, with the versions that lie nearest to the project."""
        by_name = defaultdict[str, dict[Edge, Package | None]](dict)
        for edge, package in moves.items():
            by_name[(package or self._installed.edges[edge]).name][edge] = package
        swaps: list[Swap] = []
        for name, own in by_name.items():
            edge = next(iter(own))
            versions = (e.version if e else "" for e in (own[edge], self._installed.find(edge)))
            swaps.append(swap := Swap(name, next(versions), next(versions), self))
            self._moves[swap] = own
        return Earlier(swaps)

    def _view_of(self, swaps: frozenset[Swap]) -> View:
        return View(self._installed, dict(move for each in swaps for move in self._moves_of(each)))

    def _moves_of(self, swap: Swap) -> Iterator[tuple[Edge, Package | None]]:
        """A release that no earlier tree had is fetched by itself."""
        if swap not in self._moves:
            tree = self._installer.from_ranges({"": {"dependencies": {swap.name: swap.earlier}}})
            edges = self._installed.edges.items()
            own = (
                e for e, each in edges if (each.name, each.version) == (swap.name, swap.installed)
            )
            self._moves[swap] = dict.fromkeys(own, tree.find(Edge("", swap.name)))
        yield from self._moves[swap].items()
