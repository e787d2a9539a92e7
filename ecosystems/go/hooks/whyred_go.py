"""Stands in for `go test`: records its events, and prints what it would have printed without them.

whyred_go.py REPORTS [-C FOLDER] test ARGUMENT...
"""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from threading import Thread
from typing import IO

from whyred_end import Launch
from whyred_environment import step_out, without_coerced_locale

_VALUED = re.compile(
    r"C|asmflags|bench(?:time)?|\w+profile(?:rate|fraction)?|buildmode|compiler|count"
    r"|cover(?:mode|pkg)|cpu|exec|fuzz(?:time|minimizetime)?|gc(?:cgo)?flags|installsuffix|ldflags"
    r"|list|mod(?:file)?|o|outputdir|overlay|p|parallel|pgo|pkgdir|run|shuffle|skip|tags|timeout"
    r"|toolexec|trace|vet"
)
_SWITCH = re.compile(
    r"[achnvx]|artifacts|[am]san|benchmem|buildvcs|cover|failfast|fullpath|help|json|linkshared"
    r"|modcacherw|race|short|trimpath|work"
)
_NO_RUN_OF_TESTS = {"bench", "c", "fuzz", "h", "help", "list", "n"}
_WITHOUT_BEARING = re.compile(r"[Copvx]|json|run|failfast|cover\w*|\w+profile\w*|outputdir|trace")
_REMARK = re.compile(r" {4}(?:\S.*\.go:\d+:| {4})")
_ENDED = re.compile(r" *--- (PASS|FAIL|SKIP): ")
_SEED = re.compile(r"-test\.shuffle (-?\d+)")


class Arguments:
    def __init__(self, words: list[str]) -> None:
        self.flags: list[tuple[str, str]] = []  # each by its name, and as one word
        self.packages: list[str] = []
        self.rest: list[str] = []  # for the tests themselves
        remaining = iter(words)
        for word in remaining:
            name, equals, value = word.lstrip("-").removeprefix("test.").partition("=")
            if word in ("-args", "--args", "--"):
                self.rest += [word, *remaining]
            elif not word.startswith("-"):
                (self.rest if self.rest else self.packages).append(word)
            elif _VALUED.fullmatch(name):
                self.flags.append((name, f"-{name}={value if equals else next(remaining, '')}"))
            elif _SWITCH.fullmatch(name):
                self.flags.append((name, f"-{name}{equals}{value}"))
            else:
                self.rest.append(word)

    def named(self, *names: str) -> list[str]:
        return [word for name, word in self.flags if name in names]

    def without(self, *names: str) -> list[str]:
        return [word for name, word in self.flags if name not in names]

    def is_on(self, switch: str) -> bool:
        given = [
            *Arguments(os.environ.get("GOFLAGS", "").split()).named(switch),
            *self.named(switch),
        ]
        return bool(given) and not given[-1].endswith("=false")


class Terminal:
    """Turns events back into a plain run's text, which is only of failures unless verbose."""

    def __init__(self, arguments: Arguments) -> None:
        self._is_raw, self._is_verbose = arguments.is_on("json"), arguments.is_on("v")
        self._lists_packages = bool(arguments.packages)
        self._held: dict[str, dict[str, list[str]]] = {}  # by package, then by test
        self._partial: dict[tuple[str, str], str] = {}
        self._ended: set[str] = set()
        self._has_failed = False

    def show(self, line: str, event: dict[str, str]) -> None:
        action, output = event.get("Action"), event.get("Output", "")
        package, test = event.get("Package", ""), event.get("Test", "")
        self._has_failed |= action == "fail"
        if self._is_raw or not action:
            _write(sys.stdout, line)
        elif action == "build-output":
            _write(sys.stderr, output)
        elif self._is_verbose:
            _write(sys.stdout, output)
        elif output:  # A long line comes in parts.
            output = self._partial.pop((package, test), "") + output
            if output.endswith("\n"):
                self._hold(self._held.setdefault(package, {"": []}), test, output)
            else:
                self._partial[package, test] = output
        elif not test:
            lines = self._held.setdefault(package, {"": []})[""]
            if action in ("pass", "skip") and self._lists_packages:
                del lines[:-1]
            self._ended |= {package} if action != "start" else set()
            for each in list(takewhile(self._ended.__contains__, self._held)):  # in their order
                _write(sys.stdout, "".join(self._held.pop(each)[""]))

    def close(self) -> None:
        for held in self._held.values():
            _write(sys.stdout, "".join(held[""]))
        if self._has_failed and self._lists_packages and not self._is_raw:
            _write(sys.stdout, "FAIL\n")

    def _hold(self, held: dict[str, list[str]], test: str, line: str) -> None:
        if test and line.startswith("=== "):
            held.setdefault(test, [])
        elif test and (ended := _ENDED.match(line)):
            lines = [line.lstrip(), *held.pop(test, [])]
            parent = max(
                (each for each in held if test.startswith(f"{each}/")), key=len, default=""
            )
            if ended[1] == "FAIL":
                held[parent] += [f"    {each}" if parent else each for each in lines]
        else:
            held[test if test in held and _REMARK.match(line) else ""].append(line)


class Record:
    """The files of one call. After an error they are deleted, since a gap could hide a failure."""

    def __init__(self, reports: str) -> None:
        self._stem = Path(reports, f"{time.time_ns()}-{os.getpid()}")
        self.events = self._stem.with_suffix(".go-events")
        self._stream: IO[bytes] | None = None
        self._is_broken = False

    def describe(self, call: object) -> None:
        with self._guarded():
            self._stream = self._stream or self.events.open("wb")
            self._stem.with_suffix(".go-call").write_text(json.dumps(call))

    def add(self, text: str) -> None:
        if self._stream and not self._is_broken:
            with self._guarded():
                data = text.encode()
                while data:
                    data = data[os.write(self._stream.fileno(), data) :]

    def close(self, status: int) -> None:
        if self._is_broken and status:
            with suppress(OSError):
                self._stem.with_suffix(".pending").touch()

    @contextmanager
    def _guarded(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            if not self._is_broken:
                said = "whyred: the hook for go test stepped aside, so only the output is read"
                _write(sys.stderr, f"{said}: {error}\n")
            self._is_broken = True
            self.events.unlink(missing_ok=True)


def _write(stream: IO[str], text: str) -> None:
    stream.write(text)
    stream.flush()


def _calls(arguments: Arguments) -> list[list[str]]:
    """The flags and packages of each `go test` to run. No experiment uses a cached result."""
    if not (plan := os.environ.get("WHYRED_HOOK_GO_PLAN")):
        return [[*arguments.without("C", "json"), *arguments.packages]]
    chosen: dict[str, list[str]] | None = json.loads(Path(plan).read_bytes())
    if chosen is None:
        return [["-count=1", *arguments.without("C", "json"), *arguments.packages]]
    listing = ["go", "list", "-e", "-find", *arguments.named("tags", "mod", "modfile", "race")]
    listed = subprocess.run(
        [*listing, *arguments.packages], stdout=subprocess.PIPE, text=True, check=False
    ).stdout.split()
    flags = ["-count=1", *arguments.without("C", "json", "run", "failfast")]
    return [
        [*flags, *selection, *(arguments.packages if len(listed) == 1 else [package])]
        for package, selection in chosen.items()
        if package in listed
    ]


def _run(words: list[str], record: Record, terminal: Terminal, seeds: dict[str, str]) -> int:
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        words,
        stdout=pipe,
        stderr=pipe,
        env=without_coerced_locale(os.environ),
        close_fds=False,
        encoding="utf-8",
        errors="replace",
    )
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT):
        signal.signal(number, lambda received, _: process.send_signal(received))
    complaints: list[str] = []

    def relay() -> None:
        for line in process.stderr or ():
            complaints.append(line)
            _write(sys.stderr, line)

    relaying = Thread(target=relay)
    relaying.start()
    for line in process.stdout or ():
        record.add(line)
        event = _event(line)
        terminal.show(line, event)
        if seed := _SEED.match(event.get("Output", "")):
            seeds[event.get("Package", "")] = seed[1]
    relaying.join()
    record.add("".join(complaints))
    status = process.wait()
    return 128 - status if status < 0 else status


def _event(line: str) -> dict[str, str]:
    try:
        return json.loads(line) if line.startswith("{") else {}
    except ValueError:
        return {}


def _places(events: Path) -> list[list[str]]:
    """The tests that ended. A package that failed with no test failing stands for all its tests."""
    ended = [
        (event["Action"], event.get("Package", ""), event.get("Test", ""))
        for event in map(_event, events.read_text(encoding="utf-8").splitlines())
        if event.get("Action") in ("pass", "fail", "skip")
    ]
    explained = {package for action, package, test in ended if test and action == "fail"}
    return [
        [package] if action == "fail" and package not in explained else [package, test]
        for action, package, test in ended
    ]


def main(reports: str, *words: str) -> int:
    at = words.index("test", 2 if words[0] == "-C" else 0)
    arguments = Arguments([*words[:at], *words[at + 1 :]])
    if arguments.named(*_NO_RUN_OF_TESTS):
        os.execvp("go", ["go", *words])
    for flag in arguments.named("C"):
        os.chdir(flag.partition("=")[2])
    launch = Launch("go", words)
    step_out()
    seeds: dict[str, str] = {}
    flags = [word for name, word in arguments.flags if not _WITHOUT_BEARING.fullmatch(name)]
    call = {
        "folder": str(Path.cwd()),
        "flags": [*flags, *arguments.rest],
        "environment": dict(os.environ),
        "seeds": seeds,
    }
    terminal, record = Terminal(arguments), Record(reports)
    record.describe(call)  # in case this process is killed
    commands = (["go", "test", "-json", *each, *arguments.rest] for each in _calls(arguments))
    status = max((_run(each, record, terminal, seeds) for each in commands), default=0)
    record.describe(call)
    record.close(status)
    terminal.close()
    if "WHYRED_HOOK_END" in os.environ and record.events.exists():
        places = _places(record.events) or ([[]] if status else [])
        launch.hold_if_reported(status, places, [*flags, *arguments.rest])
    return status


if __name__ == "__main__":
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main(*sys.argv[1:]))
