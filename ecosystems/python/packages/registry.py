"""Decides which index may be asked for a package, and fetches its releases from there."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from urllib.parse import urlsplit

from ...fetching import CannotFetch, Fetcher
from ...packages import Project
from .environment import Distribution, Environment, key_of
from .installers import Installer, installer_of
from .listings import Listings, Release, folder_at, is_remote
from .manifests import Manifest

_INDEX_IN_A_RECIPE = re.compile(
    r"(?:--(?:extra-index-url|index-url|default-index)|\bpip\d? install\b.* -i|\buv .*--index"
    r"|\b(?:PIP|UV)_(?:EXTRA_|DEFAULT_)?INDEX(?:_URL)?)(?:\s*[=:]\s*|\s+)[\"']?([^\s\"']+)"
)


class Registry:
    def __init__(
        self,
        project: Project,
        manifests: Collection[Manifest],
        environment: Environment,
        fetcher: Fetcher,
    ) -> None:
        self._project, self._environment, self._fetcher = project, environment, fetcher
        self._folder = project.root / project.folder
        self._declared = [*dict.fromkeys(url for each in manifests for url in each.indexes)]
        self._links = [*dict.fromkeys(url for each in manifests for url in each.links)]
        self._homes = {key: url for each in manifests for key, url in each.homes.items()}
        self.fetched: dict[tuple[str, str], Distribution] = {}  # by their keys and versions
        self.failures: dict[tuple[str, str], str] = {}  # likewise

    def releases(self, key: str) -> list[Release]:
        indexes = self._indexes_of(key)
        pages = [f"{each.rstrip('/')}/{key}/" for each in indexes]
        return self._listings.releases(
            key, [*pages, *self._own_links, *self._installer.settings.links]
        )

    def fetch(self, versions: Mapping[str, str]) -> None:
        """Puts each of these into `fetched` or, if only some can be had, into `failures`."""
        by_index = defaultdict[str, list[tuple[str, str]]](list)
        for pin in versions.items():
            if pin not in self.fetched and pin not in self.failures:
                last = self._indexes_of(pin[0])[-1:]
                by_index["".join(last) or self._empty_index].append(pin)
        for index, pins in by_index.items():
            self._install(pins, index)

    @cached_property
    def _installer(self) -> Installer:
        if self._fetcher.is_offline:
            raise CannotFetch("`--offline` fetches no packages")
        return installer_of(self._environment, self._folder, self._fetcher)

    @cached_property
    def _listings(self) -> Listings:
        certificates = self._installer.settings.certificates
        return Listings(self._environment.version, certificates, self._folder, self._fetcher)

    @cached_property
    def _indexes(self) -> Sequence[str]:
        """These are all that the project is set up for. The public one comes last."""
        settings = self._installer.settings
        declared = (self._expanded(each) for each in self._declared)
        found = [*dict.fromkeys(filter(None, (*declared, *settings.extras, settings.main)))]
        if sum(map(is_remote, found)) > 1:
            public = _host(self._installer.public_index)
            found.sort(key=lambda each: _host(each) == public)
        return found

    @cached_property
    def _empty_index(self) -> str:
        return self._fetcher.new_folder().as_uri()

    def _indexes_of(self, key: str) -> list[str]:
        """Returns the folders on this machine, and then at most one remote index.

        A name that a private index has is asked of no other, since a stranger may own it there.
        """
        if home := self._homes.get(key):
            return [next((e for e in self._indexes if _is_same(e, home)), home)]
        if unknown := next(self._recipes_with_other_indexes(), ""):
            raise CannotFetch(
                f"`{unknown}` installs from an index that this step is not set up for"
            )
        local = [each for each in self._indexes if not is_remote(each)]
        remote = [each for each in self._indexes if is_remote(each)]
        if self._is_vendored(key):
            return local
        private = (e for e in remote[:-1] if self._listings.files(f"{e.rstrip('/')}/{key}/"))
        return [*local, *filter(None, [next(private, "".join(remote[-1:]))])]

    def _is_vendored(self, key: str) -> bool:
        files = (file.filename for each in self._own_links for file in self._listings.files(each))
        return any(key_of(name.partition("-")[0]) == key for name in files)

    @cached_property
    def _own_links(self) -> list[str]:
        """These hold the project's own wheels. Those elsewhere on the machine are only a cache."""
        root, start = self._project.root, self._folder
        declared = (
            e if is_remote(e) else folder_at(e, start) for e in map(self._expanded, self._links)
        )
        committed = ((root / each).parent for each in self._project.files if each.endswith(".whl"))
        folders = (folder_at(e, start) for e in self._installer.settings.links if not is_remote(e))
        inside = (each for each in folders if each.is_relative_to(root))
        return sorted({str(each) for each in (*declared, *committed, *inside)})

    def _recipes_with_other_indexes(self) -> Iterator[str]:
        """An earlier step may have had an index, and private names, that this one lacks."""
        hosts = [_host(each) for each in self._indexes if is_remote(each)]
        for path in self._project.recipes:
            for address in _INDEX_IN_A_RECIPE.findall(self._project.now(path)):
                if host := _host(address):
                    is_known = any(f".{host}".endswith(f".{each}") for each in hosts)
                else:  # It stands in a variable.
                    is_known = hosts != [_host(self._installer.public_index)]
                if not is_known:
                    yield path

    def _expanded(self, address: str) -> str:
        variables = self._fetcher.environment
        return re.sub(r"\$\{(\w+)\}", lambda found: variables.get(found[1], found[0]), address)

    def _install(self, pins: Sequence[tuple[str, str]], index: str) -> None:
        """One release that has no wheel fails them all, so then each half is tried by itself."""
        target = self._fetcher.new_folder()
        wanted = [*map("==".join, pins), *(f"--find-links={each}" for each in self._own_links)]
        is_usual = (
            [index] == [e for e in self._indexes if is_remote(e)] == [self._installer.settings.main]
        )
        try:
            self._installer.install(wanted, target, "" if is_usual else index)
        except CannotFetch as error:
            if len(pins) == 1:
                self.failures[pins[0]] = f"`{'=='.join(pins[0])}` could not be fetched: {error}"
                return
            self._listings.files(f"{index.rstrip('/')}/{pins[0][0]}/")  # Is the index there at all?
            self._install(pins[: len(pins) // 2], index)
            self._install(pins[len(pins) // 2 :], index)
            return
        found = {key_of(e.name): e for e in map(Distribution, target.glob("*.dist-info"))}
        for key, version in pins:
            if key in found:
                self.fetched[key, version] = self._set_apart(found[key])
            else:
                self.failures[key, version] = f"the installer left out `{key}`"

    def _set_apart(self, package: Distribution) -> Distribution:
        """Gives a package a folder of its own, with its programs in `bin`."""
        site = self._fetcher.new_folder() / "site-packages"
        for name in {
            os.path.normpath(each).replace("../", "").lstrip("/") for each in package.files
        }:
            if (file := package.site / name).is_file():
                (site / name).parent.mkdir(parents=True, exist_ok=True)
                (site / name).hardlink_to(file)
        return Distribution(next(site.glob("*.dist-info")))


def _host(address: str) -> str:
    found = re.match(r"https?://(?:[^/]*@)?([\w.:-]+)", address)
    return found[1] if found else ""


def _is_same(one: str, other: str) -> bool:
    """The settings may hold a login, which a lock file lacks."""
    return len({(_host(e), urlsplit(e).path.rstrip("/")) for e in (one, other)}) == 1
