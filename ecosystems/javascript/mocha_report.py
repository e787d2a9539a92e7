"""Mocha's JSON report."""

from msgspec import Struct, json
from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import Status, TestResult
from ..reading.documents import Document
from ..reading.results import as_namesakes, identify, thrown, titles, with_run_failure
from .mocha import Mocha


class _Thrown(Struct, gc=False):
    message: object = None  # Anything can be thrown.
    stack: object = None


class _Test(Struct, rename="camel", gc=False):
    title: str
    full_title: str = ""
    file: str | None = None
    duration: float | None = None
    current_retry: int | None = None
    speed: str | None = None  # only of a pass
    err: _Thrown | None = None

    @property
    def key(self) -> object:
        """What finds it in the report's other lists."""
        return self.file, self.full_title, self.duration, self.speed, repr(self.err)


class _Stats(Struct):
    failures: int = 0


class _Report(Struct):
    stats: _Stats
    tests: list[_Test]
    failures: list[_Test]
    passes: list[_Test]
    pending: list[_Test] = []


def claims(document: Document) -> bool:
    return {"stats", "tests", "failures", "passes"} <= document.keys


def read(document: str, paths: PathMap) -> list[TestResult]:
    report = json.decode(document, type=_Report, strict=False)
    statuses = {
        **{test.key: Status.PASSED for test in report.passes},
        **{test.key: Status.SKIPPED for test in report.pending},
        **{test.key: Status.FAILED for test in report.failures},
    }
    tests = [_result(test, statuses.get(test.key, Status.FAILED), paths) for test in report.tests]
    listed = {test.key for test in report.tests}
    # A hook, or an error outside any test, has no name that Mocha could select.
    outside = {test.key: test for test in report.failures if test.key not in listed}
    tests += [replace(_result(each, Status.FAILED, paths), names=()) for each in outside.values()]
    return as_namesakes(with_run_failure(tests, Mocha.name) if report.stats.failures else tests)


def _result(test: _Test, status: Status, paths: PathMap) -> TestResult:
    file, names = paths.place(test.file or ""), titles(test.full_title, test.title)
    retries, error = max(test.current_retry or 0, 0), test.err or _Thrown()
    is_failed = status is Status.FAILED
    return TestResult(
        identify(file, names).removeprefix("::"),
        file,
        names,
        Status.FLAKY if status is Status.PASSED and retries else status,
        Mocha.name,
        (test.duration or 0) / 1000,
        errors=(thrown(str(error.message or ""), str(error.stack or "")),) if is_failed else (),
        attempts=retries + 1,
    )
