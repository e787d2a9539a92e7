"""A copy of the checkout in which tests can run, and files can change, without touching it.

Installed packages are linked, not copied. Links among them that lead into the project are made
anew, so that they lead into the copy.
"""

import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ..checkout.files import Checkout
from ..checkout.folders import folders_above
from ..checkout.git import Git
from ..ecosystems.languages import in_any_language
from .clone import Clone
from .content import LINK, Content, content_of
from .snapshot import ENVIRONMENT_MARK, FOLDER, LINK_FARM, Snapshot, Stamp, holds_packages, stamp_of

_CACHE = in_any_language(lambda each: each.caches, r"\.git|\.whyred")
_MOST_IGNORED_FILES, _MOST_IGNORED_BYTES = 5000, 200_000_000  # of one ignored folder or file


class ScratchCopy:
    def __init__(self, checkout: Checkout, parent: Path, snapshot: Snapshot | None = None) -> None:
        """With a snapshot, the copy shows the checkout as it was then."""
        self._snapshot, self._source, self._parent = snapshot, checkout.root, parent
        self.root = parent / "copy" / (checkout.root.name or "root")
        git = checkout.git if isinstance(checkout.git, Git) else None
        self._ignored = frozenset(git.ignored() if git else ())
        self.ignored_files: list[str] = []  # that were copied
        self.left_out: list[str] = []  # ignored, and too large to copy
        self.installed: list[str] = []  # the folders of packages, which are linked
        self._clock = 0
        self._edits: dict[str, Content | None] = {}
        self.clone = Clone(self._source, self.root) if git and git.resolve("HEAD") else None
        self._copy_folder("", is_ignored=False)
        self.rewritten = dict(self._rewritten_files(checkout))  # as they were before the first run
        for path in self.rewritten:
            self._remove(path)
            self._restore(path)
        self._stamps = dict(self._scan(""))
        self._paths = frozenset(self._stamps)

    def read(self, path: str) -> Content | None:
        """Returns a file as the tests found it, or None if the copy did not get it."""
        if path in self.rewritten:
            return self.rewritten[path]
        return content_of(self._source / path) if path in self._paths else None

    def show(self, edits: Mapping[str, Content | None]) -> None:
        """Makes the copy the checkout with these edits, and with nothing that a run left in it."""
        now = dict(self._scan(""))
        stale = {path for path, _ in now.items() ^ self._stamps.items()}
        edited = {
            path
            for path in {*edits, *self._edits}
            if edits.get(path, ()) != self._edits.get(path, ())
        }
        self._edits = dict(edits)
        # A cache of bytecode can't tell two versions of one size within one second.
        self._clock = max(self._clock + 1, int(time.time()) + 1)
        for path in sorted(stale | edited, reverse=True):
            self._remove(path)
        for path in sorted(stale | edited):
            if path in edits:
                self._write(path, edits[path])
            elif path in self._paths and not _is_below_a_removal(path, edits):
                self._restore(path)
        self._stamps = dict(self._scan("")) if stale or edited else now

    def written(self) -> dict[str, Content | None]:
        """Returns the files that a run has made, changed or removed since the copy was shown."""
        changed = dict(self._scan("")).items() ^ self._stamps.items()
        return {path: content_of(self.root / path) for path, stamp in changed if stamp != FOLDER}

    def relink(self, place: Path) -> None:
        """Links installed packages again, after a run was given a private copy of them."""
        path = place.relative_to(self.root).as_posix()
        if any(f"{path}/".startswith(f"{each}/") for each in self.installed):
            self._remove(path)
            if place.parent.exists() and self._is_inside(place):
                place.symlink_to(self._source / path)

    def _rewritten_files(self, checkout: Checkout) -> Iterator[tuple[str, Content]]:
        """Yields each file of the project that the first run changed, with its earlier content."""
        snapshot = self._snapshot
        if not (snapshot and self.clone):
            return
        for path in snapshot.stamps.keys() & (checkout.tracked | snapshot.uncommitted.keys()):
            file, stamp = self._source / path, snapshot.stamps[path]
            if stamp == FOLDER or (os.path.lexists(file) and stamp_of(file) == stamp):
                continue
            if path in snapshot.uncommitted:
                earlier = snapshot.uncommitted[path]
            else:  # A filter stores a file in another form than the tests saw.
                is_plain = path not in checkout.filtered
                earlier = self.clone.file(snapshot.commit, path) if is_plain else None
            if earlier and earlier != content_of(file):
                yield path, earlier

    def _copy_folder(self, folder: str, *, is_ignored: bool) -> None:
        entries = list(os.scandir(self._source / folder))
        if folder and any(ENVIRONMENT_MARK.fullmatch(entry.name) for entry in entries):
            (self.root / folder).symlink_to(self._source / folder)
            self.installed.append(folder)
            return
        if folder in self._ignored and self._is_too_large(folder):
            self.left_out.append(folder)
            return
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        for entry in entries:
            path = f"{folder}/{entry.name}".lstrip("/")
            ignored = is_ignored or path in self._ignored
            is_ours = self._parent.is_relative_to(entry.path)
            is_new = self._snapshot and path not in self._snapshot.stamps
            if _is_cache(entry.name, ignored) or is_ours or (is_new and not holds_packages(entry)):
                continue
            with suppress(PermissionError, FileNotFoundError):
                self._copy_entry(entry, path, is_ignored=ignored)

    def _copy_entry(self, entry: os.DirEntry[str], path: str, *, is_ignored: bool) -> None:
        if LINK_FARM.fullmatch(entry.name) and entry.is_dir():
            self._link_packages(Path(entry.path), self.root / path)
            self.installed.append(path)
        elif entry.is_dir(follow_symlinks=False):
            self._copy_folder(path, is_ignored=is_ignored)
        elif is_ignored and entry.stat(follow_symlinks=False).st_size > _MOST_IGNORED_BYTES:
            self.left_out.append(path)
        else:
            self._copy_file(Path(entry.path), self.root / path)
            if is_ignored:
                self.ignored_files.append(path)

    def _link_packages(self, source: Path, dest: Path) -> None:
        dest.mkdir()
        for entry in os.scandir(source):
            if _CACHE.fullmatch(entry.name):
                continue
            if not entry.is_dir(follow_symlinks=False):
                self._copy_file(Path(entry.path), dest / entry.name)
            elif entry.name.startswith("@") or entry.name == ".bin":
                self._link_packages(Path(entry.path), dest / entry.name)
            else:
                (dest / entry.name).symlink_to(entry.path)

    def _copy_file(self, source: Path, dest: Path) -> None:
        if not source.is_symlink():
            if source.is_file():
                shutil.copy2(source, dest)
            return
        written = source.readlink()
        target = Path(os.path.normpath(source.parent / written))
        if target.is_relative_to(self._source) and not written.is_absolute():
            dest.symlink_to(written)
            return
        if not target.is_relative_to(self._source):
            target = Path(os.path.realpath(target))  # It may reach the checkout by another name.
        is_within = target.is_relative_to(self._source)
        dest.symlink_to(self.root / target.relative_to(self._source) if is_within else target)

    def _is_too_large(self, folder: str) -> bool:
        files = size = 0
        for parent, folders, names in os.walk(self._source / folder):
            folders[:] = [each for each in folders if not LINK_FARM.fullmatch(each)]
            files += len(names)
            size += sum(Path(parent, name).lstat().st_size for name in names)
            if files > _MOST_IGNORED_FILES or size > _MOST_IGNORED_BYTES:
                return True
        return False

    def _scan(self, folder: str) -> Iterator[tuple[str, Stamp]]:
        """Yields each file and folder of the project in the copy, with its stamp."""
        for entry in os.scandir(self.root / folder):
            path = f"{folder}/{entry.name}".lstrip("/")
            if entry.name == ".git" or LINK_FARM.fullmatch(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield path, FOLDER
                yield from self._scan(path)
            else:
                yield path, stamp_of(entry)

    def _is_inside(self, file: Path) -> bool:
        """Whether no link on the way leads out of the copy, as one into the checkout would."""
        return file.parent.resolve().is_relative_to(self.root)

    def _remove(self, path: str) -> None:
        file = self.root / path
        if not self._is_inside(file):
            return
        if file.is_dir() and not file.is_symlink():
            shutil.rmtree(file)
        elif os.path.lexists(file):
            file.unlink()
            with suppress(OSError):  # An empty folder would still import, as a package.
                if self._edits.get(path, ()) is None:
                    os.removedirs(file.parent)

    def _restore(self, path: str) -> None:
        source, file = self._source / path, self.root / path
        if path in self.rewritten:
            self._write(path, self.rewritten[path])
            return
        if not os.path.lexists(source) or not self._is_inside(file):
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        if path in self.installed:
            file.symlink_to(source)
        elif source.is_dir() and not source.is_symlink():
            file.mkdir(exist_ok=True)
        else:
            self._copy_file(source, file)
            if file.is_file() and not file.is_symlink():
                os.utime(file, (self._clock, self._clock))

    def _write(self, path: str, content: Content | None) -> None:
        file = self.root / path
        if content is None or not self._is_inside(file):
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        if content.mode == LINK:
            file.symlink_to(os.fsdecode(content.data))
            return
        file.write_bytes(content.data)
        file.chmod(content.mode & 0o777)
        if self._clock:
            os.utime(file, (self._clock, self._clock))


def _is_below_a_removal(path: str, edits: Mapping[str, Content | None]) -> bool:
    return any(edits.get(folder, ()) is None for folder in folders_above(path))


def _is_cache(name: str, is_ignored: bool) -> bool:
    """A folder that is tracked is the project's, whatever its name."""
    return bool(_CACHE.fullmatch(name)) and (
        is_ignored or name.startswith(("__", ".git", ".whyred"))
    )
