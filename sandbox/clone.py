"""The copy's own git repository. It borrows the checkout's objects, and it can't push."""

import os
import shutil
from functools import cached_property
from pathlib import Path
from subprocess import PIPE
from typing import TYPE_CHECKING, Any

from ..checkout.git import GitError
from .content import Content

if TYPE_CHECKING:  # GitPython raises as it loads where git is not installed.
    from git import Git, Repo

_SETTINGS = ("-c", "safe.directory=*", "-c", f"core.hooksPath={os.devnull}")


def _git_in(root: Path) -> "Git":
    from git import Git

    class AnyHashGit(Git):
        """By itself, GitPython's reader of objects takes only the 40 digits of SHA-1."""

        def _parse_object_header(self, header_line: str) -> tuple[str, str, int]:
            name, kind, size = header_line.split()
            return name, kind, int(size)

    return AnyHashGit(root)


class Clone:
    def __init__(self, source: Path, root: Path) -> None:
        self._root, self._objects = root, _git_in(root)
        root.mkdir(parents=True)
        self.git("clone", "--quiet", "--shared", "--no-checkout", "--template=", str(source), ".")
        self.git("read-tree", "HEAD")
        self.git("config", "remote.origin.pushurl", os.devnull)

    @cached_property
    def repo(self) -> "Repo":
        from git import Repo

        return Repo(self._root)

    def file(self, commit: str, path: str) -> Content | None:
        """Returns a file as a commit stores it, or None if the commit lacks it."""
        listed = self.git("--literal-pathspecs", "ls-tree", "-z", commit, "--", path).split()
        return (
            self.blob(listed[2].decode(), int(listed[0], 8)) if listed[1:2] == [b"blob"] else None
        )

    def blob(self, name: str, mode: int) -> Content:
        return Content(self._objects.get_object_data(name)[3], mode)

    def git(self, *command: str, given: bytes = b"", statuses: tuple[int, ...] = (0,)) -> bytes:
        """Runs git in the clone. Raises GitError unless it exits with one of these statuses."""
        program: Any = self._objects
        words = [program.GIT_PYTHON_GIT_EXECUTABLE, *_SETTINGS, *command]
        process = program.execute(words, istream=PIPE, as_process=True)
        output, complaint = process.communicate(given)
        if process.returncode not in statuses:
            raise GitError(complaint.decode(errors="replace").strip()[:300] or "git failed")
        return output

    def own_objects(self) -> None:
        """Stops borrowing, since writing an object would touch its twin in the checkout."""
        objects = self._root / ".git/objects"
        if (link := objects / "info/alternates").exists():
            borrowed = os.fsdecode(link.read_bytes()).splitlines()[0]
            link.unlink()
            shutil.copytree(borrowed, objects, dirs_exist_ok=True)
