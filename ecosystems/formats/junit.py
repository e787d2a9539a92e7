"""JUnit XML. Its writers agree on the elements, but not on what they mean."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import RED, Status, TestResult
from ..reading.documents import Document
from ..reading.junit_errors import FINAL, RETRIED, explained, output_of
from ..reading.results import NOT_RUN, seconds_in
from ..reading.xml_cases import Case, cases
from ..runner import Runner
from ..runners import RUNNERS, UNKNOWN

_FAILURES = frozenset({*FINAL, *RETRIED})
_PASSED = frozenset({"", "0", "run", "ok", "pass", "passed", "success", "successful", "completed"})


def claims(document: Document) -> bool:
    return document.is_xml


def read(text: str, paths: PathMap) -> list[TestResult]:
    by_runner = defaultdict[Runner, list[tuple[TestResult, Element]]](list)
    runners: dict[Element, Runner] = {}
    for case in cases(text):
        suite = case.suites[-1]
        runner = runners.get(suite) or runners.setdefault(suite, _writer_of(case))
        by_runner[runner].append((_result(case, runner, paths), suite))
    told = ((runner, runner.explain(found, paths)) for runner, found in by_runner.items())
    return [test for runner, found in told for test in runner.fold(found)]


def _writer_of(case: Case) -> Runner:
    signed = next((each for each in RUNNERS if each.signs(case)), None)
    return signed or next((each for each in RUNNERS if each.resembles(case)), UNKNOWN)


def _result(case: Case, runner: Runner, paths: PathMap) -> TestResult:
    element, who = case.element, runner.identify(case, paths)
    if element.tag in FINAL:
        failures = [element]
    else:
        failures = [each for each in element if each.tag in _FAILURES] if len(element) else []
    status, seconds = _status(element, failures), seconds_in(element.get("time", ""))
    test = TestResult(
        who.id, who.file, who.names, status, runner.name, seconds, who.worker, scope=who.scope
    )
    if status not in RED:
        return test
    errors, line = runner.errors(failures), element.get("line", "")
    output = output_of(element, *failures)
    if errors and not output and runner.suite_output:
        output = output_of(case.suites[-1])
        is_own = len(case.suites[-1].findall("testcase")) == 1
    else:
        is_own = True
    return replace(
        test,
        errors=explained(errors, output) if is_own else errors,
        attempts=max(len(errors), 1) + (status is Status.FLAKY),
        output=output,
        line=int(line) if line.isdecimal() and len(line) < 10 else 0,
    )


def _status(element: Element, failures: list[Element]) -> Status:
    if not (len(element) or failures or element.get("status") or element.get("result")):
        return Status.PASSED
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
