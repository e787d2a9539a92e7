"""Decides whether a paused call may touch the file that it names."""

import errno
import os
import shutil
from collections.abc import Callable
from contextlib import suppress

from ..limits import Access, Action, Limits, is_within
from .private_copies import make_private
from .seccomp import PausedCall
from .syscalls import Effect, Operand

_LONGEST_PATH = 4096
_DO_NOT_FOLLOW = 0x100  # AT_SYMLINK_NOFOLLOW
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_FLAGS_OF_CREAT = os.O_WRONLY | os.O_CREAT | os.O_TRUNC

_SHARED_MEMORY = "/dev/shm"  # Semaphores can live nowhere else.
_DEVICES = tuple(
    f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts")
)
# These mean something else in each process, so only the kernel can tell where they lead.
_LEFT_TO_LANDLOCK = ("/proc", "/sys", "/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr")


class FileGuard:
    def __init__(self, limits: Limits, record: Callable[[Access], None]) -> None:
        self._limits, self._record = limits, record
        self._shared_memory: set[str] = set()  # the entries that this run made there
        self._written: set[str] = set()  # the allowed files whose content is this run's own

    @property
    def writable(self) -> list[str]:
        """The places for Landlock to open. It can't name an absent file, so it gets the folder."""
        allowed = map(_nearest_folder, self._limits.paths)
        return [*self._limits.own, *allowed, *_DEVICES, _SHARED_MEMORY]

    def check(self, call: PausedCall, operand: Operand) -> int:
        """Returns the error with which the call must fail, or 0."""
        path = _named_path(call, operand)
        if not path.startswith("/") or is_within(path, (*_LEFT_TO_LANDLOCK, *_DEVICES)):
            return 0
        flags = 0 if operand.flags is None else call.arguments[operand.flags]
        match operand.effect:
            case Effect.OPENS:
                return self._open(path, _FLAGS_OF_CREAT if operand.flags is None else flags)
            case Effect.RUNS:
                return self._read(path)
            case Effect.LOOKS:
                self._look(_real(path))
                return 0
            case effect:
                follows = operand.follows_links and not flags & _DO_NOT_FOLLOW
                return self._write(path, effect, follows=follows)

    def is_allowed(self, path: str) -> bool:
        """Whether the user opened it. Opening a folder above the checkout leaves that closed."""
        limits, opened = self._limits, self._limits.paths
        if is_within(path, [limits.checkout]):
            opened = [each for each in opened if is_within(each, [limits.checkout])]
        # A database keeps its journal beside it, as `dev.db-wal`.
        is_companion = any(path.startswith(f"{e}-") and os.path.isfile(e) for e in opened)
        return limits.allows_all or is_within(path, opened) or is_companion

    def is_own(self, path: str) -> bool:
        return is_within(path, (*self._limits.own, *self._shared_memory))

    def remove_shared_memory(self) -> None:
        for path in self._shared_memory:
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                os.unlink(path)

    def _open(self, path: str, flags: int) -> int:
        if flags & _WRITES:
            effect = Effect.REPLACES if flags & os.O_CREAT else Effect.CHANGES
            effect = Effect.CREATES if flags & os.O_CREAT and flags & os.O_EXCL else effect
            if error := self._write(path, effect, follows=effect is not Effect.CREATES):
                return error
            if flags & os.O_TRUNC or not os.path.exists(path):
                self._written.add(os.path.realpath(path))
        return 0 if flags & (os.O_WRONLY | os.O_PATH) else self._read(path)

    def _read(self, path: str) -> int:
        real, limits = _real(path), self._limits
        if not real or self.is_own(real) or real in self._written:
            return 0
        if not os.path.isfile(real):
            self._look(real)
            return 0
        is_source = is_within(real, [limits.checkout]) and not is_within(real, limits.installed)
        is_refused = is_source and not self.is_allowed(real)
        self._record(Access(Action.READ, real, is_refused))
        return errno.EACCES if is_refused else 0

    def _look(self, real: str) -> None:
        """Records a file that exists, or a folder that experiments share, as having been read."""
        if not real or self.is_own(real) or is_within(real, [self._limits.checkout]):
            return
        is_shared = is_within(real, self._limits.paths) and real not in self._limits.paths
        if real not in self._written and (is_shared or os.path.isfile(real)):
            self._record(Access(Action.READ, real))

    def _write(self, path: str, effect: Effect, *, follows: bool) -> int:
        path = path.rstrip("/") or "/"
        if _fails_anyway(path, effect):
            return 0
        real = _resolved(path, follows=follows)
        if not self.is_own(real) and (self._limits.allows_all or not self.is_allowed(real)):
            for link in make_private(path if follows else os.path.dirname(path), self._limits.own):
                self._record(Access(Action.COPY, link))
            real = _resolved(path, follows=follows)
        if os.path.dirname(real) == _SHARED_MEMORY and not os.path.lexists(real):
            self._shared_memory.add(real)
        is_unnamed_memory = real == _SHARED_MEMORY and effect is Effect.CHANGES  # O_TMPFILE
        if self.is_own(real) or is_unnamed_memory or is_within(real, _DEVICES):
            return 0
        is_refused = not self.is_allowed(real)
        self._record(Access(Action.WRITE, real, is_refused))
        return errno.EACCES if is_refused else 0


def _named_path(call: PausedCall, operand: Operand) -> str:
    name = ""
    if operand.path is not None and (address := call.arguments[operand.path]):
        name = os.fsdecode(call.memory(address, _LONGEST_PATH).partition(b"\0")[0])
    if name.startswith("/") or (not name and operand.effect is not Effect.CHANGES):
        return name
    start = (
        f"/proc/{call.thread}/cwd" if operand.folder is None else call.descriptor(operand.folder)
    )
    return os.path.join(os.readlink(start), name)


def _fails_anyway(path: str, effect: Effect) -> bool:
    """Whether the call can change nothing, and should get the error that it would usually get."""
    if os.path.lexists(path):
        return effect is Effect.CREATES
    is_new = effect in (Effect.CREATES, Effect.REPLACES)
    return not (is_new and os.path.isdir(os.path.dirname(path)))


def _resolved(path: str, *, follows: bool) -> str:
    if follows:
        return os.path.realpath(path)
    folder, name = os.path.split(path)
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def _real(path: str) -> str:
    """Resolves a path far faster than `realpath` does. Returns nothing if it does not exist."""
    try:
        place = os.open(path, os.O_PATH)
    except OSError:
        return ""
    try:
        return os.readlink(f"/proc/self/fd/{place}")
    finally:
        os.close(place)


def _nearest_folder(path: str) -> str:
    return path if os.path.isdir(path) else _nearest_folder(os.path.dirname(path))
