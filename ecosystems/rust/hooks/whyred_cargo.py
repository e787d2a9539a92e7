"""Stands in for `cargo test`: passes its output on, and records it, since it writes no report.

whyred_cargo.py REPORTS [+TOOLCHAIN] [FLAG...] test ARGUMENT...
"""

import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from whyred_end import Launch
from whyred_environment import step_out, without_coerced_locale

_VALUED = re.compile(
    r"-[FZjp]|--(?:package|exclude|features|jobs|profile|target|target-dir|color|config"
    r"|(?:manifest|lockfile)-path|message-format|bin|example|test|bench"
    r"|skip|test-threads|format|logfile|shuffle-seed)"
)
_LONG_NAMES = {"-p": "--package", "-F": "--features", "-j": "--jobs"}
_TARGETS = re.compile(r"--(?:lib|doc|all-targets|(?:bin|example|test)s?|bench(?:es)?)(?:=|$)")
_INCIDENTAL = re.compile(
    r"-(?:q|v+)$|--(?:quiet|verbose|color|jobs|no-fail-fast|target-dir|message-format|timings"
    r"|exact|nocapture|no-capture|show-output|format|logfile)(?:=|$)"
)
_NO_RUN_OF_TESTS = {"--no-run", "--list", "-h", "--help"}
_COLOUR = re.compile(rb"\x1b\[[\d;]*m|\x1b\(B")
_RUNNING = re.compile(rb"( +Running (?:unittests )?)(\S.*) \((.+)\)\s*")


class Arguments:
    """Each flag is one word here, with its value. Filters by name are left out."""

    def __init__(self, words: Sequence[str]) -> None:
        end = words.index("--") if "--" in words else len(words)
        self.toolchain = [word for word in words[:1] if word.startswith("+")]
        own, self.positional = _flags(words[len(self.toolchain) : end])
        self.flags, self.harness = own, _flags(words[end + 1 :])[0]

    @property
    def runs_tests(self) -> bool:
        is_test = self.positional[:1] in (["test"], ["t"])
        return is_test and _NO_RUN_OF_TESTS.isdisjoint([*self.flags, *self.harness])

    def restart(self) -> list[str]:
        """The words that start it as the user did, but choose no program and no test."""
        flags = [e for e in self.flags if not (_INCIDENTAL.match(e) or _TARGETS.match(e))]
        harness = [each for each in self.harness if not _INCIDENTAL.match(each)]
        return ["cargo", *self.toolchain, "test", *flags, "--", *harness]


def _flags(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Returns the flags, and the other words."""
    flags: list[str] = []
    others: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if _VALUED.fullmatch(word):
            name = _LONG_NAMES.get(word, word)
            flags.append(name + "=" * name.startswith("--") + next(remaining, ""))
        else:
            (flags if word.startswith("-") else others).append(word)
    return flags, others


class Record:
    """The lines of both streams, with the whole path of each test program's source."""

    def __init__(self, arguments: Arguments) -> None:
        self.lines: list[bytes] = []
        self._partial: dict[int, bytes] = {}
        manifest = [each for each in arguments.flags if each.startswith("--manifest-path=")]
        locate = ["locate-project", "--workspace", "--message-format=plain", *manifest]
        self._locate = ["cargo", *arguments.toolchain, *locate]
        self._workspace = b""

    def add(self, stream: int, data: bytes) -> None:
        """Empty data ends the stream."""
        text = self._partial.get(stream, b"") + (data or b"\n")
        *lines, self._partial[stream] = text.split(b"\n")
        self.lines += (self._placed(_COLOUR.sub(b"", line)) for line in lines)

    def workspace(self) -> bytes:
        if not self._workspace:
            found = subprocess.run(self._locate, capture_output=True, check=False)
            self._workspace = found.stdout.rpartition(b"/")[0]
        return self._workspace

    def _placed(self, line: bytes) -> bytes:
        """cargo names a source within its package. The compiler's list of inputs is less vague."""
        if running := _RUNNING.fullmatch(line):
            with suppress(OSError):
                inputs = Path(os.fsdecode(running[3] + b".d")).read_bytes()
                if first := re.search(rb": ((?:\\ |\S)+)", inputs):
                    source = os.path.join(self.workspace(), first[1].replace(b"\\ ", b" "))
                    return b"%s%s (%s)" % (running[1], source, running[3])
        return line


def _run(words: Sequence[str], record: Record) -> int:
    """Where both streams lead to one place they share a pipe, which keeps their order."""
    is_merged = os.path.sameopenfile(1, 2)
    process = subprocess.Popen(
        words,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if is_merged else subprocess.PIPE,
        env=without_coerced_locale(os.environ),
        close_fds=False,
    )
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT):
        signal.signal(number, lambda received, _: process.send_signal(received))
    # A program's heading is on the standard error, and must be recorded before its tests.
    pipes = {each.fileno(): n for n, each in ((2, process.stderr), (1, process.stdout)) if each}
    deadline = float("inf")
    while pipes and time.monotonic() < deadline:
        if process.poll() is not None:  # A server that a test left behind may keep a pipe open.
            deadline = min(deadline, time.monotonic() + 1)
        for pipe in select.select([*pipes], [], [], 0.2)[0][:1]:
            data = os.read(pipe, 1 << 16)
            record.add(pipe, data)
            stream = sys.stdout if pipes[pipe] == 1 else sys.stderr
            stream.buffer.write(data)
            stream.flush()
            if not data:
                del pipes[pipe]
    status = process.wait()
    return 128 - status if status < 0 else status


def _narrowed(arguments: Arguments, plan: dict[str, Any]) -> Iterator[list[str]]:
    """Yields a call for each planned program. The packages stay, since they decide the features."""
    restart = arguments.restart()
    end = restart.index("--")
    for selection, filters in plan["programs"]:
        if "--no-run" in selection:
            selection.extend(filter(_TARGETS.match, arguments.flags))
        serial = not any(each.startswith("--test-threads") for each in restart)
        threads = ["--test-threads=1"] * (serial and len(filters) > 2)
        yield [*restart[:end], "--no-fail-fast", *selection, *restart[end:], *threads, *filters]


def _is_planned(restart: list[str], plan: dict[str, Any]) -> bool:
    """Whether a planned test failed in this step of the command. Paths differ in a copy."""
    own = [word for word in restart if "/" not in word]
    return not plan["launches"] or any(
        Path(folder) == Path.cwd() and [word for word in words if "/" not in word] == own
        for folder, words in plan["launches"]
    )


def _with_own_target_folder(words: Sequence[str]) -> list[str]:
    """A build within the copy would be put back between runs, and so look newer than it is."""
    os.environ["CARGO_TARGET_DIR"] = os.environ["WHYRED_HOOK_CARGO_TARGET"]
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before != "--target-dir" and not word.startswith("--target-dir")
    ]


def _save(reports: str, call: dict[str, object], record: Record, status: int) -> None:
    stem = Path(reports, f"{time.time_ns()}-{os.getpid()}")
    output = b"\n".join(record.lines).decode(errors="replace")
    more = {"output": output, "status": status, "workspace": os.fsdecode(record.workspace())}
    try:
        stem.with_suffix(".cargo").write_text(json.dumps(call | more))
    except OSError as error:
        said = "whyred: the hook for cargo test stepped aside, so only the output is read"
        sys.stderr.write(f"{said}: {error}\n")


def _become(words: Sequence[str]) -> NoReturn:
    os.execvpe("cargo", ["cargo", *words], without_coerced_locale(os.environ))


def main(reports: str, *given: str) -> int:
    file = os.environ.get("WHYRED_HOOK_CARGO_PLAN")
    words = _with_own_target_folder(given) if file else given
    arguments = Arguments(words)
    if not arguments.runs_tests:
        _become(words)
    launch, restart, calls = Launch("cargo", words), arguments.restart(), [["cargo", *words]]
    if plan := file and json.loads(Path(file).read_bytes()):
        calls = [*_narrowed(arguments, plan)] if _is_planned(restart, plan) else []
    call: dict[str, object] = {
        "folder": str(Path.cwd()),
        "words": restart,
        "environment": dict(os.environ),
    }
    step_out()
    if not calls:
        return 0
    record = Record(arguments)
    status = max(_run(each, record) for each in calls)
    _save(reports, call, record, status)
    launch.hold_if_reported(status, [[]], restart)
    return status


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main(*sys.argv[1:]))
