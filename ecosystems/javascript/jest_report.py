"""Jest's JSON report, and Vitest's, which is shaped like it."""

from collections.abc import Iterator

from msgspec import Struct, json

from ...checkout.paths import PathMap
from ...schemas.run import Error, Status, TestResult
from ..reading.documents import Document
from ..reading.refusal import Malformed
from ..reading.results import (
    as_namesakes,
    attempts_among,
    broken,
    error_from,
    identify,
    interrupted,
    with_run_failure,
)
from .jest import SUITE_ERROR, Jest
from .vitest import Vitest

_STATUSES = {
    "passed": Status.PASSED,
    "failed": Status.FAILED,
    **dict.fromkeys(("skipped", "pending", "todo", "disabled", "focused"), Status.SKIPPED),
}


class _Thrown(Struct):
    message: str = ""
    stack: str | None = None


class _Location(Struct, gc=False):
    line: int = 0


class _Assertion(Struct, rename="camel", gc=False):
    status: str
    title: str = ""
    ancestor_titles: tuple[str, ...] = ()
    duration: float | None = None
    failure_messages: tuple[str, ...] | None = None
    retry_reasons: tuple[str | _Thrown, ...] | None = None
    invocations: int | None = None
    location: _Location | None = None


class _File(Struct, rename="camel"):
    name: str
    assertion_results: list[_Assertion]
    status: str = ""
    message: str | None = None


class _Report(Struct, rename="camel"):
    test_results: list[_File]
    num_runtime_error_test_suites: int | None = None
    run_exec_error: _Thrown | None = None
    success: bool = True
    was_interrupted: bool = False


def claims(document: Document) -> bool:
    return "testResults" in document.keys


def read(document: str, paths: PathMap) -> list[TestResult]:
    report = json.decode(document, type=_Report, strict=False)
    sample = next((a for file in report.test_results for a in file.assertion_results), None)
    is_jest = report.num_runtime_error_test_suites is not None or (sample and sample.invocations)
    runner = Jest.name if is_jest else Vitest.name
    assertions = (each for file in report.test_results for each in file.assertion_results)
    has_retries = any(each.failure_messages and each.status == "passed" for each in assertions)
    tests = [t for file in report.test_results for t in _tests(file, runner, paths, has_retries)]
    if report.run_exec_error:
        tests.append(broken("", runner, _error(report.run_exec_error)))
    if report.was_interrupted:
        tests.append(interrupted(runner))
    elif not report.success:
        tests = with_run_failure(tests, runner)
    return as_namesakes(tests)


def _tests(file: _File, runner: str, paths: PathMap, has_retries: bool) -> Iterator[TestResult]:
    path = paths.place(file.name)
    any_failed = False
    for assertion in file.assertion_results:
        status = _STATUSES.get(assertion.status)
        if status is None:
            if assertion.status == "error" and file.status == "failed":
                continue  # jest-junit's copy of the file's own error
            raise Malformed(f"a test has the unknown status {assertion.status!r}")
        errors, attempts = (), assertion.invocations or 1
        if assertion.failure_messages or attempts > 1:
            errors, attempts = _attempts(assertion, runner, has_retries)
        if status is Status.PASSED and attempts > 1:
            status = Status.FLAKY
        any_failed |= status is Status.FAILED
        names = (*assertion.ancestor_titles, assertion.title)
        yield TestResult(
            identify(path, names),
            path,
            names,
            status,
            runner,
            (assertion.duration or 0) / 1000,
            path,  # Each file has a module registry of its own.
            errors,
            attempts,
            line=assertion.location.line if assertion.location else 0,
        )
    message = file.message or ""
    if runner == Jest.name and any_failed:  # Jest repeats the tests' errors here.
        message = message.partition(SUITE_ERROR)[2]
    if file.status == "failed" and (message.strip() or not any_failed):
        yield broken(path, runner, error_from(message))


def _attempts(
    assertion: _Assertion, runner: str, has_retries: bool
) -> tuple[tuple[Error, ...], int]:
    messages = assertion.failure_messages or ()
    if runner == Vitest.name:
        found = attempts_among([*map(error_from, messages)], has_retries=has_retries)
        return found, len(found) + (assertion.status == "passed")
    errors = [*map(_error, assertion.retry_reasons or ())]
    if messages:
        errors.append(error_from(*messages))
    return tuple(errors), assertion.invocations or 1


def _error(thrown: str | _Thrown) -> Error:
    return error_from(thrown if isinstance(thrown, str) else thrown.stack or thrown.message)
