"""Pauses chosen system calls of a thread and its children, until the warden has answered."""

import ctypes
import errno
import fcntl
import os
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from . import kernel, landlock
from .syscalls import ARCHITECTURES, MACHINE, SECCOMP, SWITCHED_OFF, Effect, Syscall

_SET_FILTER, _NEW_LISTENER, _WAIT_THROUGH_SIGNALS = 1, 1 << 3, 1 << 5
_RECEIVE, _SEND, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
_CONTINUE = _WAKE_ON_SAME_CORE = 1
_QUESTION, _ANSWER = struct.Struct("=QIIiIQ6Q"), struct.Struct("=QqiI")

# The filter is a program in classic BPF. It reads the kernel's `seccomp_data` at these offsets.
_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIFTH_ARGUMENT = 0, 4, 48
_ALLOW, _ASK, _UNKNOWN_CALL = 0x7FFF0000, 0x7FC00000, 0x00050000 | errno.ENOSYS
_FIRST_X32_CALL = 0x40000000


class PausedCall(NamedTuple):
    id: int
    thread: int
    number: int
    arguments: Sequence[int]

    def memory(self, address: int, size: int) -> bytes:
        """Reads up to so many bytes of the caller's memory."""
        memory = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, address)
        finally:
            os.close(memory)

    def descriptor(self, place: int) -> str:
        """Returns a link to the file whose descriptor is the argument at this place."""
        number = ctypes.c_int(self.arguments[place]).value
        name = "cwd" if number == kernel.CURRENT_FOLDER else f"fd/{number}"
        return f"/proc/{self.thread}/{name}"


class Listener:
    """Installs the filter in the current thread. Another thread must receive and answer."""

    def __init__(self, calls: Sequence[Syscall]) -> None:
        program = b"".join(_program(calls))
        buffer = ctypes.create_string_buffer(program)
        header = struct.pack("@HP", len(program) // 8, ctypes.addressof(buffer))
        # Linux 5.19 brought both that flag and the second version of Landlock.
        flags = _NEW_LISTENER | (_WAIT_THROUGH_SIGNALS if landlock.version() >= 2 else 0)
        self.descriptor = kernel.call(SECCOMP, _SET_FILTER, flags, header)
        with suppress(OSError):  # It only saves time, from Linux 6.6.
            fcntl.ioctl(self.descriptor, _SET_FLAGS, _WAKE_ON_SAME_CORE)

    def receive(self) -> PausedCall | None:
        """Returns the next call, or None if its caller has ended in the meantime."""
        question = bytearray(_QUESTION.size)
        try:
            fcntl.ioctl(self.descriptor, _RECEIVE, question)
        except (FileNotFoundError, InterruptedError):
            return None
        identifier, thread, _, number, _, _, *arguments = _QUESTION.unpack(question)
        return PausedCall(identifier, thread, number, arguments)

    def answer(self, call: PausedCall, error: int) -> None:
        """Makes the call fail with this error number, or lets it go on if that is 0."""
        answer = _ANSWER.pack(call.id, 0, -error, 0 if error else _CONTINUE)
        with suppress(FileNotFoundError):
            fcntl.ioctl(self.descriptor, _SEND, answer)


def _program(calls: Sequence[Syscall]) -> Iterator[bytes]:
    yield _step(_LOAD, _ARCHITECTURE)
    yield _step(_JUMP_IF_EQUAL, ARCHITECTURES[MACHINE], if_so=1)
    yield _step(_RETURN, _UNKNOWN_CALL)
    yield _step(_LOAD, _NUMBER)
    yield _step(_JUMP_IF_AT_LEAST, _FIRST_X32_CALL, if_not=1)
    yield _step(_RETURN, _UNKNOWN_CALL)
    for number in SWITCHED_OFF:
        yield _step(_JUMP_IF_EQUAL, number, if_not=1)
        yield _step(_RETURN, _UNKNOWN_CALL)
    for call in calls:
        if call.number is not None:
            is_send = any(each.effect is Effect.SENDS for each in call.operands)
            body = _ask_if_addressed() if is_send else [_step(_RETURN, _ASK)]
            yield _step(_JUMP_IF_EQUAL, call.number, if_not=len(body))
            yield from body
    yield _step(_RETURN, _ALLOW)


def _ask_if_addressed() -> list[bytes]:
    """Every `send` is a `sendto` with no address, and needs no question."""
    return [
        _step(_LOAD, _FIFTH_ARGUMENT),
        _step(_JUMP_IF_EQUAL, 0, if_not=3),
        _step(_LOAD, _FIFTH_ARGUMENT + 4),
        _step(_JUMP_IF_EQUAL, 0, if_not=1),
        _step(_RETURN, _ALLOW),
        _step(_RETURN, _ASK),
    ]


def _step(code: int, value: int, if_so: int = 0, if_not: int = 0) -> bytes:
    """Encodes one instruction. A jump says how many instructions it skips."""
    return struct.pack("=HBBI", code, if_so, if_not, value)
