"""Finds the `build` scripts that make the output of some packages."""

import posixpath
import shlex
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from msgspec import DecodeError, Raw, Struct, json

from ...checkout.folders import relative
from ...checkout.paths import PathMap


class _Manifest(Struct, rename="camel"):
    name: str = ""
    scripts: dict[str, str] = {}
    dependencies: dict[str, Raw] = {}
    dev_dependencies: dict[str, Raw] = {}


def build_command(packages: Sequence[str], paths: PathMap, start: str) -> str:
    """Builds each package after those that it needs. If none has a script, the root's is used."""
    manifests = {folder: _manifest(folder, paths) for folder in packages}
    buildable = {folder: each for folder, each in manifests.items() if "build" in each.scripts}
    if not buildable and "build" in (root := _manifest("", paths)).scripts:
        buildable = {"": root}
    runner = "yarn" if ".yarnrc.yml" in paths.files else "npm"
    steps = (
        f"{runner} run build"
        if (way := relative(folder, start)) == "."
        else f"(cd {shlex.quote(f'./{way}')} && {runner} run build)"
        for folder in _in_order(buildable)
    )
    return " && ".join(steps)


def _in_order(manifests: dict[str, _Manifest]) -> list[str]:
    needs = {
        folder: [
            other
            for other, its in manifests.items()
            if its.name in each.dependencies or its.name in each.dev_dependencies
        ]
        for folder, each in manifests.items()
    }
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError:
        return list(manifests)


def _manifest(folder: str, paths: PathMap) -> _Manifest:
    try:
        return json.decode(paths.read(posixpath.join(folder, "package.json")) or "", type=_Manifest)
    except DecodeError:
        return _Manifest()
