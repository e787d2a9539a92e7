"""The Common Test Report Format."""

import posixpath
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field, json

from ...checkout.paths import PathMap
from ...schemas.run import Error, Status, TestResult
from ..javascript.playwright import Playwright
from ..reading.documents import Document
from ..reading.results import NOT_RUN, as_namesakes, error_from, identify
from ..runner import Runner
from ..runners import runner_named


class _Attempt(Struct, rename="camel", gc=False):
    status: str
    message: str | None = None
    trace: str | None = None


class _Test(Struct, rename="camel", gc=False, omit_defaults=True):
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


def claims(document: Document) -> bool:
    return "reportFormat" in document.keys or {"results.tests", "results.tool"} <= document.keys


def read(document: str, paths: PathMap) -> list[TestResult]:
    report = json.decode(document, type=_Report, strict=False)
    tool = report.results.tool.name.lower()
    runner = runner_named(tool)
    tests = [_result(test, runner, paths) for test in report.results.tests]
    converted = "junit" in tool + report.generated_by.lower()
    return runner.repeats(tests) if converted or tool == Playwright.name else as_namesakes(tests)


def write(tests: Sequence[TestResult]) -> str:
    listed = [
        _Test(
            name=test.names[-1] if test.names else "",
            status="passed" if test.status is Status.FLAKY else test.status.value,
            suite=test.names[:-1] or None,
            file_path=test.file,
            duration=round(test.seconds * 1000),
            message=test.error.message or None,
            trace=test.error.stack or None,
            browser=test.scope or None,
            stdout=(test.output,) if test.errors and test.output else None,
        )
        for test in tests
    ]
    runner = next((test.runner for test in tests if test.names), tests[0].runner)
    return json.encode(
        {"reportFormat": "CTRF", "results": _Results(listed, _Tool(runner))}
    ).decode()


def _result(test: _Test, runner: Runner, paths: PathMap) -> TestResult:
    file = paths.place(test.file_path or "")
    suites = test.suite.split(" > ") if isinstance(test.suite, str) else list(test.suite or ())
    # Reporters write `project > file > group`, and Jest's repeats the groups in the name.
    ends = [
        n for n, suite in enumerate(suites) if file and suite.endswith(posixpath.basename(file))
    ]
    project = " ".join(suites[: ends[0]]) if ends else ""
    groups = [suite for suite in suites[ends[0] + 1 if ends else 0 :] if suite]
    names = (*groups, runner.own_name(test.name, groups)) if test.name or groups else ()

    tries = test.retry_attempts or ()
    errors = [_error(attempt) for attempt in tries if attempt.status == "failed"]
    is_odd = test.status == "other" and (test.raw_status or "todo").lower() not in NOT_RUN
    if (test.status == "failed" or is_odd) and test.raw_status != "interrupted":
        status = Status.FAILED
        if len(errors) <= (test.retries or 0):  # Some reporters list the last attempt too.
            errors.append(_error(test))
    elif test.status == "passed":
        retried = errors if tries else test.flaky or (test.flaky is None and test.retries)
        status = Status.FLAKY if retried else Status.PASSED
    else:
        status = Status.SKIPPED
    return TestResult(
        identify(file, names, project or test.browser or "").removeprefix("::"),
        file,
        names,
        status,
        runner.name,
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
