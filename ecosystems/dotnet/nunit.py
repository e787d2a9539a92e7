"""The XML of NUnit 3 and later."""

import ntpath
import re
from xml.etree.ElementTree import Element

from ...checkout.paths import PathMap
from ...schemas.run import Status, TestResult
from ..reading.documents import Document
from ..reading.results import as_namesakes, interrupted, seconds_in, with_run_failure
from ..reading.xml_trees import roots
from .results import RUNNER, error_of, error_outside, result

_STATUSES = {
    **dict.fromkeys(("Passed", "Warning"), Status.PASSED),
    **dict.fromkeys(("Skipped", "Inconclusive"), Status.SKIPPED),
}


def claims(document: Document) -> bool:
    is_part = document.root == "test-suite" and "testcasecount=" in document.text
    return document.root == "test-run" or is_part


def read(text: str, paths: PathMap) -> list[TestResult]:
    runs = roots(text, "test-run", "test-suite")
    return as_namesakes([test for run in runs for test in _run(run, paths)])


def _run(run: Element, paths: PathMap) -> list[TestResult]:
    tests = (_children if run.tag == "test-run" else _suite)(run, "", paths)
    if run.get("label") == "Cancelled" or ":Cancelled" in run.get("result", ""):
        return [*tests, interrupted(RUNNER)]
    is_failed = _is_failed(run) or run.get("failed", "0") != "0"
    return with_run_failure(tests, RUNNER) if is_failed else tests


def _children(parent: Element, set_up_stack: str, paths: PathMap) -> list[TestResult]:
    tests: list[TestResult] = []
    for child in parent:
        if child.tag == "test-case":
            tests.append(_result(child, set_up_stack, paths))
        elif child.tag == "test-suite":
            tests += _suite(child, set_up_stack, paths)
    return tests


def _suite(suite: Element, set_up_stack: str, paths: PathMap) -> list[TestResult]:
    """Its tests, and its own failure unless they carry it, as they do that of its set-up."""
    stack = suite.findtext("failure/stack-trace", "")
    tests = _children(suite, stack if suite.get("site") == "SetUp" else set_up_stack, paths)
    site, any_failed = suite.get("site"), any(test.status is Status.FAILED for test in tests)
    is_carried = site == "Parent" or (any_failed and site != "TearDown")
    if is_carried or not _is_failed(suite):
        return tests
    name = suite.get("fullname") or suite.get("name", "")
    owner = ntpath.basename(name) if suite.get("type") in ("Assembly", "Project") else name
    return [*tests, error_outside(owner, error_of(_message(suite), stack), paths)]


def _is_failed(suite: Element) -> bool:
    return _status(suite.get("result", "Passed")) is Status.FAILED


def _status(result: str) -> Status:
    """Unity adds a label or a site to the result, as in `Skipped:Ignored` and `Failed(Child)`."""
    return _STATUSES.get(re.sub(r"[:(].*", "", result), Status.FAILED)


def _message(element: Element) -> str:
    said = element.findtext("failure/message") or element.findtext("reason/message")
    return said or f"The result is {element.get('label') or element.get('result', 'missing')}."


def _result(case: Element, set_up_stack: str, paths: PathMap) -> TestResult:
    name, full_name = case.get("name", ""), case.get("fullname", "")
    # Unlike `classname`, the full name has the arguments of a fixture.
    owner = full_name.removesuffix(f".{name}") if full_name.endswith(f".{name}") else ""
    return result(
        owner or case.get("classname", ""),
        name,
        _status(case.get("result", "")),
        paths,
        error=error_of(_message(case), case.findtext("failure/stack-trace") or set_up_stack),
        seconds=seconds_in(case.get("duration", "")),
        output=case.findtext("output", ""),
    )
