"""The system calls that the warden is asked about, and what their arguments mean."""

import os
from enum import Enum, auto
from typing import NamedTuple


class Effect(Enum):
    OPENS = auto()  # as its flags say
    LOOKS = auto()  # at a file, without opening it
    RUNS = auto()
    CHANGES = auto()  # a file's content or its attributes
    CREATES = auto()  # a name that must not exist yet
    REMOVES = auto()
    REPLACES = auto()  # a name, whether or not it exists
    BINDS = auto()
    LISTENS = auto()
    CONNECTS = auto()
    SENDS = auto()  # to the address in its fifth argument, if there is one
    SENDS_MESSAGE = auto()  # to the address in its `msghdr`, if there is one


class Operand(NamedTuple):
    """What a call does to one file or socket. The numbers are the places of its arguments."""

    effect: Effect
    path: int | None = None
    folder: int | None = None  # the descriptor from which a relative path starts, or of the file
    flags: int | None = None
    follows_links: bool = True


class Syscall(NamedTuple):
    name: str
    x86_64: int
    aarch64: int | None
    operands: tuple[Operand, ...]

    @property
    def number(self) -> int | None:
        return self.x86_64 if MACHINE == "x86_64" else self.aarch64


def _call(name: str, x86_64: int, aarch64: int | None, *operands: Operand) -> Syscall:
    return Syscall(name, x86_64, aarch64, operands)


def _name(effect: Effect, path: int, folder: int | None = None) -> Operand:
    """Describes an operand that is a name itself, and not what a link of that name leads to."""
    return Operand(effect, path, folder, follows_links=False)


MACHINE = os.uname().machine
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}  # as seccomp names them
SECCOMP, RENAMEAT2 = (317, 316) if MACHINE == "x86_64" else (277, 276)

# These would get around the warden. Programs treat them as optional, since old kernels lack them:
# io_uring_setup, openat2, setxattrat and removexattrat.
SWITCHED_OFF = (425, 437, 463, 466)

_CHANGES_PATH, _CHANGES_LINK = Operand(Effect.CHANGES, 0), _name(Effect.CHANGES, 0)
_CHANGES_OPEN_FILE = Operand(Effect.CHANGES, folder=0)

WATCHED = (
    _call("open", 2, None, Operand(Effect.OPENS, 0, flags=1)),
    _call("openat", 257, 56, Operand(Effect.OPENS, 1, 0, flags=2)),
    _call("creat", 85, None, Operand(Effect.OPENS, 0)),
    _call("execve", 59, 221, Operand(Effect.RUNS, 0)),
    _call("mkdir", 83, None, _name(Effect.CREATES, 0)),
    _call("mkdirat", 258, 34, _name(Effect.CREATES, 1, 0)),
    _call("mknod", 133, None, _name(Effect.CREATES, 0)),
    _call("mknodat", 259, 33, _name(Effect.CREATES, 1, 0)),
    _call("symlink", 88, None, _name(Effect.CREATES, 1)),
    _call("symlinkat", 266, 36, _name(Effect.CREATES, 2, 1)),
    _call("link", 86, None, _name(Effect.CREATES, 1)),
    _call("linkat", 265, 37, _name(Effect.CREATES, 3, 2)),
    _call("rmdir", 84, None, _name(Effect.REMOVES, 0)),
    _call("unlink", 87, None, _name(Effect.REMOVES, 0)),
    _call("unlinkat", 263, 35, _name(Effect.REMOVES, 1, 0)),
    _call("rename", 82, None, _name(Effect.REMOVES, 0), _name(Effect.REPLACES, 1)),
    _call("renameat", 264, 38, _name(Effect.REMOVES, 1, 0), _name(Effect.REPLACES, 3, 2)),
    _call("renameat2", 316, 276, _name(Effect.REMOVES, 1, 0), _name(Effect.REPLACES, 3, 2)),
    _call("truncate", 76, 45, _CHANGES_PATH),
    _call("chmod", 90, None, _CHANGES_PATH),
    _call("fchmod", 91, 52, _CHANGES_OPEN_FILE),
    _call("fchmodat", 268, 53, Operand(Effect.CHANGES, 1, 0)),
    _call("fchmodat2", 452, 452, Operand(Effect.CHANGES, 1, 0, flags=3)),
    _call("chown", 92, None, _CHANGES_PATH),
    _call("fchown", 93, 55, _CHANGES_OPEN_FILE),
    _call("lchown", 94, None, _CHANGES_LINK),
    _call("fchownat", 260, 54, Operand(Effect.CHANGES, 1, 0, flags=4)),
    _call("utime", 132, None, _CHANGES_PATH),
    _call("utimes", 235, None, _CHANGES_PATH),
    _call("futimesat", 261, None, Operand(Effect.CHANGES, 1, 0)),
    _call("utimensat", 280, 88, Operand(Effect.CHANGES, 1, 0, flags=3)),
    _call("setxattr", 188, 5, _CHANGES_PATH),
    _call("lsetxattr", 189, 6, _CHANGES_LINK),
    _call("fsetxattr", 190, 7, _CHANGES_OPEN_FILE),
    _call("removexattr", 197, 14, _CHANGES_PATH),
    _call("lremovexattr", 198, 15, _CHANGES_LINK),
    _call("fremovexattr", 199, 16, _CHANGES_OPEN_FILE),
    _call("bind", 49, 200, Operand(Effect.BINDS)),
    _call("listen", 50, 201, Operand(Effect.LISTENS)),
    _call("connect", 42, 203, Operand(Effect.CONNECTS)),
    _call("sendto", 44, 206, Operand(Effect.SENDS)),
    _call("sendmsg", 46, 211, Operand(Effect.SENDS_MESSAGE)),
    _call("sendmmsg", 307, 269, Operand(Effect.SENDS_MESSAGE)),
)

EXIT = _call("exit_group", 231, 94)

AUDITED = (
    _call("stat", 4, None, Operand(Effect.LOOKS, 0)),
    _call("lstat", 6, None, Operand(Effect.LOOKS, 0)),
    _call("access", 21, None, Operand(Effect.LOOKS, 0)),
    _call("newfstatat", 262, 79, Operand(Effect.LOOKS, 1, 0)),
    _call("faccessat", 269, 48, Operand(Effect.LOOKS, 1, 0)),
    _call("faccessat2", 439, 439, Operand(Effect.LOOKS, 1, 0)),
    _call("statx", 332, 291, Operand(Effect.LOOKS, 1, 0)),
)
