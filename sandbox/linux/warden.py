"""The process that starts a confined command, answers its paused calls, and cleans up after it.

It reads one pickled `Order` from standard input, and writes each `Access` to standard output as a
line of JSON. It exits with the command's status. If its standard input closes, as when whyred ends
for any reason, it kills the command. No descendant of the command outlives it.
"""

import errno
import json
import os
import pickle
import select
import signal
import sys
from contextlib import suppress
from threading import Thread

from ..limits import Access, Action, Order
from . import kernel, landlock
from .file_guard import FileGuard
from .network_guard import NetworkGuard
from .seccomp import Listener, PausedCall
from .steps import Steps
from .syscalls import AUDITED, EXIT, WATCHED, Operand

_NOT_STARTED = 127


class Warden:
    def __init__(self, order: Order) -> None:
        self._order = order
        self._calls = WATCHED + AUDITED if order.limits.is_audited else WATCHED
        self._calls += (EXIT,) if order.step_runners else ()
        self._steps = Steps(order.step_runners, order.last_step)
        self._operands = {each.number: each.operands for each in self._calls}
        self._recorded: set[Access] = set()
        self._files = FileGuard(order.limits, self._record)
        self._network = NetworkGuard(order.limits, self._files, self._record)

    def run(self) -> int:
        kernel.adopt_orphans()
        log = os.open(self._order.log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
        nothing = os.open(os.devnull, os.O_RDONLY)
        # Both mechanisms bind only the thread that asks for them, and the processes that it starts.
        started: list[tuple[Listener, int]] = []
        confined = Thread(target=lambda: started.append(self._start((nothing, log, log))))
        confined.start()
        confined.join()
        try:
            return self._serve(*started[0]) if started else _NOT_STARTED
        finally:
            _kill_descendants()
            if self._steps.failed:
                self._record(Access(Action.FAIL, self._steps.failed))
            self._files.remove_shared_memory()

    def _start(self, streams: tuple[int, int, int]) -> tuple[Listener, int]:
        order = self._order
        kernel.forgo_privileges()
        if not order.limits.allows_all:
            landlock.restrict_writing(self._files.writable)
        listener = Listener(self._calls)
        if command := os.fork():
            return listener, command
        try:
            os.setsid()
            os.chdir(order.folder)
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
            for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them.
                signal.signal(number, signal.SIG_DFL)
            os.execve(order.words[0], order.words, order.variables)
        finally:
            os._exit(_NOT_STARTED)

    def _serve(self, listener: Listener, command: int) -> int:
        """Answers calls until the command ends or whyred hangs up. Returns the exit status."""
        ended, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda _number, _frame: None)
        os.write(wake, b"\0")  # It may have ended already.
        events = select.poll()
        for each in (listener.descriptor, ended, sys.stdin.fileno()):
            events.register(each, select.POLLIN)
        while True:
            for source, event in events.poll():
                if source == listener.descriptor:
                    call = listener.receive() if event & select.POLLIN else None
                    if call and self._is_last_exit(call):
                        return 0
                    if call:
                        listener.answer(call, self._judge(call))
                elif source == ended:
                    os.read(ended, 4096)
                    if (status := _reap(command)) is not None:
                        return status
                else:
                    return 128 + signal.SIGKILL

    def _is_last_exit(self, call: PausedCall) -> bool:
        status = call.arguments[0] & 0xFF
        return call.number == EXIT.number and self._steps.ends_the_run(call.thread, status)

    def _judge(self, call: PausedCall) -> int:
        errors = (self._check(call, operand) for operand in self._operands[call.number])
        return next(filter(None, errors), 0)

    def _check(self, call: PausedCall, operand: Operand) -> int:
        is_on_file = operand.path is not None or operand.folder is not None
        try:
            if is_on_file:
                return self._files.check(call, operand)
            return self._network.check(call, operand.effect)
        except (OSError, ValueError, OverflowError):
            # Its arguments can't be read. Landlock still guards the files, but not the network.
            return 0 if is_on_file or self._order.limits.allows_all else errno.EACCES

    def _record(self, access: Access) -> None:
        if access not in self._recorded or access.action is Action.COPY:
            self._recorded.add(access)
            print(json.dumps(access), flush=True)


def _reap(command: int) -> int | None:
    """Collects the children that have ended. Returns the command's status if it is among them."""
    while (ended := os.waitpid(-1, os.WNOHANG))[0]:
        if ended[0] == command:
            status = os.waitstatus_to_exitcode(ended[1])
            return 128 - status if status < 0 else status
    return None


def _kill_descendants() -> None:
    """Kills them from the top down, so that no script lives to start its next step."""
    while children := [int(each) for each in os.listdir("/proc") if _is_child(each)]:
        for child in children:
            os.kill(child, signal.SIGKILL)
        for child in children:
            os.waitpid(child, 0)


def _is_child(entry: str) -> bool:
    if entry.isdecimal():
        with suppress(OSError), open(f"/proc/{entry}/stat", "rb") as status:
            return int(status.read().rpartition(b")")[2].split()[1]) == os.getpid()
    return False


if __name__ == "__main__":
    sys.exit(Warden(pickle.load(sys.stdin.buffer)).run())
