"""Drives pip and uv. They install only wheels, so none of a package's code runs as they do."""

import ast
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...fetching import CannotFetch, Fetcher
from .environment import Environment

_ONLY_THESE_WHEELS = ("--no-deps", "--only-binary", ":all:")
_UV_INDEXES = ("UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL")


class Settings(NamedTuple):
    main: str  # the address of an index, or nothing if the installer is to use none
    extras: Sequence[str] = ()
    links: Sequence[str] = ()  # folders or pages that list files
    certificates: str = ""


class Installer(ABC):
    def __init__(self, words: Sequence[str], folder: Path, fetcher: Fetcher) -> None:
        """It runs in `folder`, where it finds the project's settings."""
        self._words, self._folder, self._fetcher = words, folder, fetcher

    @cached_property
    def settings(self) -> Settings:
        return self._read_settings()

    @cached_property
    def public_index(self) -> str:
        """This is the index that it would use with no settings."""
        return self._read_default()

    @abstractmethod
    def install(self, wanted: Sequence[str], target: Path, index: str) -> None:
        """`wanted` has pins, and may have options. It asks only `index`, if that is given."""

    @abstractmethod
    def _read_settings(self) -> Settings: ...

    @abstractmethod
    def _read_default(self) -> str: ...

    def _say(self, *words: str, variables: Mapping[str, str]) -> str:
        return self._fetcher.run([*self._words, *words], self._folder, variables)


class Pip(Installer):
    _PLAIN: Mapping[str, str] = {
        "PYTHONPATH": "",
        "PYTHONSAFEPATH": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_CONSTRAINT": os.devnull,
        **dict.fromkeys(("PIP_REQUIRE_HASHES", "PIP_REQUIRE_VIRTUALENV", "PIP_USER"), "0"),
    }

    def install(self, wanted: Sequence[str], target: Path, index: str) -> None:
        only = dict.fromkeys(("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"), index) if index else {}
        options = ("--quiet", "--no-input", "--no-compile", "--retries=1", f"--target={target}")
        words = [*self._words, "install", *_ONLY_THESE_WHEELS, *options, *wanted]
        self._fetcher.fetch(words, self._folder, {**self._PLAIN, **only})

    def _read_settings(self) -> Settings:
        said = self._say("config", "list", variables=self._PLAIN)
        found: dict[str, str] = {
            name: ast.literal_eval(value)
            for section in ("global", "install", ":env:")
            for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=('.*'|\".*\")$", said)
        }
        links, certificates = found.get("find-links", "").split(), found.get("cert", "")
        if found.get("no-index", "").lower() in ("1", "true", "yes", "on"):
            return Settings("", (), links)
        main = found.get("index-url") or self.public_index
        return Settings(main, found.get("extra-index-url", "").split(), links, certificates)

    def _read_default(self) -> str:
        bare = {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": "", "COLUMNS": "999"}
        said = self._say("install", "--help", variables={**self._PLAIN, **bare})
        if not (found := re.search(r"(?s)--index-url .*?\(default\s+(\S+?)\)", said)):
            raise CannotFetch("pip did not say which index it uses")
        return found[1]


class Uv(Installer):
    def __init__(self, uv: str, python: str, folder: Path, fetcher: Fetcher) -> None:
        super().__init__([uv, "--quiet", "pip"], folder, fetcher)
        self._python = f"--python={python}"

    def install(self, wanted: Sequence[str], target: Path, index: str) -> None:
        only = dict.fromkeys(("UV_INDEX", "UV_DEFAULT_INDEX"), index) if index else {}
        plain = {"UV_CONSTRAINT": os.devnull, "UV_INDEX_STRATEGY": "first-index"}
        options = (self._python, "--no-sources", f"--target={target}")
        words = [*self._words, "install", *_ONLY_THESE_WHEELS, *options, *wanted]
        self._fetcher.fetch(words, self._folder, plain | only)

    def _read_settings(self) -> Settings:
        said = self._emitted(variables={})
        main, extras, links = (
            re.findall(rf"(?m)^--{each} (\S+)", said)
            for each in ("index-url", "extra-index-url", "find-links")
        )
        return Settings("".join(main[:1]), extras, links)

    def _read_default(self) -> str:
        said = self._emitted("--no-config", variables=dict.fromkeys(_UV_INDEXES, ""))
        return "".join(re.findall(r"(?m)^--index-url (\S+)", said))

    def _emitted(self, *options: str, variables: Mapping[str, str]) -> str:
        """uv tells its settings as it compiles a list of requirements, even an empty one."""
        file = self._fetcher.new_folder() / "settings.txt"
        wanted = ("--offline", "--no-header", "--emit-index-url", "--emit-find-links")
        self._say("compile", "-", self._python, *wanted, *options, f"-o{file}", variables=variables)
        return file.read_text("utf-8")


def installer_of(environment: Environment, folder: Path, fetcher: Fetcher) -> Installer:
    """Picks the installer that made the environment. Poetry's and PDM's get pip or uv."""
    makers = {each.note("INSTALLER").strip() for each in environment.installed.values()}
    python, has_pip = environment.python, "pip" in environment.installed
    if (uv := fetcher.program("uv")) and ("uv" in makers or not has_pip):
        return Uv(uv, python, folder, fetcher)
    if has_pip:
        return Pip([python, "-m", "pip"], folder, fetcher)
    if pip := fetcher.program("pip") or fetcher.program("pip3"):
        return Pip([pip, f"--python={python}"], folder, fetcher)
    raise CannotFetch("neither pip nor uv is installed")
