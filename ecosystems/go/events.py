"""The stream of events that `go test -json` prints."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from ...checkout.paths import PathMap
from ...schemas.run import Status, TestResult
from ..reading.documents import Document
from ..reading.refusal import Malformed
from ..reading.results import as_attempts, interrupted
from .errors import UNBUILT
from .packages import Package, Reader
from .results import RUNNER, Attempt, PackageRun

_ACTION = re.compile(r'"Action"\s*:\s*"(?:start|run|output|build-output|pass|fail|skip)"')
_XML = re.compile(r"<testsuites?[\s>]")
_OPENING = re.compile(
    r'\{\s*"(?:Time|Action|ImportPath|Package|Test|Output|Elapsed|FailedBuild)"\s*:'
    r'|^\{"?\w*"?\s*\Z',
    re.MULTILINE,
)
_ENDINGS = {"pass": Status.PASSED, "fail": Status.FAILED, "skip": Status.SKIPPED}
_COMPILER_OUTPUT = re.compile(r"^# (\S+).*\n(?:(?:\S+\.go:\d|\t).*\n)+", re.MULTILINE)


class _Event(msgspec.Struct, rename="pascal", gc=False):
    action: str = ""
    package: str = ""
    test: str = ""
    output: str = ""
    elapsed: float = 0.0
    import_path: str = ""  # of a build, as is the next
    failed_build: str = ""


def claims(document: Document) -> bool:
    found = None if document.is_xml or document.keys else _ACTION.search(document.text)
    return bool(found and not _XML.search(document.text, 0, found.start()))


def read(text: str, paths: PathMap, sources: Reader | None = None) -> list[TestResult]:
    """A test that both passed and failed, under `-count` or in a rerun, is flaky."""
    events, log, is_cut_off = _split(text)
    builds: defaultdict[str, str] = defaultdict(str)
    open_runs: defaultdict[str, list[_Event]] = defaultdict(list)
    runs: list[PackageRun] = []
    for event in events:
        if event.import_path:
            builds[event.import_path] += event.output
        elif event.test or event.action not in _ENDINGS:
            open_runs[event.package].append(event)
        else:
            run = _run(Package(event.package, paths, sources), open_runs.pop(event.package, []))
            run.has_failed = event.action == "fail"
            if UNBUILT.search(run.text):
                run.text = (builds[event.failed_build] or _compiled(log, event.package)) + run.text
            runs.append(run if run.has_failed else _without_unended(run))
    runs += (_without_unended(_run(Package(n, paths, sources), e)) for n, e in open_runs.items())
    runs += _unbuilt_in(log, {each.package.name for each in runs}, paths)
    tests = as_attempts((test for run in runs for test in run.results()), ordered=False)
    return tests + [interrupted(RUNNER)] * (is_cut_off or bool(open_runs) or not runs)


def sound_packages(text: str) -> set[str]:
    """The packages that passed, or were built and have no tests."""
    events = (each for each in _split(text)[0] if not each.test)
    return {each.package for each in events if each.action in ("pass", "skip")}


def _split(text: str) -> tuple[list[_Event], str, bool]:
    """The events, the log lines among them, and whether the last event is cut off."""
    events: list[_Event] = []
    log: list[str] = []
    position, decode = 0, json.JSONDecoder().raw_decode
    while opening := _OPENING.search(text, position):
        log.append(text[position : opening.start()])
        try:
            members, position = decode(text, opening.start())
            event = msgspec.convert(members, _Event) if "Action" in members else _Event()
        except ValueError as error:
            is_closed = text[opening.start() :].partition("\n")[0].rstrip().endswith("}")
            if not (is_closed or _OPENING.search(text, opening.end())):
                return events, "".join(log), True
            line = text.count("\n", 0, opening.start()) + 1
            raise Malformed(f"the event of `go test -json` on line {line} is broken") from error
        events += [event] if event.action else []
    return events, "".join([*log, text[position:], "\n"]).replace("\r\n", "\n"), False


def _run(package: Package, events: list[_Event]) -> PackageRun:
    """Its attempts are in the order in which they ended."""
    attempts: list[tuple[Attempt, list[str]]] = []
    latest: dict[str, tuple[Attempt, list[str]]] = {}
    ends: dict[int, int] = {}
    for event in (each for each in events if each.test):
        if event.action == "run" or event.test not in latest:
            latest[event.test] = Attempt(f"{package.name}::{event.test}", event.test), []
            attempts.append(latest[event.test])
        attempt, output = latest[event.test]
        output.append(event.output)
        if event.action in _ENDINGS:
            attempt.status, attempt.seconds = _ENDINGS[event.action], max(event.elapsed, 0)
            ends[id(attempt)] = len(ends)
    for attempt, output in attempts:
        attempt.text = "".join(output)
    ordered = sorted((each for each, _ in attempts), key=lambda e: ends.get(id(e), len(ends)))
    text = "".join(each.output for each in events if not each.test)
    return PackageRun(package.name, package, ordered, text)


def _without_unended(run: PackageRun) -> PackageRun:
    """Where the package has not failed, a test without an end has not either."""
    run.attempts = [each for each in run.attempts if each.status]
    return run


def _unbuilt_in(log: str, known: set[str], paths: PathMap) -> Iterator[PackageRun]:
    """Before Go 1.24, a build's failure is plain text among the events."""
    for found in UNBUILT.finditer(log):
        if found[1] not in known:
            text = _compiled(log, found[1]) + found[0]
            yield PackageRun(found[1], Package(found[1], paths), text=text, has_failed=True)


def _compiled(log: str, package: str) -> str:
    """What the compiler said of a package or else, if it said but one thing, of its import."""
    said = {found[1].removesuffix("_test"): found[0] for found in _COMPILER_OUTPUT.finditer(log)}
    return said.get(package) or ("".join(said.values()) if len(said) == 1 else "")
