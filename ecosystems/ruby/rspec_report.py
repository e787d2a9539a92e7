"""RSpec's JSON report."""

import re
from textwrap import dedent

from msgspec import Struct, field, json

from ...checkout.paths import PathMap
from ...schemas.run import Error, Status, TestResult
from ..reading.documents import Document
from ..reading.results import as_namesakes, broken, identify, titles, with_run_failure
from .rspec import Rspec

_STATUSES = {"passed": Status.PASSED, "pending": Status.SKIPPED}
_OUTSIDE = re.compile(r"\s*(?:An error occurred|While loading)")
_LOADING = re.compile(r"[Ww]hile loading (.+?\.rb)\b")
_RAISED = re.compile(r"^([A-Z][\w:]*):\n((?:  .*\n?)+)", re.MULTILINE)


class _Exception(Struct, gc=False):
    kind: str | None = field(name="class", default=None)
    message: str | None = None
    backtrace: tuple[str, ...] | None = None


class _Example(Struct, gc=False):
    status: str | None
    id: str = ""
    description: str = ""
    full_description: str = ""
    file_path: str = ""
    line_number: int | None = None
    run_time: float | None = None
    exception: _Exception | None = None


class _Summary(Struct):
    failure_count: int = 0
    errors_outside_of_examples_count: int = 0


class _Report(Struct):
    examples: list[_Example]
    summary: _Summary
    messages: tuple[str, ...] = ()


def claims(document: Document) -> bool:
    return {"examples", "summary_line"} <= document.keys


def read(document: str, paths: PathMap) -> list[TestResult]:
    report = json.decode(document, type=_Report, strict=False)
    tests = [_result(example, paths) for example in report.examples]
    tests += [_outside(message, paths) for message in report.messages if _OUTSIDE.match(message)]
    is_failed = report.summary.failure_count or report.summary.errors_outside_of_examples_count
    return as_namesakes(with_run_failure(tests, Rspec.name) if is_failed else tests)


def _result(example: _Example, paths: PathMap) -> TestResult:
    # A shared example is written in one file, and run by the one that its id names.
    run_by = example.id.rpartition("[")[0] or example.file_path
    file, names = paths.place(run_by), titles(example.full_description, example.description)
    status = _STATUSES.get(example.status or "", Status.FAILED)
    return TestResult(
        identify(file, names),
        file,
        names,
        status,
        Rspec.name,
        example.run_time or 0,
        errors=(_error(example.exception),) if status is Status.FAILED else (),
        is_unfinished=status is Status.FAILED and example.exception is None,
        line=(example.line_number or 0) if run_by == example.file_path else 0,
    )


def _error(exception: _Exception | None) -> Error:
    if exception is None:
        return Error("The example did not finish: the run ended in it.")
    message = dedent(exception.message or "").strip()
    if exception.kind and not exception.kind.startswith("RSpec::"):
        message = f"{exception.kind}: {message}"
    return Error(message, "\n".join([message, *(f"# {at}" for at in exception.backtrace or ())]))


def _outside(text: str, paths: PathMap) -> TestResult:
    """An error of a file that did not load, or of a hook of the suite or of a group."""
    text = text.strip()
    loading, raised = _LOADING.search(text), _RAISED.search(text)
    message = f"{raised[1]}: {dedent(raised[2]).strip()}" if raised else text.partition("\n#")[0]
    return broken(paths.place(loading[1]) if loading else "", Rspec.name, Error(message, text))
