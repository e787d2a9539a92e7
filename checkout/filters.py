"""Files that git stores through a filter, as git-crypt's are. No filter is ever run.

A file is sealed if it has a filter, and git does not store it as the working tree has it. What the
working tree has may then be the plain text of a secret, so it is never shown.
"""

import hashlib
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from .git import Git, GitError, Staged

_LARGEST_COMPARED = 5_000_000
_RULE = re.compile(r'^[ \t]*(?:"([^"\n]+)"|([^#\s]\S*))[ \t].*\bfilter=', re.MULTILINE)


class Filters:
    def __init__(self, root: Path, git: Git | GitError) -> None:
        self._root = root
        self._git = git if isinstance(git, Git) else None
        self._patterns = cache(self._patterns_in)

    def filtered(self, paths: Collection[str]) -> set[str]:
        """Those that have a filter. Where git can't say, all that `.gitattributes` may mean."""
        with suppress(GitError):
            if self._git:
                return self._git.filtered(paths)
        return {path for path in paths if any(self._matches(PurePosixPath(path)))}

    def sealed(self, paths: Collection[str]) -> set[str]:
        return {path for path in self.filtered(paths) if not self.is_stored_as_it_is(path)}

    def is_stored_as_it_is(self, path: str) -> bool:
        staged, size = self._index.get(path), self._size(path)
        if staged is None or size is None or size > _LARGEST_COMPARED:
            return False
        with suppress(OSError):
            data = self._file(path).read_bytes()
            digest = hashlib.sha1 if len(staged.blob) == 40 else hashlib.sha256
            forms = {data, data.replace(b"\r\n", b"\n")}
            return staged.blob in (digest(b"blob %d\0%b" % (len(e), e)).hexdigest() for e in forms)
        return False

    def unchanged(self, base: str, paths: Collection[str]) -> set[str]:
        """The sealed files that only seem changed, since git compared their two forms.

        Without its filter, an edit that is not staged shows only in the file's size.
        """
        sealed = self.sealed(paths)
        if not (sealed and self._git):
            return set()
        return {
            path
            for path in (sealed & self._index.keys()) - self._git.staged_since(base)
            if (size := self._size(path)) is not None and self._index[path].size in (0, size)
        }

    @cached_property
    def _index(self) -> dict[str, Staged]:
        with suppress(GitError):
            return self._git.index() if self._git else {}
        return {}

    def _file(self, path: str) -> Path:
        return self._root / os.fsdecode(path.encode())

    def _size(self, path: str) -> int | None:
        with suppress(OSError):
            return self._file(path).stat().st_size if self._file(path).is_file() else None

    def _matches(self, path: PurePosixPath) -> Iterator[bool]:
        for folder in path.parents:
            for pattern in self._patterns(folder):
                name = str(path.relative_to(folder)) if "/" in pattern else path.name
                yield fnmatch(name, pattern.lstrip("/").replace("**/", "*"))

    def _patterns_in(self, folder: PurePosixPath) -> list[str]:
        file = f"{folder}/.gitattributes"
        with suppress(OSError, ValueError):
            if not folder.is_absolute() and ".." not in folder.parts and self._size(file):
                rules = self._file(file).read_bytes().decode("utf-8-sig", "replace")
                return [quoted or bare for quoted, bare in _RULE.findall(rules)]
        return []
