"""Builds a view of an environment in which some packages are absent, or in another version.

Putting the other version first on the import path is not enough, since the installed one would
still supply its plugins and whatever modules the other lacks. So each folder of packages gets a
stand-in of links without it. `whyred_imports.py` puts the stand-ins on the import path.
"""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from ...fetching import Fetcher
from ...packages import Overlay
from .environment import Distribution, Environment


def overlay_of(
    removed: Collection[Distribution],
    added: Collection[Distribution],
    environment: Environment,
    root: Path,
    fetcher: Fetcher,
) -> Overlay:
    """`root` is the checkout's, in which the environment may lie."""
    lines: list[str] = []
    replaced: list[Path] = []
    for number, site in enumerate(environment.sites):
        folders = [] if number else [each.site for each in added]
        view = site
        if dropped := [each for each in removed if each.site == site]:
            kept = (
                e for e in environment.installed.values() if e.site == site and e not in dropped
            )
            view = fetcher.new_folder() / site.name
            replaced += _link_all_but(site, view, _paths_of(dropped), _paths_of([*kept]))
        lines += [str(site), os.pathsep.join(map(str, (*folders, view)))]
    old = [(e.site / name).resolve() for e in removed for name in e.files if "../bin/" in name]
    new = [each for package in added for each in package.site.glob("bin/*")]
    links: dict[str, str | None] = {}
    if (programs := environment.prefix.resolve() / "bin").is_relative_to(root):
        within = programs.relative_to(root).as_posix()  # `uv run` ignores the PATH's order.
        links = {f"{within}/{each.name}": None for each in old}
        links |= {f"{within}/{each.name}": str(each) for each in new}
    return Overlay(
        variables={"WHYRED_HOOK_PACKAGES": "\n".join(lines)},
        programs=[*dict.fromkeys(str(each.parent) for each in new)],
        links=links,
        replaced=[*map(str, (*replaced, *old))],
    )


def _paths_of(packages: Collection[Distribution]) -> set[str]:
    """Returns their files, and all the folders above those."""
    files = (name.split("/") for each in packages for name in each.files)
    return {"/".join(parts[:n]) for parts in files for n in range(1, len(parts) + 1)}


def _link_all_but(
    site: Path, view: Path, dropped: Collection[str], kept: Collection[str], within: str = ""
) -> Iterator[Path]:
    """Yields what it leaves out. A folder that other packages share is left out only in part."""
    (view / within).mkdir()
    for entry in (site / within).iterdir():
        name = f"{within}{entry.name}"
        if name not in dropped or entry.name == "__pycache__" or (name in kept and entry.is_file()):
            (view / name).symlink_to(entry)
        elif name in kept:
            yield from _link_all_but(site, view, dropped, kept, f"{name}/")
        else:
            yield entry
