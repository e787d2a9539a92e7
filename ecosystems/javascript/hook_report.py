"""The report that the hooks for Mocha and node:test write.

Each test gets the id that it has in Mocha's JSON report, or in the TAP that Node prints.
"""

from msgspec import Struct, json
from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import RUN_ID, Error, Status, TestResult
from ..reading.documents import Document
from ..reading.printed import error_in
from ..reading.results import as_namesakes, identify, thrown
from .mocha import Mocha


class _Thrown(Struct):
    message: str = ""
    stack: str = ""


class _Result(Struct, rename="camel"):
    status: Status
    file: str = ""
    names: tuple[str, ...] = ()
    scope: str = ""
    line: int = 0
    milliseconds: float | None = None
    errors: tuple[_Thrown, ...] = ()  # one for each failed attempt
    crash: str = ""  # what its process printed before it died
    is_outside_tests: bool = False  # as a hook is, which has a name but can't be selected
    is_unfinished: bool = False  # It was cancelled, or it ended the run.


class _Report(Struct, rename="camel"):
    hooked_runner: str
    results: list[_Result]


def claims(document: Document) -> bool:
    return "hookedRunner" in document.keys


def read(document: str, paths: PathMap) -> list[TestResult]:
    report = json.decode(document, type=_Report)
    return as_namesakes([_result(each, report.hooked_runner, paths) for each in report.results])


def _result(result: _Result, runner: str, paths: PathMap) -> TestResult:
    file, errors, is_mocha = paths.place(result.file), _errors(result), runner == Mocha.name
    test_id = identify(file if is_mocha or not result.names else "", result.names)
    has_passed = result.status is Status.PASSED
    return TestResult(
        test_id.removeprefix("::") or RUN_ID,
        file,
        () if result.is_outside_tests else result.names,
        Status.FLAKY if has_passed and errors else result.status,
        runner,
        (result.milliseconds or 0) / 1000,
        worker="" if is_mocha else file,
        errors=errors,
        attempts=max(len(errors) + has_passed, 1),
        output=result.crash or " ".join(result.names) * result.is_outside_tests,
        scope=result.scope,
        line=result.line,
        is_unfinished=result.is_unfinished,
    )


def _errors(result: _Result) -> tuple[Error, ...]:
    if last_words := error_in(result.crash):
        return (replace(last_words, stack=result.crash),)
    return tuple(thrown(each.message, each.stack) for each in result.errors)
