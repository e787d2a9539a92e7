"""Runs the user's command with its output streaming as usual, and keeps the end of that output."""

import atexit
import os
import select
import shutil
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Thread
from time import monotonic, sleep

from . import inherited

_CHUNK = 1 << 16
_KEPT_BYTES = 4_000_000
_LARGEST_PIPE = 1 << 20
_PATIENCE = 2  # seconds, for output that a process which outlives the command holds open
_FEW_BYTES, _PAUSE = 80, 0.02  # seconds, in which a runner's progress dots gather
_NOT_FOUND, _NOT_EXECUTABLE = 127, 126
# A terminal sends these to the command as well as to us. On Windows, so does every other sender.
_FROM_KEYBOARD = ("SIGINT", "SIGQUIT", "SIGBREAK")
_STOPPING = (*_FROM_KEYBOARD, "SIGTERM", "SIGHUP")
_PASSED_ON = (*_STOPPING, "SIGUSR1", "SIGUSR2")


@dataclass(frozen=True)
class Ended:
    status: int  # as a shell gives it: 128 + N after signal N
    log: str
    seconds: float
    was_aborted: bool  # the command could not be started, or whyred itself was told to stop


class _Log:
    def __init__(self) -> None:
        self.chunks: deque[bytes] = deque()
        self._size = 0

    def add(self, chunk: bytes) -> None:
        self.chunks.append(chunk)
        self._size += len(chunk)
        while self._size > _KEPT_BYTES:
            self._size -= len(self.chunks.popleft())


class _Relay(Thread):
    """Copies one of the command's streams to ours, and into the log."""

    def __init__(self, source: int, dest: int, log: _Log) -> None:
        super().__init__(daemon=True)
        self._source, self._dest, self._log = source, dest, log
        self._read = self._written = 0

    def run(self) -> None:
        with suppress(OSError):  # which is how a terminal says that its other end has closed
            while chunk := os.read(self._source, _CHUNK):
                self._read += len(chunk)
                self._log.add(chunk)
                with suppress(OSError):
                    _write(self._dest, chunk)
                self._written = self._read
                if len(chunk) < _FEW_BYTES and b"\n" not in chunk:
                    with suppress(OSError):  # A sleep fails under libfaketime.
                        sleep(_PAUSE)  # Waking for each dot would cost more than a quick test does.
        os.close(self._source)

    def finish(self) -> None:
        """Wait until all that the command wrote has been passed on, however slow our reader is."""
        enough = self._read + _LARGEST_PIPE
        self.join(_PATIENCE)
        while self.is_alive() and self._written < min(self._read, enough):
            self.join(_PATIENCE)
        if self.is_alive():
            atexit.register(self._hand_over)

    def _hand_over(self) -> None:
        """A process that outlives us would be killed by its next line, were nobody reading."""
        if self.is_alive():
            with suppress(OSError):
                subprocess.Popen(
                    ["cat"], stdin=self._source, stdout=self._dest, stderr=subprocess.DEVNULL
                )


def _write(dest: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(dest, data) :]
        except BlockingIOError:  # Another process may have made the stream non-blocking.
            select.select([], [dest], [])


def tee(words: Sequence[str], environment: Mapping[str, str]) -> Ended:
    log, started = _Log(), monotonic()
    streams = {dest: _channel(dest) for dest in (1, 2)}
    if _have_one_destination(1, 2):  # One channel keeps their order.
        for end in streams.pop(2):
            os.close(end)
    relays = [_Relay(ends[0], dest, log) for dest, ends in streams.items()]
    for relay in relays:
        relay.start()
    try:
        process = subprocess.Popen(
            _command_line(words, environment),
            env=inherited.restored(environment),
            stdout=streams[1][1],
            stderr=streams[max(streams)][1],
            close_fds=False,  # The command gets those that we inherited, and none that we opened.
        )
    except OSError as error:
        is_absent = isinstance(error, FileNotFoundError)
        said = f"{words[0]}: {'command not found' if is_absent else error.strerror}"
        print(said, file=sys.stderr)
        return Ended(_NOT_FOUND if is_absent else _NOT_EXECUTABLE, said, 0, True)
    finally:
        for _, theirs in streams.values():
            os.close(theirs)
    with _passing_on_signals(process) as received:
        status = process.wait()
    for relay in relays:
        relay.finish()
    text = b"".join(list(log.chunks)).decode(errors="replace").replace("\r\n", "\n")
    return Ended(
        128 - status if status < 0 else status, text, monotonic() - started, bool(received)
    )


def _have_one_destination(one: int, other: int) -> bool:
    """Windows gives every pipe and console the file number 0, so there they would all seem one."""
    return bool(os.fstat(one).st_ino) and os.path.sameopenfile(one, other)


def _command_line(words: Sequence[str], environment: Mapping[str, str]) -> Sequence[str] | str:
    """Windows itself would look in System32 before the PATH, and would not find `npm.cmd`."""
    if sys.platform != "win32":
        return words
    match shutil.which(words[0], path=environment.get("PATH")), words:
        case None, ["sh", "-c", line]:  # Without Git's `sh`, a line for a shell is one for cmd.
            return f'"{environment.get("COMSPEC", "cmd")}" /d /s /c "{line}"'
        case program, _:
            return [program or words[0], *words[1:]]


def _channel(dest: int) -> tuple[int, int]:
    """Our end and the command's. It gets a terminal where we have one, and so keeps its colours."""
    if sys.platform == "win32" or not os.isatty(dest):
        return os.pipe()
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, termios.tcgetwinsize(dest))
    settings = termios.tcgetattr(theirs)
    settings[1] &= ~termios.OPOST  # The real terminal will do that.
    termios.tcsetattr(theirs, termios.TCSANOW, settings)
    return ours, theirs


@contextmanager
def _passing_on_signals(process: subprocess.Popen[bytes]) -> Generator[list[int]]:
    received: list[int] = []

    def pass_on(number: int, _: object) -> None:
        name = signal.Signals(number).name
        if name in _STOPPING:
            received.append(number)
        if name not in _FROM_KEYBOARD or not (sys.platform == "win32" or os.isatty(0)):
            process.send_signal(number)

    # One that is ignored, as under `nohup`, stays ignored by us both.
    heeded = (
        each
        for each in signal.Signals
        if each.name in _PASSED_ON and signal.getsignal(each) is not signal.SIG_IGN
    )
    before = {number: signal.signal(number, pass_on) for number in heeded}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
