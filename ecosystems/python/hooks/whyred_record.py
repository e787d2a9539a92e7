"""Records what a test uses, so that the search for a trigger tries only what can matter."""

from __future__ import annotations

import json
import os
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_SITES = 5000
_MOST_OF_A_CHILD = 300  # since it saves the record at each new one
_NEAR = 3  # calls, within which a library is taken to act for the project
_STARTS_A_PROCESS = ("subprocess.Popen", "os.fork", "os.posix_spawn", "os.system")
_CHANGES_A_FILE = ("os.remove", "os.rename", "os.mkdir", "shutil.rmtree", "sqlite3.connect")
_NOT_SHARED = re.compile(r"pytest-of-|__pycache__|\.pyc?\b|^/(?:dev|proc|sys|usr|etc)/|:memory:")
_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))


class Record:
    def __init__(self, root: str, is_wanted: bool) -> None:
        self.is_wanted = is_wanted
        self.seed: int | None = None
        self.uses: set[str] = set()
        self._root = os.path.join(os.path.realpath(root), "")
        self._paths: dict[str, str] = {}
        self._hits: dict[tuple[str, int, str], int] = {}
        self._shared: dict[str, dict[str, bool]] = {}
        self._test: str | None = None
        self._is_of_a_child = False
        self._open, self._write, self._close = os.open, os.write, os.close  # Tests may fake them.
        if is_wanted and hasattr(sys, "addaudithook"):
            sys.addaudithook(self._audit)

    def path_of(self, file: str) -> str:
        """A file's path from the project's root, or nothing if it is not the project's."""
        if file not in self._paths:
            real = os.path.realpath(file)
            is_ours = real.startswith(self._root) and "site-packages" not in real
            path = real[len(self._root) :].replace(os.sep, "/")
            self._paths[file] = path if is_ours and file.endswith(".py") else ""
        return self._paths[file]

    def is_asked_by_the_project(self) -> bool:
        """Whether the project called, or all but called, the function that asks this."""
        frame: Any = sys._getframe(1)  # pyright: ignore[reportPrivateUsage]
        while frame and os.path.basename(frame.f_code.co_filename).startswith("whyred_"):
            frame = frame.f_back
        for _ in range(_NEAR):
            if frame and self.path_of(frame.f_code.co_filename):
                return True
            frame = frame and frame.f_back
        return False

    def begin(self, test: str) -> None:
        self._test, self._hits = test, {}
        self.uses.clear()

    def become_a_childs(self) -> None:
        self._is_of_a_child, self._hits, self._shared, self._test = True, {}, {}, None

    def arrive(self, path: str, line: int, thread: str) -> None:
        site = path, line, thread
        if site in self._hits:
            self._hits[site] += 1
        elif len(self._hits) < (_MOST_OF_A_CHILD if self._is_of_a_child else _MOST_SITES):
            self._hits[site] = 1
            if self._is_of_a_child:  # It may be killed, or leave without tidying up.
                self._save()

    def end(self) -> None:
        self._test = None
        if self.is_wanted or self.seed is not None:
            self._save()

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._test is None:
            return
        if event in _STARTS_A_PROCESS:
            self.uses.add("processes")
        elif event == "open":
            self._share(arguments[0], bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))
        elif event in _CHANGES_A_FILE:
            self._share(arguments[0], True)
        elif event == "socket.bind":
            address: Any = arguments[1]
            if address.__class__ is not tuple:
                self._share(address, True)
            elif address[1]:
                self._shared.setdefault(self._test, {})[f"port {address[1]}"] = True

    def _share(self, file: Any, is_changed: bool) -> None:
        if isinstance(file, (str, os.PathLike)) and self._test is not None:
            path = os.path.abspath(str(file))  # pyright: ignore[reportUnknownArgumentType]
            is_installed = path.startswith((sys.prefix + os.sep, sys.base_prefix + os.sep))
            if not (_NOT_SHARED.search(path) or is_installed):
                used = self._shared.setdefault(self._test, {})
                name = path.replace(self._root, "", 1)
                used[name] = is_changed or used.get(name, False)

    def _save(self) -> None:
        sites = [
            {"path": self._root + path, "line": line, "thread": thread, "hits": hits}
            for (path, line, thread), hits in list(self._hits.items())
        ]
        record = {"sites": sites, "uses": list(self.uses), "seed": self.seed}
        name = f"{'child' if self._is_of_a_child else '0'}-{os.getpid()}.sites"
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        file = self._open(os.path.join(_OWN_FOLDER, "reports", name), flags, 0o600)
        self._write(file, json.dumps({**record, "resources": self._shared}).encode())
        self._close(file)
