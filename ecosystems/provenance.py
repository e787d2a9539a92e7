"""Tells where the installed files that a run read came from, and what a manifest's edit changes."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from ..checkout.paths import PathMap


class PackageEdit(NamedTuple):
    """These are the packages that an edit of a manifest or a lock file bears on."""

    added: Collection[str] = ()
    altered: Collection[str] = ()
    removed: Collection[str] = ()
    has_settings: bool = False  # It also edits what a tool may read as its settings.

    @staticmethod
    def between(old: Mapping[str, object], new: Mapping[str, object]) -> "PackageEdit":
        altered = {name for name in old.keys() & new.keys() if old[name] != new[name]}
        return PackageEdit(new.keys() - old.keys(), altered, old.keys() - new.keys())


class Provenance:
    """One ecosystem's view of a run. `files` are the installed files that the run read."""

    sources = ""  # a pattern for the files whose installed copies it can recognise
    read_by_each_run = ""  # a pattern for the settings that no installer reads
    read_by_installers = ""  # a pattern for the files that they read besides manifests
    version_stamp = ""  # a pattern for the file into which an installer writes the version

    def __init__(self, files: Collection[str], paths: PathMap) -> None:
        self.files, self.paths = files, paths

    @cached_property
    def used(self) -> Collection[str]:
        """These are the packages of which the run read a file."""
        return ()

    @property
    def unreleased(self) -> Iterable[str]:
        """These files are of no registry's release, so they may be built from the project."""
        return ()

    def edit_of(self, path: str, old: str, new: str) -> PackageEdit | None:
        """Returns None if it does not know the file, or if the edit has an effect it can't tell."""
        return None

    def rebuilt_by(self, path: str, old: str, new: str) -> Collection[str]:
        """Names the installed packages that come from this manifest, if the edit alters them."""
        return ()

    def may_choose_the_runtime(self, path: str, old: str, new: str) -> bool:
        """Says whether the edit may be why this version of the language was installed."""
        return False

    @cached_property
    def workflows(self) -> str:
        """This is the text of GitHub's workflows and local actions."""
        own = (each for each in self.paths.files if each.startswith(".github/"))
        texts = (self.paths.read(each) for each in own if each.endswith((".yml", ".yaml")))
        return "\n".join(filter(None, texts))

    def moved_by(self, names: Collection[str]) -> Collection[str]:
        """Names the packages whose versions an installer may have chosen to suit these."""
        return ()

    def may_miss(self, name: str) -> bool:
        """Says whether the run might have used this package if it were installed."""
        return True
