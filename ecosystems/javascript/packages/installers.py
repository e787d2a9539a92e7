"""Has npm, pnpm or Yarn install other versions into a folder of whyred's. No script runs."""

import json
import posixpath
import re
import shutil
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path

from ....plumbing.text import decode
from ...fetching import CannotFetch, Fetcher
from .tree import Manifest, Tree

_NPM = ("npm", "--ignore-scripts", "--no-audit", "--no-fund", "--no-dry-run", "--loglevel=error")
_FROM_LOCK = {
    "pnpm-lock.yaml": (
        "pnpm",
        "install",
        "--frozen-lockfile",
        "--ignore-scripts",
        "--ignore-pnpmfile",
    ),
    "yarn.lock": ("yarn", "install", "--frozen-lockfile", "--ignore-scripts", "--ignore-engines"),
    "npm-shrinkwrap.json": (*_NPM, "ci", "--force"),
    "package-lock.json": (*_NPM, "ci", "--force"),
}
LOCKS = tuple(_FROM_LOCK)
_MODERN_YARN = ("yarn", "install", "--mode=skip-build")
_SETTINGS = (".npmrc", ".yarnrc", ".yarnrc.yml", ".yarn/releases", ".yarn/plugins")
_NO_SCRIPTS = {
    "npm_config_ignore_scripts": "true",
    "npm_config_allow_git": "none",
    "npm_config_update_notifier": "false",
    "YARN_ENABLE_SCRIPTS": "0",
    "YARN_ENABLE_IMMUTABLE_INSTALLS": "0",
    "YARN_ENABLE_TELEMETRY": "0",
    "GIT_ALLOW_PROTOCOL": "none",
}
# Installers build a package from a repository with its own scripts, whatever they are told.
_FROM_A_REPOSITORY = re.compile(r"git\+\w+:|git://|//codeload\.|#commit=|type: git\b|@exec:")
_ORIGIN = re.compile(
    r"""(?m)(?:"resolved": "|^ +["']?(?:default|@(?!jsr)[\w.-]+)["']?: "?)https?://([^/"\s]+)"""
)
_RECORDS = ("node_modules/.package-lock.json", "node_modules/.modules.yaml")


class Installer:
    def __init__(self, root: Path, members: Sequence[str], fetcher: Fetcher) -> None:
        """`root` is the folder of the project's lock file and settings."""
        self._root, self._members, self._fetcher = root, members, fetcher

    def from_lock(self, lock: str, files: Mapping[str, str]) -> Tree:
        """Installs what these manifests and their lock file say."""
        if _FROM_A_REPOSITORY.search(files[lock]):
            raise CannotFetch(f"`{lock}` has a package that only its own scripts can build")
        self._check_registries(also_known=files[lock])
        folder = self._project_with(files)
        is_modern_yarn = lock == "yarn.lock" and "\n__metadata:" in files[lock]
        self._fetcher.fetch(
            _MODERN_YARN if is_modern_yarn else _FROM_LOCK[lock], folder, _NO_SCRIPTS
        )
        return Tree(folder, self._members)

    def from_ranges(self, manifests: Mapping[str, Manifest], time: datetime | None = None) -> Tree:
        """Installs the newest releases that each member's manifest allows, now or at that time."""
        self._check_that_npm_may_ask()
        files = {posixpath.join(k, "package.json"): json.dumps(v) for k, v in manifests.items()}
        before = [f"--before={time.isoformat()}"] if time else []
        words = [*_NPM, "install", "--no-package-lock", "--legacy-peer-deps", "--force", *before]
        self._fetcher.fetch(words, folder := self._project_with(files), _NO_SCRIPTS)
        return Tree(folder, [*manifests])

    def releases(self, name: str) -> list[str]:
        self._check_that_npm_may_ask()
        words = [*_NPM, "view", "--json", "--", name, "versions"]
        said = self._fetcher.fetch(words, self._project_with({"package.json": "{}"}), _NO_SCRIPTS)
        return re.findall(r'"(\d+\.\d+\.\d+)"', said)

    def _project_with(self, files: Mapping[str, str]) -> Path:
        folder = self._fetcher.new_folder()
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        for name in _SETTINGS:
            if (source := self._root / name).is_dir():
                shutil.copytree(source, folder / name, dirs_exist_ok=True)
            elif source.is_file():
                shutil.copyfile(source, folder / name)
        return folder

    @cached_property
    def _settings(self) -> str:
        folder = self._project_with({"package.json": "{}"})
        return self._fetcher.run(["npm", "config", "list", "--long"], folder, _NO_SCRIPTS)

    def _check_that_npm_may_ask(self) -> None:
        own = (self._text(each) for each in (".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml"))
        if any(re.search(r"(?i)registr", each) for each in own):
            raise CannotFetch("the project's registry is set in a file that npm does not read")
        self._check_registries()

    def _check_registries(self, also_known: str = "") -> None:
        """An earlier step may have had a registry, and private names, that this one lacks."""
        hosts = {host for each in _RECORDS for host in _ORIGIN.findall(self._text(each))}
        known = also_known + self._text("pnpm-workspace.yaml")
        for host in sorted(hosts):
            if f"//{host}" not in known and f"//{host}" not in self._settings:
                raise CannotFetch(f"packages came from {host}, which this step is not set up for")

    def _text(self, name: str) -> str:
        return decode(file.read_bytes()) if (file := self._root / name).is_file() else ""
