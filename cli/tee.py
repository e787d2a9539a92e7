"""Runs the user's command with its output streaming as usual, and keeps the end of that output."""

import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Thread
from time import monotonic

_CHUNK = 1 << 16
_KEPT_BYTES = 4_000_000
_PATIENCE = 2  # seconds, for output that a process which outlives the command holds open
_NOT_FOUND, _NOT_EXECUTABLE = 127, 126


@dataclass(frozen=True)
class Ended:
    status: int  # as a shell gives it: 128 + N after signal N
    log: str
    seconds: float
    was_aborted: bool  # the command could not be started, or whyred itself was told to stop


class _Log:
    def __init__(self) -> None:
        self.chunks: deque[bytes] = deque()
        self.is_writing = False
        self._size = 0

    def relay(self, source: int, dest: int) -> None:
        with suppress(OSError):  # which is how a terminal says that its other end has closed
            while chunk := os.read(source, _CHUNK):
                self.chunks.append(chunk)
                self._size += len(chunk)
                while self._size > _KEPT_BYTES:
                    self._size -= len(self.chunks.popleft())
                self.is_writing = True
                with suppress(OSError):
                    while chunk:
                        chunk = chunk[os.write(dest, chunk) :]
                self.is_writing = False
        os.close(source)


def tee(words: Sequence[str], environment: Mapping[str, str]) -> Ended:
    log, started = _Log(), monotonic()
    streams = {dest: _channel(dest) for dest in (1, 2)}
    if os.path.sameopenfile(1, 2):  # One channel keeps their order.
        for end in streams.pop(2):
            os.close(end)
    relays = [
        Thread(target=log.relay, args=(ends[0], dest), daemon=True)
        for dest, ends in streams.items()
    ]
    for relay in relays:
        relay.start()
    try:
        process = subprocess.Popen(
            words, env=environment, stdout=streams[1][1], stderr=streams[max(streams)][1]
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
        relay.join(_PATIENCE)
        for _ in range(30):  # Our own reader may be slow.
            relay.join(_PATIENCE * log.is_writing)
    text = b"".join(list(log.chunks)).decode(errors="replace").replace("\r\n", "\n")
    return Ended(
        128 - status if status < 0 else status, text, monotonic() - started, bool(received)
    )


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
        received.append(number)
        if number != signal.SIGINT or not os.isatty(0):  # A terminal sends that to us both.
            process.send_signal(number)

    before = {number: signal.signal(number, pass_on) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
