"""Lists a package's releases at one index, which no installer does with their dates."""

import re
import ssl
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import httpx
from msgspec import DecodeError, Struct, json
from packaging.specifiers import SpecifierSet
from packaging.tags import Tag, platform_tags
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from ...fetching import CannotFetch, Fetcher

_ACCEPTED = {"Accept": "application/vnd.pypi.simple.v1+json, text/html;q=0.1"}
_LONGEST_WAIT = 30  # seconds


class File(Struct, rename="kebab"):
    filename: str
    requires_python: str | None = None
    upload_time: datetime | None = None
    yanked: bool | str = False


class _Page(Struct):
    files: list[File]


class Release(NamedTuple):
    version: Version
    time: datetime | None


def is_remote(address: str) -> bool:
    return urlsplit(address).scheme in ("http", "https")


def folder_at(address: str, start: Path) -> Path:
    return start / (unquote(urlsplit(address).path) if address.startswith("file:") else address)


class Listings:
    def __init__(self, python: str, certificates: str, folder: Path, fetcher: Fetcher) -> None:
        """`python` is the version for which wheels must be built."""
        self._python, self._certificates = python, certificates
        self._folder, self._fetcher = folder, fetcher
        self._files: dict[str, Sequence[File]] = {}

    def files(self, address: str) -> Sequence[File]:
        """Lists the files on a page, or in a folder."""
        if address not in self._files:
            self._files[address] = (self._get if is_remote(address) else self._list)(address)
        return self._files[address]

    def releases(self, key: str, addresses: Sequence[str]) -> list[Release]:
        """Lists those with a wheel for this Python, oldest first."""
        files = (file for each in addresses for file in self.files(each))
        found: dict[Version, datetime | None] = {}
        for version, time in (each for file in files for each in self._release_in(file, key)):
            found[version] = min(filter(None, (found.get(version), time)), default=None)
        return [Release(version, found[version]) for version in sorted(found)]

    def _release_in(self, file: File, key: str) -> Iterator[Release]:
        with suppress(ValueError):
            name, version, _, tags = parse_wheel_filename(file.filename)
            fits = name == key and not file.yanked and any(map(self._fits, tags))
            if fits and self._python in SpecifierSet(file.requires_python or ""):
                yield Release(version, file.upload_time)

    def _fits(self, tag: Tag) -> bool:
        own = "".join(self._python.split(".")[:2])
        is_portable = tag.abi == "abi3" or (tag.abi == "none" and tag.interpreter.startswith("py3"))
        return tag.platform in self._platforms and (is_portable or tag.interpreter == f"cp{own}")

    @cached_property
    def _platforms(self) -> set[str]:
        return {"any", *platform_tags()}

    def _list(self, address: str) -> list[File]:
        folder = folder_at(address, self._folder)
        if (page := folder / "index.html").is_file():
            return _linked_from(page.read_text("utf-8", errors="replace"))
        return [File(each.name) for each in folder.glob("*")]

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        return (
            httpx.create_ssl_context()
            if not self._certificates
            else (ssl.create_default_context(cafile=self._certificates))
        )

    def _get(self, address: str) -> list[File]:
        netrc = Path(self._fetcher.environment.get("HOME", "/"), ".netrc")
        has_login = netrc.is_file() and not urlsplit(address).username
        try:
            with self._fetcher.online("asking which releases there are") as seconds:
                reply = httpx.get(
                    address,
                    headers=_ACCEPTED,
                    auth=httpx.NetRCAuth(str(netrc)) if has_login else None,
                    verify=self._trust,
                    timeout=min(seconds, _LONGEST_WAIT),
                    follow_redirects=True,
                )
            if reply.status_code == HTTPStatus.NOT_FOUND:
                return []
            if reply.is_error:
                raise CannotFetch(f"{reply.url.host} answered with status {reply.status_code}")
            is_json = "json" in reply.headers.get("content-type", "")
            return (
                json.decode(reply.content, type=_Page).files
                if is_json
                else _linked_from(reply.text)
            )
        except (httpx.HTTPError, httpx.InvalidURL, DecodeError, OSError) as error:
            host = urlsplit(address).hostname
            raise CannotFetch(
                f"{host} gave no list of releases ({type(error).__name__})"
            ) from error


def _linked_from(page: str) -> list[File]:
    return [File(name) for name in re.findall(r">\s*([^<>\s]+)\s*</a>", page)]
