"""Reads the artifacts of GitHub Actions. Whoever made the run chose every byte of one."""

import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from io import BytesIO
from itertools import count
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from msgspec import Struct

from ..forge import Refused
from ..wire import download, too_large, with_retries
from .api import Api

NEEDS = "`actions: read`"
PAGE = 100  # artifacts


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
    total_count: int
    artifacts: list[Artifact]


class Artifacts:
    def __init__(self, api: Api) -> None:
        self._api = api

    def of_run(self, run: int) -> list[Artifact]:
        """A run's artifacts, newest first, 100 at most. Several attempts may share a name."""
        path = f"actions/runs/{run}/artifacts?per_page={PAGE}"
        listed = self._api.get(path, _Listed, needs=NEEDS).artifacts
        return newest_first(each for each in listed if not each.expired)

    def named(self, name: str) -> Iterator[Artifact]:
        """Yields the artifacts of this name from any run, a fork's and expired ones too."""
        for page in count(1):
            path = f"actions/artifacts?name={quote(name)}&per_page={PAGE}&page={page}"
            listed = with_retries(partial(self._api.get, path, _Listed, needs=NEEDS))
            yield from newest_first(listed.artifacts)
            if not listed.artifacts or page * PAGE >= listed.total_count:
                return

    def read(self, artifact: Artifact, member: str, *, limit: int) -> bytes:
        """One file of an artifact. Neither it nor the zip may have more bytes than `limit`."""
        if artifact.size_in_bytes > limit:
            raise too_large("the artifact", limit)
        url = self._api.location(f"actions/artifacts/{artifact.id}/zip", needs=NEEDS)
        # That URL is another host's, and is its own permission: the token does not go there.
        return _unzipped(download("GitHub's storage", url, "the artifact", limit), member, limit)


def newest_first(artifacts: Iterable[Artifact]) -> list[Artifact]:
    """GitHub promises no order."""
    return sorted(artifacts, key=lambda each: (each.created_at, each.id), reverse=True)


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
        raise too_large(f"`{member}`", limit)
    return data
