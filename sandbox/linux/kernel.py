"""Makes the system calls that Python's `os` lacks."""

import ctypes
import os

_LIBC = ctypes.CDLL(None, use_errno=True)
_SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 36, 38
_RENAME_EXCHANGE = 2

CURRENT_FOLDER = -100  # AT_FDCWD


def call(number: int, *arguments: int | bytes | None) -> int:
    """Makes a system call by its number. Raises OSError if it fails."""
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    return _checked(_LIBC.syscall(ctypes.c_long(number), *words))


def adopt_orphans() -> None:
    """Makes this process the parent of every descendant whose own parent ends."""
    _checked(_LIBC.prctl(_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0))))


def forgo_privileges() -> None:
    """Stops `sudo` and its like from working in this thread, as Landlock and seccomp require."""
    _checked(_LIBC.prctl(_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))


def exchange(number: int, one: str, other: str) -> None:
    """Swaps two paths in one step. `number` is that of `renameat2`."""
    here = CURRENT_FOLDER
    call(number, here, os.fsencode(one), here, os.fsencode(other), _RENAME_EXCHANGE)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
