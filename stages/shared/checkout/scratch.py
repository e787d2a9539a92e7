"""A copy of the checkout in which tests can run, and files can change, without touching it.

Installed packages are linked, not copied. Links among them that lead into the project are made
anew, so that they lead into the copy.
"""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..languages import in_any_language
from .files import Checkout
from .git import Git

_CACHE = in_any_language(lambda each: each.caches, r"\.git|\.whyred")
_LINK_FARM = in_any_language(lambda each: each.link_farms)
_ENVIRONMENT = in_any_language(lambda each: each.environment_marks)
_MOST_IGNORED_FILES, _MOST_IGNORED_BYTES = 5000, 200_000_000  # of one ignored folder or file
_MOST_LISTED = 200_000
EXECUTABLE, LINK = 0o100755, 0o120000


class Content(NamedTuple):
    data: bytes
    mode: int = 0o100644  # as git has it


class Scratch:
    def __init__(self, checkout: Checkout, parent: Path, earlier: Set[str] | None = None) -> None:
        """With `earlier`, an inventory, what has appeared since is left out."""
        self._earlier = earlier
        self._source = checkout.root
        self.root = parent / "copy" / (checkout.root.name or "root")
        git = checkout.git if isinstance(checkout.git, Git) else None
        self._ignored = frozenset(git.ignored() if git else ())
        self.left_out: list[str] = []  # ignored, and too large to copy
        self.built: list[str] = []  # ignored, and copied
        self._clock = 0
        self._edits: dict[str, Content | None] = {}
        if git and git.resolve("HEAD"):
            self._clone()
        self._copy_folder("", is_ignored=False)
        self._stamps = dict(self._scan(""))

    def read(self, path: str) -> Content | None:
        """A file as the checkout has it, or None where the copy did not get one."""
        file = self._source / path
        if path not in self._stamps and path not in self._edits:
            return None
        if file.is_symlink():
            return Content(os.fsencode(file.readlink()), LINK)
        if not file.is_file():
            return None
        return Content(file.read_bytes(), EXECUTABLE if file.stat().st_mode & 0o100 else 0o100644)

    def show(self, edits: Mapping[str, Content | None]) -> None:
        """Make it the checkout with these edits, and with nothing that earlier runs left in it."""
        now = dict(self._scan(""))
        stale = {
            path
            for path in now.keys() | self._stamps.keys()
            if now.get(path) != self._stamps.get(path)
        }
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
            elif path in self._stamps or path in edited:
                self._restore(path)
        self._stamps = dict(self._scan(""))

    def read_git(self, *command: str, given: bytes = b"") -> bytes:
        """Run git in the copy's own repository, which borrows the checkout's objects."""
        options = ["-c", "safe.directory=*", "-c", f"core.hooksPath={os.devnull}"]
        folder = self.root if self.root.exists() else None
        return subprocess.run(
            ["git", *options, *command], cwd=folder, input=given, capture_output=True, check=True
        ).stdout

    def own_objects(self) -> None:
        """Stop borrowing, before any object is written: git would touch the borrowed twin."""
        objects = self.root / ".git/objects"
        if (link := objects / "info/alternates").exists():
            borrowed = os.fsdecode(link.read_bytes()).splitlines()[0]
            link.unlink()
            shutil.copytree(borrowed, objects, dirs_exist_ok=True)

    def _clone(self) -> None:
        self.read_git(
            "clone",
            "--quiet",
            "--shared",
            "--no-checkout",
            "--template=",
            str(self._source),
            str(self.root),
        )
        self.read_git("read-tree", "HEAD")
        self.read_git("config", "remote.origin.pushurl", os.devnull)

    def _copy_folder(self, folder: str, *, is_ignored: bool) -> None:
        entries = list(os.scandir(self._source / folder))
        if folder and any(_ENVIRONMENT.fullmatch(entry.name) for entry in entries):
            (self.root / folder).symlink_to(self._source / folder)
            return
        if folder in self._ignored and self._is_too_large(folder):
            self.left_out.append(folder)
            return
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        for entry in entries:
            path = f"{folder}/{entry.name}".lstrip("/")
            ignored = is_ignored or path in self._ignored
            if _is_cache(entry.name, ignored) or Path(entry.path) == self.root.parents[1]:
                continue
            if (
                self._earlier is not None
                and path not in self._earlier
                and not _holds_packages(entry)
            ):
                continue
            with suppress(PermissionError, FileNotFoundError):
                if _LINK_FARM.fullmatch(entry.name) and entry.is_dir():
                    self._link_packages(Path(entry.path), self.root / path)
                elif entry.is_dir(follow_symlinks=False):
                    self._copy_folder(path, is_ignored=ignored)
                elif ignored and entry.stat(follow_symlinks=False).st_size > _MOST_IGNORED_BYTES:
                    self.left_out.append(path)
                else:
                    self._copy_file(Path(entry.path), self.root / path)
                    self.built += [path] * ignored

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
        target = Path(os.path.normpath(source.parent / source.readlink()))
        is_within = target.is_relative_to(self._source)
        if is_within and not source.readlink().is_absolute():
            dest.symlink_to(source.readlink())
        else:
            dest.symlink_to(self.root / target.relative_to(self._source) if is_within else target)

    def _is_too_large(self, folder: str) -> bool:
        files = size = 0
        for parent, folders, names in os.walk(self._source / folder):
            folders[:] = [each for each in folders if not _LINK_FARM.fullmatch(each)]
            files += len(names)
            size += sum(Path(parent, name).lstat().st_size for name in names)
            if files > _MOST_IGNORED_FILES or size > _MOST_IGNORED_BYTES:
                return True
        return False

    def _scan(self, folder: str) -> Iterator[tuple[str, tuple[int, int]]]:
        """Each file and folder of the project in the copy, with what shows that it was written."""
        for entry in os.scandir(self.root / folder):
            path = f"{folder}/{entry.name}".lstrip("/")
            if entry.name == ".git" or _LINK_FARM.fullmatch(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield path, (0, -1)
                yield from self._scan(path)
            else:
                found = entry.stat(follow_symlinks=False)
                yield path, (found.st_mtime_ns, found.st_size)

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
        if not os.path.lexists(source) or not self._is_inside(file):
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir() and not source.is_symlink():
            file.mkdir(exist_ok=True)
        else:
            self._copy_file(source, file)
            os.utime(file, (self._clock, self._clock), follow_symlinks=False)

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
        os.utime(file, (self._clock, self._clock))


def inventory(root: Path) -> set[str] | None:
    """The paths in a checkout, so that a copy can lack what a run leaves. None if too many."""
    found: set[str] = set()
    folders = [""]
    for folder in folders:
        with suppress(OSError):
            for entry in os.scandir(root / folder):
                found.add(path := f"{folder}/{entry.name}".lstrip("/"))
                if (
                    entry.is_dir(follow_symlinks=False)
                    and entry.name != ".git"
                    and not _holds_packages(entry)
                ):
                    folders.append(path)
        if len(found) > _MOST_LISTED:
            return None
    return found


def _holds_packages(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return bool(_LINK_FARM.fullmatch(entry.name)) or any(
            _ENVIRONMENT.fullmatch(each.name) for each in Path(entry).iterdir()
        )
    return False


def _is_cache(name: str, is_ignored: bool) -> bool:
    """A folder that is tracked is the project's, whatever its name."""
    return bool(_CACHE.fullmatch(name)) and (
        is_ignored or name.startswith(("__", ".git", ".whyred"))
    )
