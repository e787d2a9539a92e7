"""Playwright's JSON report. Its `config` can hold secrets, so only the root folder is read."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field, json
from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import Error, Status, TestResult
from ..reading.documents import Document
from ..reading.results import as_attempts, as_namesakes, broken, error_from, identify, interrupted
from .playwright import Playwright

_EARLY_STOP = "Testing stopped early after"
_STATUSES = {
    "expected": Status.PASSED,
    "unexpected": Status.FAILED,
    "flaky": Status.FLAKY,
    "skipped": Status.SKIPPED,
}


class _Location(Struct, gc=False):
    file: str = ""


class _Thrown(Struct, gc=False):
    message: str = ""
    stack: str = ""
    value: str = ""
    location: _Location | None = None

    @property
    def text(self) -> str:
        if self.message in self.stack:
            return self.stack or self.value
        return f"{self.message}\n{self.stack}"


class _Printed(Struct, gc=False):
    text: str = ""


class _Result(Struct, rename="camel", gc=False):
    status: str = ""
    worker_index: int = 0
    duration: float = 0
    start_time: str = ""
    error: _Thrown | None = None
    errors: tuple[_Thrown, ...] = ()
    stdout: tuple[_Printed, ...] = ()
    stderr: tuple[_Printed, ...] = ()


class _Test(Struct, rename="camel", gc=False):
    status: Literal["expected", "unexpected", "flaky", "skipped"]
    expected_status: str = "passed"
    project_name: str = ""
    results: tuple[_Result, ...] = ()


class _Spec(Struct, gc=False):
    title: str
    tests: tuple[_Test, ...]
    line: int = 0


class _Suite(Struct):
    title: str = ""
    file: str = ""
    specs: tuple[_Spec, ...] = ()
    suites: tuple["_Suite", ...] = ()


class _Config(Struct, rename="camel"):
    root_dir: str = "."


class _Report(Struct):
    suites: list[_Suite]
    config: _Config = field(default_factory=_Config)
    errors: tuple[_Thrown, ...] = ()


def claims(document: Document) -> bool:
    return "suites" in document.keys and not document.keys.isdisjoint(("config", "errors"))


def read(document: str, paths: PathMap) -> list[TestResult]:
    report = json.decode(document, type=_Report, strict=False)
    started: list[tuple[str, TestResult]] = []
    for suite in report.suites:
        name = (suite.file or suite.title).replace("\\", "/")
        file = paths.place(f"{report.config.root_dir}/{name}")
        started += _tests(suite, name, file, ())
    started = _told_apart(started)
    started.sort(key=lambda pair: pair[0])
    errors = [
        broken(
            paths.place(thrown.location.file) if thrown.location else "",
            Playwright.name,
            error_from(thrown.text),
        )
        for thrown in report.errors
        if _EARLY_STOP not in thrown.message
    ]
    was_stopped = any(_EARLY_STOP in thrown.message for thrown in report.errors)
    if not was_stopped and not errors and any(map(_is_interrupted, report.suites)):
        errors.append(interrupted(Playwright.name))
    return as_attempts((test for _, test in started), ordered=False) + as_namesakes(errors)


def _is_interrupted(suite: _Suite) -> bool:
    results = (result for spec in suite.specs for test in spec.tests for result in test.results)
    return any(r.status == "interrupted" for r in results) or any(
        map(_is_interrupted, suite.suites)
    )


def _told_apart(started: list[tuple[str, TestResult]]) -> list[tuple[str, TestResult]]:
    """Number the tests that share a title but not a line. On one line, they are repeats."""
    lines: defaultdict[str, list[int]] = defaultdict(list)
    apart: list[tuple[str, TestResult]] = []
    for start, test in started:
        if test.line not in lines[test.id]:
            lines[test.id].append(test.line)
        nth = lines[test.id].index(test.line)
        apart.append((start, replace(test, id=f"{test.id} #{nth + 1}") if nth else test))
    return apart


def _tests(
    suite: _Suite, name: str, file: str, groups: tuple[str, ...]
) -> Iterator[tuple[str, TestResult]]:
    """Each test with the time at which it started."""
    for spec in suite.specs:
        names = (*groups, spec.title)
        for test in spec.tests:
            ran = [r for r in test.results if r.status not in ("skipped", "interrupted")]
            failed = [r for r in ran if r.status != test.expected_status]
            shown = next(iter(failed or ran), _Result())
            yield (
                shown.start_time,
                TestResult(
                    identify(name, names, test.project_name),
                    file,
                    names,
                    _STATUSES[test.status],
                    Playwright.name,
                    shown.duration / 1000,
                    str(shown.worker_index),
                    tuple(map(_error, failed)),
                    max(len(ran), 1),
                    "".join(chunk.text for chunk in shown.stdout + shown.stderr) if failed else "",
                    test.project_name,
                    spec.line,
                ),
            )
    for inner in suite.suites:
        yield from _tests(inner, name, file, (*groups, inner.title))


def _error(result: _Result) -> Error:
    if result.status == "passed":
        return Error("Expected to fail, but passed.")
    thrown = result.errors or ((result.error,) if result.error else ())
    return error_from(*(each.text for each in thrown))
