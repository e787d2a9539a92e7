"""Finds the error in what a Go test printed: an assertion, a crash, a race or a compiler's line."""

import re
from enum import IntEnum
from textwrap import dedent
from typing import NamedTuple

from ...schemas.run import Error
from ..reading.results import error_from
from .packages import Package

CRASH = re.compile(r"^(?:panic: |fatal error: |runtime: goroutine stack exceeds)", re.MULTILINE)
UNBUILT = re.compile(r"^FAIL\s+(\S+) \[(?:build|setup) failed\]", re.MULTILINE)

_MOST_REMARKS = 200
_FRAMING = re.compile(
    r"^(?:=== [A-Z]+ .*| *--- (?:FAIL|PASS|SKIP): .*|PASS|FAIL(?:\t\S+\t.*)?|exit status \d+)$\n?",
    re.MULTILINE,
)
_REMARK = re.compile(
    r"(?P<indent> {4,40})(?P<path>\S[^\n:]{0,300}\.go):(?P<line>\d{1,9}):"
    r"(?P<text>.*(?:\n(?P=indent)[ \t].*)*)"
)
_LOGS = re.compile(r"\.Logf?\(")
_ASSERTS = re.compile(r"\.(?:Error|Fatal)f?\(|\b(?:assert|require)\w*[.(]")
_COMPLAINS = re.compile(
    r"(?i)\b(?:got|want|(?:un)?expect|error|fail|mismatch|should|must|wrong|incorrect)"
)
_TESTIFY = re.compile(r"^[ \t]*Error: +\t(.*(?:\n *\t +\t.*)*)", re.MULTILINE)
_EXAMPLE = re.compile(r"^got:\n(.*?)\nwant(?: \(unordered\))?:\n(.*)", re.MULTILINE | re.DOTALL)
_RACE = re.compile(r"^(?:={10,}\n)?WARNING: DATA RACE$", re.MULTILINE)
_ACCESS = re.compile(
    r"^(?:Previous )?(?:atomic )?(?:read|write) at .*\n"
    r"(?:  (?:runtime|internal|sync|reflect)[./].*\n.*\n)*  (?:\S*/)?(\S+)\(\)$",
    re.MULTILINE | re.IGNORECASE,
)
_COMPILED = re.compile(
    r"^# (?P<package>[^\s\[]+?)(?:_test)?(?: .*)?$"
    r"|^(?:vet: )?(?P<path>\S+\.go)(?P<at>:\d+(?::\d+)?: )(?P<text>.+)"
)
_LOG_TIME = re.compile(r"^\d{4}/\d\d/\d\d [\d:.]+ ")


class _Sign(IntEnum):
    """How surely a remark failed its test. Go prints `t.Log` and `t.Error` alike."""

    LOG = 0
    UNKNOWN = 1
    ASSERTION = 2


class _Remark(NamedTuple):
    start: int
    message: str
    sign: _Sign


def without_framing(text: str) -> str:
    return _FRAMING.sub("", text).strip("\n").rstrip()


def shows_failure(text: str, package: Package) -> bool:
    """Whether a test's own output has more to say than logs."""
    signs = (each.sign for each in _remarks(text, package))
    return bool(CRASH.search(text) or _RACE.search(text)) or _Sign.ASSERTION in signs


def test_error(text: str, package: Package) -> Error:
    """A failed test's error. The stack has all that it printed from where it went wrong."""
    text = _REMARK.sub(
        lambda found: found[0].replace(found["path"], package.place(found["path"]), 1),
        without_framing(text),
    )
    crash, race = CRASH.search(text), _RACE.search(text)
    remarks = _remarks(text[: crash.start()] if crash else text, package)
    said = [each for each in remarks if each.sign is not _Sign.LOG]
    crashed = [error_from(text[crash.start() :]).message] if crash else []
    if race:
        message, *further = dict.fromkeys(map(_race_message, _RACE.split(text)[1:]))
        return Error(
            message, text[race.start() :], (*further, *(e.message for e in said), *crashed)
        )
    first = next((each for each in said if each.sign is _Sign.ASSERTION), None)
    if crash and not first:
        return Error(crashed[0], text[crash.start() :])
    if first := first or next(iter(said or remarks), None):
        others = tuple(each.message for each in said if each is not first)
        return Error(first.message, text[first.start :], (*others, *crashed))
    if example := _EXAMPLE.search(text):
        got, want = (each.strip().replace("\n", r"\n") for each in example.groups())
        return Error(f"got {got}, want {want}", text)
    return Error(error_from(text).message or "The test failed without a message.", text)


def exit_error(text: str, package: Package) -> Error:
    """The error of a test during which the process ended."""
    if shows_failure(text, package):
        return test_error(text, package)
    text = without_framing(text)
    last = _LOG_TIME.sub("", text.rpartition("\n")[2].strip())
    return Error(f"The test's process exited{f': {last}' if last else '.'}", text)


def build_error(text: str, package: Package) -> Error:
    """The compiler names a file from wherever `go` ran, under the heading of its package."""
    lines: list[str] = []
    messages: list[str] = []
    for line in text.strip().split("\n"):
        found = _COMPILED.match(line)
        if found and found["package"]:
            package = package.sibling(found["package"])
        elif found:
            messages.append(found["text"])
            lines.append(f"{package.place(found['path'])}{found['at']}{found['text']}")
        elif not line.startswith("# "):
            lines.append(line)
    stack = "\n".join(lines).strip()
    if not messages:
        return Error(stack, stack)
    return Error(f"{messages[0]}\n{lines[-1]}", stack, tuple(messages[1:]))


def _race_message(report: str) -> str:
    """The same whichever of the two accesses came first."""
    between = " and ".join(sorted(set(_ACCESS.findall(report))))
    return f"DATA RACE in {between}" if between else "DATA RACE"


def _remarks(text: str, package: Package) -> list[_Remark]:
    remarks: list[_Remark] = []
    for _, found in zip(range(_MOST_REMARKS), _REMARK.finditer(text), strict=False):
        source = package.line(package.place(found["path"]), int(found["line"]))
        if _LOGS.search(source):
            sign = _Sign.LOG
        elif _ASSERTS.search(source) or _COMPLAINS.search(found["text"]):
            sign = _Sign.ASSERTION
        else:
            sign = _Sign.UNKNOWN
        labelled = _TESTIFY.search(found["text"])
        first, _, rest = (labelled[1] if labelled else found["text"]).partition("\n")
        remarks.append(_Remark(found.start(), f"{first.strip()}\n{dedent(rest)}".strip(), sign))
    return remarks
