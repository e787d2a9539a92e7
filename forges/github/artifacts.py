"""Reads the artifacts of GitHub Actions. Whoever made the run chose every byte of one."""

import zlib
from datetime import datetime
from io import BytesIO
from time import monotonic
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import httpx
from msgspec import Struct

from ..forge import ForgeError
from .api import Api

NEEDS = "`actions: read`"
_LONGEST_DOWNLOAD = 60  # seconds


class Refused(ForgeError):
    """This artifact is too large, or is not what was asked for. Another may do."""


class Origin(Struct, frozen=True):
    """The run that uploaded an artifact."""

    id: int = 0
    head_branch: str | None = None
    head_sha: str = ""
    repository_id: int | None = None
    head_repository_id: int | None = None


class Artifact(Struct, frozen=True):
    id: int
    name: str
    size_in_bytes: int
    expired: bool
    created_at: datetime
    workflow_run: Origin | None = None


class _Listed(Struct):
    artifacts: list[Artifact]


class Artifacts:
    def __init__(self, api: Api) -> None:
        self._api = api

    def of_run(self, run: int) -> list[Artifact]:
        """A run's artifacts, newest first, 100 at most. Several attempts may share a name."""
        return self._listed(f"actions/runs/{run}/artifacts?per_page=100")

    def named(self, name: str) -> list[Artifact]:
        """The artifacts of this name from any run, a fork's too. Newest first, 100 at most."""
        return self._listed(f"actions/artifacts?name={quote(name)}&per_page=100")

    def read(self, artifact: Artifact, member: str, *, limit: int) -> bytes:
        """One file of an artifact. Neither it nor the zip may have more bytes than `limit`."""
        if artifact.size_in_bytes > limit:
            raise _too_large("the artifact", limit)
        url = self._api.location(f"actions/artifacts/{artifact.id}/zip", needs=NEEDS)
        return _unzipped(_download(url, limit), member, limit)

    def _listed(self, path: str) -> list[Artifact]:
        listed = self._api.get(path, _Listed, needs=NEEDS).artifacts
        kept = (each for each in listed if not each.expired)
        return sorted(kept, key=lambda each: (each.created_at, each.id), reverse=True)


def _download(url: str, limit: int) -> bytes:
    """The URL is another host's, and is its own permission: the token does not go there."""
    data, deadline = bytearray(), monotonic() + _LONGEST_DOWNLOAD
    try:
        with httpx.stream("GET", url, headers={"Accept-Encoding": "identity"}, timeout=15) as reply:
            if not reply.is_success:
                wait = 0 if reply.is_server_error else None
                raise ForgeError(f"GitHub's storage answered HTTP {reply.status_code}", wait)
            for chunk in reply.iter_raw():
                data += chunk
                if len(data) > limit:
                    raise _too_large("the artifact", limit)
                if monotonic() > deadline:
                    raise ForgeError(f"the download took more than {_LONGEST_DOWNLOAD} seconds")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = f"GitHub's storage could not be reached ({type(error).__name__})"
        raise ForgeError(cause, 0) from error
    return bytes(data)


def _unzipped(archive: bytes, member: str, limit: int) -> bytes:
    try:
        with ZipFile(BytesIO(archive)) as files:
            # Other methods inflate all that they are given, however little is asked for.
            if files.getinfo(member).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Refused(f"`{member}` is compressed in an unusual way")
            with files.open(member) as file:
                data = file.read(limit + 1)
    except KeyError as error:
        raise Refused(f"the artifact has no `{member}`") from error
    except (BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError) as error:
        raise Refused("the artifact is not a readable zip file") from error
    if len(data) > limit:
        raise _too_large(f"`{member}`", limit)
    return data


def _too_large(what: str, limit: int) -> Refused:
    return Refused(f"{what} is larger than {limit:,} bytes")
