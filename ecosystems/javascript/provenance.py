"""Tells which packages of `node_modules` a run used, and which an edit of a manifest changes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import json

from ..provenance import PackageEdit, Provenance
from . import locks

_Manifest = dict[str, Any]
_IN_PACKAGE = re.compile(r"(?P<folder>.*/node_modules/(?P<name>(?:@[^/]+/)?[^/]+))/")
_NEEDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
# Every other field is read anew by each run, or by nothing.
_FOR_INSTALLERS = (
    *("name", "overrides", "resolutions", "pnpm", "workspaces", "devEngines", "volta"),
    *("dependenciesMeta", "peerDependenciesMeta", "installConfig", "config"),
)
_OF_NO_TOOL = ("scripts", "version", "description", "keywords", "packageManager")
_RUNS_EARLIER = re.compile(r"(?:pre|post)?(?:install|prepare|pack)|dependencies")
_INSTALLS = re.compile(r"\b(?:whyred|npm (?:i|ci|install)|(?:pnpm|yarn) (?:add|i|install))\b")
_REGISTRY_RANGE = re.compile(r"(?!\.)[\w.*^~<>=|+ -]*")
_CODE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte)$")


class NodeProvenance(Provenance):
    sources = _CODE.pattern
    read_by_each_run = r"(?:^|/)(?:vitest|jest|babel|playwright|cypress)\.config\.\w+$"
    read_by_installers = (
        r"(?:^|/)(?:\.npmrc|\.yarnrc(?:\.yml)?|\.pnpmfile\.cjs|pnpm-workspace\.yaml"
        r"|patches/[^/]*\.patch)$"
    )

    @cached_property
    def used(self) -> Collection[str]:
        folders = self._folders.items()
        return {each for folder, name in folders for each in (name, _at(folder).get("name", name))}

    @property
    def unreleased(self) -> Iterator[str]:
        """A tool may well need a release of the project itself, which has another version."""
        manifests = (_parsed(self.paths.read(each)) for each in self.paths.named("package.json"))
        own = [(each.get("name"), each.get("version")) for each in manifests]
        for folder, name in self._folders.items():
            found = _at(folder)
            is_ours = (found.get("name"), found.get("version")) in own
            if name != ".bin" and (is_ours or "version" not in found or name.startswith(".")):
                yield folder

    def edit_of(self, path: str, old: str, new: str) -> PackageEdit | None:
        name = posixpath.basename(path)
        if any("/.yarn/" in each for each in self.files) or ".pnp.cjs" in self.paths.files:
            return None  # Such packages are read from archives.
        with suppress(ValueError, TypeError, AttributeError):
            if locks.is_known(name):
                return PackageEdit.between(*(locks.versions_in(name, each) for each in (old, new)))
            if name == "package.json":
                return _edit_of_manifest(*(json.decode(e, type=_Manifest) for e in (old, new)))
        return None

    def may_choose_the_runtime(self, path: str, old: str, new: str) -> bool:
        is_edited = _parsed(old).get("engines") != _parsed(new).get("engines")
        return is_edited and bool(re.search(r"version-file:.*package\.json", self.workflows))

    def moved_by(self, names: Collection[str]) -> Collection[str]:
        farms = {folder.partition("/node_modules/")[0] for folder in self._folders}
        found = set[str]()
        waiting = [Path(farm, "node_modules", name) for farm in farms for name in names]
        seen = set[Path]()
        while waiting:
            if (folder := waiting.pop().resolve()) in seen:
                continue
            seen.add(folder)
            manifest = _at(folder)
            needs = (e for key in _NEEDS if key != "devDependencies" for e in manifest.get(key, ()))
            for name in needs:
                found.add(name)
                places = (up / "node_modules" / name for up in (folder, *folder.parents))
                waiting += [each for each in places if each.exists()][:1]
        return found

    def may_miss(self, name: str) -> bool:
        """Code names a package in a string. A plugin may be found by its name's form instead."""
        if re.search(r"plugin|preset|config|^@types/", name):
            return True
        return any(re.search(rf"""["'`]{re.escape(name)}["'`/]""", each) for each in self._code)

    @cached_property
    def _code(self) -> list[str]:
        installed = (Path(each) for each in self.files if _CODE.search(each))
        own = (each for each in self.paths.files if _CODE.search(each))
        return [
            *(each.read_text("utf-8", "replace") for each in installed if each.is_file()),
            *filter(None, map(self.paths.read, own)),
        ]

    @cached_property
    def _folders(self) -> dict[str, str]:
        """Maps the folder of each package that was read to its name."""
        return {e["folder"]: e["name"] for e in map(_IN_PACKAGE.match, self.files) if e}


def _edit_of_manifest(old: _Manifest, new: _Manifest) -> PackageEdit | None:
    if any(old.get(key) != new.get(key) for key in _FOR_INSTALLERS):
        return None
    for name, line in old.get("scripts", {}).items() ^ new.get("scripts", {}).items():
        if _RUNS_EARLIER.fullmatch(name) or _INSTALLS.search(line):
            return None
    before, after = _ranges(old), _ranges(new)
    edit = PackageEdit.between(before, after)
    names = (*edit.added, *edit.altered, *edit.removed)
    if not all(
        _REGISTRY_RANGE.fullmatch(e) for name in names for _, e in before[name] | after[name]
    ):
        return None
    others = (old.keys() | new.keys()) - {*_NEEDS, *_OF_NO_TOOL}
    return edit._replace(has_settings=any(old.get(key) != new.get(key) for key in others))


def _ranges(manifest: _Manifest) -> defaultdict[str, set[tuple[str, str]]]:
    found = defaultdict[str, set[tuple[str, str]]](set)
    for key in _NEEDS:
        for name, wanted in manifest.get(key, {}).items():
            found[name].add((key, wanted))
    # Another installer lays the same versions out differently, so a test can only miss one.
    found["packageManager"].add((manifest.get("packageManager", ""), ""))
    return found


def _at(folder: str | Path) -> _Manifest:
    with suppress(OSError):
        return _parsed(Path(folder, "package.json").read_text("utf-8-sig", "replace"))
    return {}


def _parsed(text: str | None) -> _Manifest:
    with suppress(ValueError):
        return json.decode(text or "", type=_Manifest)
    return {}
