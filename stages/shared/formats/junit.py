"""JUnit XML. Its writers agree on the elements, but not on what they mean."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ....schemas.run import RED, TITLE_SEPARATOR, Runner, Status, TestResult
from ..checkout.paths import PathMap
from .junit_errors import FINAL, RETRIED, errors_of, joined
from .results import as_attempts, as_namesakes, identify
from .xml_cases import Case, cases

_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_PYTHON_MODULE = re.compile(r"(?:^|\.)(?:test_\w+|\w+_test)(?:\.[A-Z]\w*)*$")
_JVM_CLASS = re.compile(r"(?:[a-z]\w*\.)+[A-Z][\w$]*")
_TIMESTAMP_SUFFIX = re.compile(r"-\d{14}$")  # unittest-xml-reporting's suite names
_NOT_RUN = frozenset({"notrun", "disabled", "skipped", "ignored", "suppressed"})
_JEST_SUITE_ERROR = "Test suite failed to run"


def read(text: str, paths: PathMap) -> list[TestResult]:
    by_runner: dict[Runner, list[tuple[TestResult, Element]]] = {}
    runners: dict[Element, Runner] = {}
    file_of_root = ""
    for case in cases(text):
        suite = case.suites[-1]
        if suite not in runners:
            runners[suite] = _runner(case)
        if runners[suite] is Runner.MOCHA:  # Only its root suite names the file.
            file_of_root = case.suites[-1].get("file") or file_of_root
        test = _result(case, runners[suite], paths, file_of_root)
        by_runner.setdefault(test.runner, []).append((test, suite))
    return [test for runner, found in by_runner.items() for test in _fold(runner, found)]


def _runner(case: Case) -> Runner:
    root, suite = case.suites[0], case.suites[-1]
    names = {each.get("name", "").lower() for each in (root, suite)}
    owner, name = case.element.get("classname", ""), case.element.get("name", "")
    if names & {"pytest", "pytest tests"}:
        return Runner.PYTEST
    if "jest tests" in names:
        return Runner.JEST
    if "mocha tests" in names:
        return Runner.MOCHA
    if "vitest tests" in names or (_SCRIPT.search(owner) and "hostname" in suite.attrib):
        return Runner.PLAYWRIGHT if "id" in root.attrib else Runner.VITEST
    if suite.find("properties/property[@name='go.version']") is not None:
        return Runner.GO
    if owner == name and " " in name:
        return Runner.JEST
    if _PYTHON_MODULE.search(owner):
        return Runner.PYTEST
    return Runner.JVM if _JVM_CLASS.fullmatch(owner or suite.get("name", "")) else Runner.UNKNOWN


def _result(case: Case, runner: Runner, paths: PathMap, file_of_root: str) -> TestResult:
    element = case.element
    test_id, file, names, scope = _identity(case, runner, paths, file_of_root)
    if element.tag in FINAL:
        failures = [element]
    else:
        failures = [child for child in element if child.tag in FINAL or child.tag in RETRIED]
    status = _status(element, failures)
    seconds = _seconds(element.get("time", ""))
    worker = file if runner in (Runner.VITEST, Runner.PLAYWRIGHT) else ""
    if status not in RED:
        return TestResult(test_id, file, names, status, runner, seconds, worker, scope=scope)
    errors = errors_of(failures, runner)
    attempts = max(len(errors), 1) + (status is Status.FLAKY)
    line = element.get("line", "")
    return TestResult(
        *(test_id, file, names, status, runner, seconds, worker),
        errors=errors,
        attempts=attempts,
        output=_output(element, *failures),
        scope=scope,
        line=int(line) if line.isdecimal() and len(line) < 10 else 0,
    )


def _identity(
    case: Case, runner: Runner, paths: PathMap, file_of_root: str
) -> tuple[str, str, tuple[str, ...], str]:
    """A test's id, file, names and scope."""
    element, suite = case.element, case.suites[-1]
    owner, name = element.get("classname", ""), element.get("name", "").strip()
    file = paths.place(element.get("file") or suite.get("file") or file_of_root)
    match runner:
        case Runner.PYTEST if owner or name:
            module, classes = _python_module(paths, owner or name)
            if not owner:  # a module that failed to import
                return name, module, (), ""
            return f"{owner}::{name}", module, (*classes, name), ""
        case Runner.VITEST | Runner.PLAYWRIGHT if _SCRIPT.search(owner):
            file = paths.place(owner)
            separator = " > " if runner is Runner.VITEST else TITLE_SEPARATOR
            names = () if name == owner else tuple(name.split(separator))
            project = suite.get("hostname", "") if runner is Runner.PLAYWRIGHT else ""
            test_id = identify(owner.replace("\\", "/"), names)
            return test_id + (f" [{project}]" if project else ""), file, names, project
        case Runner.JEST if owner == _JEST_SUITE_ERROR:
            return paths.place(name), paths.place(name), (), ""
        case _:
            pass
    suites = [_suite_name(each, paths) for each in case.suites if each.tag == "testsuite"]
    if element.tag in FINAL:
        owner, name = "", suites[-1] if suites else "test run"
    owners = dict.fromkeys(part for part in (*suites, owner.strip()) if part and part != name)
    if runner is Runner.JVM and not file:
        file = paths.of_class(owner or name)
    grouped = runner in (Runner.JVM, Runner.MOCHA) and owner and owner not in name
    group = owner.rpartition(".")[2] if runner is Runner.JVM else owner
    names = (group, name) if grouped else (name,) if name else ()
    return "::".join([*owners, name]), file, names, owner


@lru_cache(maxsize=256)
def _python_module(paths: PathMap, dotted: str) -> tuple[str, list[str]]:
    return paths.of_python_module(dotted)


def _suite_name(suite: Element, paths: PathMap) -> str:
    name = _TIMESTAMP_SUFFIX.sub("", suite.get("name", ""))
    return paths.place(name) if re.match(r"/|[A-Za-z]:[\\/]", name) else name


def _status(element: Element, failures: list[Element]) -> Status:
    skipped = element.find("skipped")
    if skipped is not None and skipped.get("type") == "todo":  # node:test runs these
        return Status.SKIPPED
    if failures:
        passed_at_last = all(failure.tag.startswith("flaky") for failure in failures)
        return Status.FLAKY if passed_at_last else Status.FAILED
    said = {element.get("status", "").lower(), element.get("result", "").lower()}
    if skipped is not None or said & _NOT_RUN:
        return Status.SKIPPED
    return Status.FAILED if said & {"failed", "fail", "error"} else Status.PASSED


def _seconds(time: str) -> float:
    """A comma is a decimal mark only where there is no point."""
    try:
        seconds = float(time.replace(",", "" if "." in time else "."))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0.0


def _output(*elements: Element) -> str:
    texts = (each.findtext(tag) for each in elements for tag in ("system-out", "system-err"))
    return "\n".join(text.strip() for text in texts if text and text.strip())


def _fold(runner: Runner, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
    """Decide what a repeated testcase is."""
    if runner is Runner.PYTEST:
        return as_attempts(_pytest_attempts(found))
    tests = [
        replace(test, output=_output(suite)) if test.errors and not test.output else test
        for test, suite in found
    ]
    if runner is Runner.JEST:  # A file that failed to run is written twice.
        files = {test.id: test for test in reversed(tests) if not test.names}
        return as_namesakes([test for test in tests if test.names or files[test.id] is test])
    if runner in (Runner.VITEST, Runner.MOCHA) or any(t.scope == "test" for t in tests[:1]):
        return as_namesakes(tests)  # node:test, too, which calls every class "test"
    named = as_attempts((t for t in tests if t.names), ordered=runner is not Runner.PLAYWRIGHT)
    return named + as_namesakes([test for test in tests if not test.names])


def _pytest_attempts(found: list[tuple[TestResult, Element]]) -> Iterator[TestResult]:
    """An attempt that was rerun looks like a pass, and a teardown's error like a second test."""
    tests: list[TestResult] = []
    last: dict[tuple[str, Element], int] = {}
    for test, suite in found:
        index = last.get((test.id, suite))
        if index is not None and tests[index].errors and test.errors:
            tests[index] = replace(tests[index], errors=(joined(tests[index].error, test.error),))
            continue
        if index is not None and tests[index].status is Status.PASSED:
            tests[index] = replace(tests[index], status=Status.FAILED)
        last[test.id, suite] = len(tests)
        tests.append(test)
    return iter(tests)
