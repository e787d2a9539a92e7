"""Tells which distributions a run used, and which of them an edit of a manifest changes."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from ..provenance import PackageEdit, Provenance
from .packages import manifests
from .packages.environment import Distribution, key_of

_IN_SITE = re.compile(r"(.*/(?:site|dist)-packages)/")
_COMPILED = re.compile(r"__pycache__/([^/.]*)\.[^/]*$")
# Python reads these of every distribution, and none of them holds a project's code.
_SCAFFOLDING = re.compile(
    r"\.pth$|\.egg-link$|/(?:__editable__[^/]*|_virtualenv\.py)$"
    r"|\.(?:dist|egg)-info/entry_points\.txt$"
)
_OF_THE_PROJECT = re.compile(r"\[(?:project|dependency-groups|metadata|options|tool\.poetry)\b")


class PythonProvenance(Provenance):
    sources = r"\.py$"
    read_by_each_run = r"(?:^|/)pytest\.ini$"
    read_by_installers = r"(?:^|/)(?:uv\.toml|pip\.conf|poetry\.toml)$"
    version_stamp = r"/_version\.py$"

    @cached_property
    def used(self) -> Collection[str]:
        """A plugin counts even if it was not read, since it may have ceased to load."""
        read = {key_of(owner.name) for each in self._read for owner in self._owners.get(each, ())}
        return read | {name for name in self._distributions if "pytest" in name}

    @property
    def unreleased(self) -> Iterator[str]:
        for file in self._read:
            if not (site := _IN_SITE.match(file)) or "-info/" in file:
                continue
            own = file[site.end() :]
            namesakes = self.paths.named(posixpath.basename(own)) if own.endswith(".py") else ()
            is_namesake = any(
                each == own or (each.endswith(f"/{own}") and ("/" in own or each.count("/") == 1))
                for each in namesakes
            )
            owners = self._owners.get(file)
            if is_namesake or not owners or any(map(_is_local, owners)):
                yield file

    def edit_of(self, path: str, old: str, new: str) -> PackageEdit | None:
        if not manifests.is_manifest(path):
            return None
        before, after = _manifest(path, old), _manifest(path, new)
        if (before.rest or None) != (after.rest or None):
            return None
        edit = PackageEdit.between(_wanted(before), _wanted(after))
        changed = {*edit.added, *edit.altered}
        if any(e.extras and key_of(e.name) in changed for g in after.groups.values() for e in g):
            return None  # An extra brings packages that `moved_by` does not follow.
        has_tables = path.endswith((".toml", ".cfg"))
        return edit._replace(has_settings=has_tables and _settings(old) != _settings(new))

    def rebuilt_by(self, path: str, old: str, new: str) -> Collection[str]:
        before, after = _manifest(path, old), _manifest(path, new)
        if before.identity == after.identity:
            return ()
        names = {key_of(before.name), key_of(after.name)}
        return [key for key, each in self._distributions.items() if key in names or _is_local(each)]

    def may_choose_the_runtime(self, path: str, old: str, new: str) -> bool:
        """uv, Poetry and PDM look for a Python that the project allows, unless one is named."""
        if _manifest(path, old).pythons == _manifest(path, new).pythons:
            return False
        if re.search(r"version-file:.*pyproject", self.workflows):
            return True
        is_by_pip = {each.note("INSTALLER").strip() for each in self._installed} == {"pip"}
        is_named = "python-version:" in self.workflows or ".python-version" in self.paths.files
        return not (is_by_pip or is_named)

    def moved_by(self, names: Collection[str]) -> Collection[str]:
        """A package that is asked for in any version stays as it is."""
        waiting, moved = [*names], set[str]()
        for name in waiting:
            package = self._distributions.get(name)
            for need in package.requirements if package and not _is_local(package) else ():
                key = key_of(need.name)
                if need.specifier and "extra" not in str(need.marker):
                    moved.add(key)
                if key not in waiting and "extra" not in str(need.marker):
                    waiting.append(key)
        return moved

    @cached_property
    def _read(self) -> list[str]:
        """Lists the files that were read, with each source in the place of its bytecode."""
        sources = dict.fromkeys(_COMPILED.sub(r"\1.py", each) for each in self.files)
        return [each for each in sources if not _SCAFFOLDING.search(each)]

    @cached_property
    def _installed(self) -> list[Distribution]:
        sites = {Path(found[1]) for each in self.files if (found := _IN_SITE.match(each))}
        prefixes = {Path(each).parents[1] for each in self.files if re.search("/bin/[^/]*$", each)}
        sites |= {site for prefix in prefixes for site in prefix.glob("lib/*/site-packages")}
        return [Distribution(notes) for site in sites for notes in site.glob("*.dist-info")]

    @cached_property
    def _distributions(self) -> dict[str, Distribution]:
        return {key_of(each.name): each for each in self._installed}

    @cached_property
    def _owners(self) -> dict[str, list[Distribution]]:
        owners = defaultdict[str, list[Distribution]](list)
        for each in self._installed:
            for name in each.files:
                owners[os.path.normpath(f"{each.site}/{name}")].append(each)
        return owners


@lru_cache(16)
def _manifest(path: str, text: str) -> manifests.Manifest:
    """Several questions read the same two sides, and a lock file is slow to parse."""
    is_known = manifests.is_manifest(path)
    return manifests.read(path, text, lambda _: True) if is_known else manifests.Manifest()


def _wanted(manifest: manifests.Manifest) -> Mapping[str, object]:
    """Maps each package to what is asked of it."""
    wanted = defaultdict[str, set[tuple[str, str]]](set)
    for group, requirements in manifest.groups.items():
        for each in requirements:
            wanted[key_of(each.name)].add((group, str(each)))
    return dict(wanted)


def _settings(text: str) -> list[str]:
    """Returns the tables of a manifest that are not about the project or its requirements."""
    return [each for each in re.split(r"(?m)^(?=\[)", text) if not _OF_THE_PROJECT.match(each)]


def _is_local(package: Distribution) -> bool:
    return '"file:' in package.note("direct_url.json")
