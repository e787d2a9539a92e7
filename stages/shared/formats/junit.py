"""JUnit XML. Its writers agree on the elements, but not on what they mean."""

import math
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ....schemas.run import RED, Status, TestResult
from ..checkout.paths import PathMap
from ..runners import RUNNERS, UNKNOWN, Runner
from .documents import Document
from .junit_errors import FINAL, RETRIED
from .results import NOT_RUN
from .xml_cases import Case, cases

_PASSED = frozenset({"", "0", "run", "ok", "pass", "passed", "success", "successful", "completed"})


def claims(document: Document) -> bool:
    return document.is_xml


def read(text: str, paths: PathMap) -> list[TestResult]:
    by_runner: dict[Runner, list[tuple[TestResult, Element]]] = {}
    runners: dict[Element, Runner] = {}
    for case in cases(text):
        suite = case.suites[-1]
        runner = runners.get(suite) or runners.setdefault(suite, _writer_of(case))
        by_runner.setdefault(runner, []).append((_result(case, runner, paths), suite))
    for runner, found in by_runner.items():
        for n, (test, suite) in enumerate(found if runner.suite_output else ()):
            if test.errors and not test.output:
                found[n] = replace(test, output=_output(suite)), suite
    return [test for runner, found in by_runner.items() for test in runner.fold(found)]


def _writer_of(case: Case) -> Runner:
    signed = next((each for each in RUNNERS if each.signs(case)), None)
    return signed or next((each for each in RUNNERS if each.resembles(case)), UNKNOWN)


def _result(case: Case, runner: Runner, paths: PathMap) -> TestResult:
    element = case.element
    test_id, file, names, scope, worker = runner.identify(case, paths)
    if element.tag in FINAL:
        failures = [element]
    else:
        failures = [child for child in element if child.tag in FINAL or child.tag in RETRIED]
    status, seconds = _status(element, failures), _seconds(element.get("time", ""))
    test = TestResult(test_id, file, names, status, runner.name, seconds, worker, scope=scope)
    if status not in RED:
        return test
    errors, line = runner.errors(failures), element.get("line", "")
    return replace(
        test,
        errors=errors,
        attempts=max(len(errors), 1) + (status is Status.FLAKY),
        output=_output(element, *failures),
        line=int(line) if line.isdecimal() and len(line) < 10 else 0,
    )


def _status(element: Element, failures: list[Element]) -> Status:
    skipped = element.find("skipped")
    if skipped is not None and skipped.get("type") == "todo":  # node:test runs these
        return Status.SKIPPED
    if failures:
        passed_at_last = all(failure.tag.startswith("flaky") for failure in failures)
        return Status.FLAKY if passed_at_last else Status.FAILED
    said = {element.get("status", "").lower(), element.get("result", "").lower()}
    if skipped is not None or said & NOT_RUN:
        return Status.SKIPPED
    return Status.PASSED if said <= _PASSED else Status.FAILED


def _seconds(time: str) -> float:
    """A duration, in which a comma is the decimal mark unless there is a point."""
    try:
        seconds = float(time.replace(",", "" if "." in time else "."))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0.0


def _output(*elements: Element) -> str:
    texts = (each.findtext(tag) for each in elements for tag in ("system-out", "system-err"))
    return "\n".join(text.strip() for text in texts if text and text.strip())
