"""Visual Studio's TRX, which `dotnet test` writes for any framework."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...checkout.paths import PathMap
from ...schemas.run import Status, TestResult
from ..reading.documents import Document
from ..reading.results import (
    as_namesakes,
    broken,
    cut_short,
    error_from,
    interrupted,
    seconds_in,
    with_run_failure,
)
from ..reading.xml_trees import roots
from .results import RUNNER, error_of, result

_STATUSES = {
    **dict.fromkeys(("Passed", "PassedButRunAborted", "Completed", "Warning"), Status.PASSED),
    **dict.fromkeys(("NotExecuted", "Inconclusive"), Status.SKIPPED),
}
_CUT_SHORT = ("Aborted", "PassedButRunAborted", "Timeout", "Disconnected", "InProgress")


def claims(document: Document) -> bool:
    return document.root == "TestRun"


def read(text: str, paths: PathMap) -> list[TestResult]:
    return as_namesakes([test for run in roots(text, "TestRun") for test in _tests(run, paths)])


def _tests(run: Element, paths: PathMap) -> list[TestResult]:
    methods = {each.get("id"): each.find("TestMethod") for each in run.findall("TestDefinitions/*")}
    in_order = sorted(run.findall("Results/*"), key=lambda each: each.get("startTime", ""))
    summary = run.find("ResultSummary")
    if summary is not None and _has_passed(summary):
        # xUnit.net writes this for an explicit test that nobody asked for.
        for each in run.findall("Results//*[@outcome='NotRunnable']"):
            each.set("outcome", "NotExecuted")
    tests = [
        _result(row, methods.get(row.get("testId", each.get("testId"))), paths)
        for each in in_order
        for row in _rows(each)
    ]
    return tests if summary is None else _with_summary(tests, summary)


def _rows(element: Element) -> Iterator[Element]:
    """The rows of a data-driven test, and the test itself unless they say it all."""
    rows = [row for inner in element.findall("InnerResults/*") for row in _rows(inner)]
    yield from rows
    if not rows or (_status(element) is Status.FAILED and Status.FAILED not in map(_status, rows)):
        yield element


def _status(element: Element) -> Status:
    return _STATUSES.get(element.get("outcome", ""), Status.FAILED)


def _result(element: Element, method: Element | None, paths: PathMap) -> TestResult:
    defined = {} if method is None else method.attrib
    message = element.findtext("Output/ErrorInfo/Message")
    clock = reversed(element.get("duration", "").split(":")[-3:])
    return result(
        defined.get("className", "").partition(", ")[0],  # MSTest once added the assembly.
        element.get("testName", ""),
        _status(element),
        paths,
        error=error_of(
            message or f"The test's outcome is {element.get('outcome', 'missing')}.",
            element.findtext("Output/ErrorInfo/StackTrace"),
        ),
        method=defined.get("name", ""),
        seconds=sum(seconds_in(part) * 60**n for n, part in enumerate(clock)),
        output="\n".join(element.findtext(f"Output/{tag}", "") for tag in ("StdOut", "StdErr")),
    )


def _has_passed(summary: Element) -> bool:
    failures = (each.get("failed", "0") for each in summary.iter("Counters"))
    return summary.get("outcome") in _STATUSES and all(each == "0" for each in failures)


def _with_summary(tests: list[TestResult], summary: Element) -> list[TestResult]:
    """Add the failure of the run itself, such as a crash of the test host."""
    outcome = summary.get("outcome", "")
    said = [each.findtext("Text", "") for each in summary.findall("*/RunInfo[@outcome='Error']")]
    errors = [text for text in said if not text.rstrip().endswith("[FAIL]")]  # xUnit's echo
    if crashes := [text for text in errors if "run was aborted" in text.lower()]:
        return [*tests, cut_short("", RUNNER, error_from(*crashes))]
    if outcome in _CUT_SHORT:
        return [*tests, interrupted(RUNNER)]
    if _has_passed(summary):
        return tests
    if errors and all(test.status is not Status.FAILED for test in tests):
        return [*tests, broken("", RUNNER, error_from(*errors))]
    return with_run_failure(tests, RUNNER)
