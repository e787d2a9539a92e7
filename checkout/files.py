"""The files of the checkout. Nothing outside it, and nothing sensitive or sealed, can be read."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from ..plumbing.sanitise import LONGEST_LINE, cap, redact
from ..plumbing.text import decode
from .filters import Filters
from .git import Git, GitError
from .paths import PathMap
from .sensitive import is_sensitive

_LARGEST_FILE = 1_000_000
_MOST_FILES_WITHOUT_GIT = 50_000
_NOT_THE_PROJECT = frozenset({"node_modules", "site-packages", "__pycache__", ".whyred"})


class Checkout:
    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.resolve()
        top = next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), None)
        self.root = top or folder
        self.subfolder = _as_in_git("/".join(folder.relative_to(self.root).parts))
        self._is_repository = top is not None
        self._texts: dict[str, str | None] = {}
        self.lines = cache(self._lines)
        self.sealed_lines = cache(self._sealed_lines)

    @cached_property
    def git(self) -> Git | GitError:
        """The repository, or why there is none."""
        try:
            return Git(self.root) if self._is_repository else GitError("this is no git repository")
        except GitError as error:
            return error

    @cached_property
    def files(self) -> frozenset[str]:
        try:
            found = self.git.files() if isinstance(self.git, Git) else self._walk()
        except GitError:
            found = self._walk()
        listed = frozenset(
            path
            for path in found
            if _NOT_THE_PROJECT.isdisjoint(path.split("/")) and not is_sensitive(path)
        )
        outs = (path.removesuffix("triage.json") for path in listed if path.endswith("triage.json"))
        return listed - {f"{out}report.md" for out in outs}  # Our last report is no evidence.

    @cached_property
    def tracked(self) -> frozenset[str]:
        """Without git, nothing is known to be."""
        try:
            return frozenset(self.git.tracked() if isinstance(self.git, Git) else ())
        except GitError:
            return frozenset()

    @cached_property
    def filters(self) -> Filters:
        return Filters(self.root, self.git)

    @cached_property
    def filtered(self) -> set[str]:
        """The files that have a git filter."""
        return self.filters.filtered(self.files)

    @cached_property
    def paths(self) -> PathMap:
        return PathMap(self.files, self.root.as_posix(), self.subfolder, self.read)

    def read(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = self._read(path) if path in self.files else None
        return self._texts[path]

    def with_texts(self, texts: Mapping[str, str]) -> "Checkout":
        """Returns a view in which these files read otherwise."""
        view = copy(self)
        view._texts = {**self._texts, **texts}
        view.lines = cache(view._lines)
        return view

    def _lines(self, path: str) -> list[str]:
        """Fit to show: redacted, and each capped."""
        text = self.read(path)
        return [cap(line, LONGEST_LINE) for line in redact(text).split("\n")] if text else []

    def behind_links(self, path: str) -> str:
        """Raises ValueError where a link leads out of the checkout."""
        return _as_in_git(self._file(path).resolve(strict=True).relative_to(self.root).as_posix())

    def _file(self, path: str) -> Path:
        return self.root / os.fsdecode(path.encode())

    def _read(self, path: str) -> str | None:
        text, is_sealed = self._open(path)
        return None if is_sealed else text

    def _sealed_lines(self, path: str) -> frozenset[str]:
        """A sealed file's lines, stripped. They serve only to be struck from other text."""
        text, is_sealed = self._open(path)
        lines = text.split("\n") if text and is_sealed else ()
        return frozenset(map(str.strip, lines)) - {""}

    def _open(self, path: str) -> tuple[str | None, bool]:
        """The text, and whether it is sealed."""
        with suppress(OSError, ValueError, RuntimeError):
            file, real = self._file(path), self.behind_links(path)
            if real in self.files and file.is_file() and file.stat().st_size <= _LARGEST_FILE:
                is_sealed = real in self.filtered and not self.filters.is_stored_as_it_is(real)
                return decode(file.read_bytes()), is_sealed
        return None, False

    def _walk(self) -> Iterator[str]:
        def every() -> Iterator[str]:
            for folder, folders, names in os.walk(self.root):
                folders[:] = sorted(
                    name
                    for name in folders
                    if name == ".github" or not (name.startswith(".") or name in _NOT_THE_PROJECT)
                )
                parts = Path(folder).relative_to(self.root).parts
                yield from (_as_in_git("/".join((*parts, name))) for name in names)

        return islice(every(), _MOST_FILES_WITHOUT_GIT)


def _as_in_git(path: str) -> str:
    """Git and reports write names in UTF-8, whatever the locale."""
    return os.fsencode(path).decode(errors="replace")
