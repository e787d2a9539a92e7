"""The Common Test Report Format."""

import posixpath
from collections.abc import Set
from typing import Literal

from msgspec import Struct, field, json

from ....schemas.run import Error, Runner, Status, TestResult
from ..checkout.paths import PathMap
from .results import as_attempts, as_namesakes, error_from, identify


class _Attempt(Struct, rename="camel", gc=False):
    status: str
    message: str | None = None
    trace: str | None = None


class _Test(Struct, rename="camel", gc=False):
    name: str
    status: Literal["passed", "failed", "skipped", "pending", "other"]
    raw_status: str | None = None
    suite: str | tuple[str, ...] | None = None
    file_path: str | None = None
    line: int | None = None
    duration: float | None = None
    message: str | None = None
    trace: str | None = None
    flaky: bool | None = None
    retries: int | None = None
    retry_attempts: tuple[_Attempt, ...] | None = None
    browser: str | None = None
    thread_id: str | int | None = None
    stdout: tuple[str, ...] | None = None
    stderr: tuple[str, ...] | None = None


class _Tool(Struct):
    name: str = ""


class _Results(Struct):
    tests: list[_Test]
    tool: _Tool = field(default_factory=_Tool)


class _Report(Struct, rename="camel"):
    results: _Results
    generated_by: str = ""


def claims(keys: Set[str]) -> bool:
    return "reportFormat" in keys or {"results.tests", "results.tool"} <= keys


def read(document: str, paths: PathMap) -> list[TestResult]:
    report = json.decode(document, type=_Report, strict=False)
    tool = report.results.tool.name.lower()
    runner = next((runner for runner in Runner if runner == tool), Runner.UNKNOWN)
    tests = [_result(test, runner, paths) for test in report.results.tests]
    if runner is Runner.PLAYWRIGHT:
        return as_attempts(tests, ordered=False)
    converted = "junit" in tool + report.generated_by.lower()
    if converted and runner not in (Runner.JEST, Runner.VITEST):
        return as_attempts(tests)
    return as_namesakes(tests)


def _result(test: _Test, runner: Runner, paths: PathMap) -> TestResult:
    file = paths.place(test.file_path or "")
    suites = test.suite.split(" > ") if isinstance(test.suite, str) else list(test.suite or ())
    # Reporters write `project > file > group`, and Jest's repeats the groups in the name.
    ends = [
        n for n, suite in enumerate(suites) if file and suite.endswith(posixpath.basename(file))
    ]
    project = " ".join(suites[: ends[0]]) if ends else ""
    groups = [suite for suite in suites[ends[0] + 1 if ends else 0 :] if suite]
    name = test.name.removeprefix(" ".join(groups) + " ") if runner is Runner.JEST else test.name
    names = (*groups, name)

    tries = test.retry_attempts or ()
    errors = [_error(attempt) for attempt in tries if attempt.status == "failed"]
    if test.status == "failed" and test.raw_status != "interrupted":
        status = Status.FAILED
        if len(errors) <= (test.retries or 0):  # Some reporters list the last attempt too.
            errors.append(_error(test))
    elif test.status == "passed":
        retried = errors if tries else test.flaky or (test.flaky is None and test.retries)
        status = Status.FLAKY if retried else Status.PASSED
    else:
        status = Status.SKIPPED
    variant = project or test.browser
    return TestResult(
        identify(file, names).removeprefix("::") + (f" [{variant}]" if variant else ""),
        file,
        names,
        status,
        runner,
        (test.duration or 0) / 1000,
        str(test.thread_id or file),
        tuple(error for error in errors if error.stack),
        max((test.retries or 0) + 1, len(errors) + (status is Status.FLAKY)),
        "\n".join((test.stdout or ()) + (test.stderr or ())),
        project,
        test.line or 0,
    )


def _error(attempt: _Attempt | _Test) -> Error:
    message, trace = (attempt.message or "").strip(), attempt.trace or ""
    return error_from(trace if trace.lstrip().startswith(message) else f"{message}\n{trace}")
