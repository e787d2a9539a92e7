"""The XML of xUnit.net. Versions 2 and 3 write the same; version 1 has one assembly as its root."""

import ntpath
import re
from xml.etree.ElementTree import Element

from ...checkout.paths import PathMap
from ...schemas.run import Error, Status, TestResult
from ..reading.documents import Document
from ..reading.results import as_namesakes, seconds_in, with_run_failure
from ..reading.xml_trees import roots
from .results import RUNNER, error_of, error_outside, result

_STATUSES = {"Pass": Status.PASSED, "Skip": Status.SKIPPED, "NotRun": Status.SKIPPED}
_ESCAPES = {r"\r": "", r"\n": "\n", r"\t": "\t", r"\"": '"', r"\\": "\\"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def claims(document: Document) -> bool:
    is_alone = document.root == "assembly" and "run-date=" in document.text  # so not Maven's
    return document.root == "assemblies" or is_alone


def read(text: str, paths: PathMap) -> list[TestResult]:
    found = (
        each for root in roots(text, "assemblies", "assembly") for each in root.iter("assembly")
    )
    return as_namesakes([test for assembly in found for test in _tests(assembly, paths)])


def _tests(assembly: Element, paths: PathMap) -> list[TestResult]:
    tests = [_result(test, paths) for test in assembly.iter("test")]
    for outside in (*assembly.findall("errors/error"), *assembly.findall("class[failure]")):
        owner = ntpath.basename(outside.get("name") or assembly.get("name", ""))
        tests.append(error_outside(owner, _error(outside), paths))
    is_failed = any(assembly.get(count, "0") != "0" for count in ("failed", "errors"))
    return with_run_failure(tests, RUNNER) if is_failed else tests


def _result(test: Element, paths: PathMap) -> TestResult:
    return result(
        test.get("type", ""),
        test.get("name", "").replace(r"\"", '"'),
        _STATUSES.get(test.get("result", ""), Status.FAILED),
        paths,
        error=_error(test),
        method=test.get("method", ""),
        seconds=seconds_in(test.get("time", "")),
        output=test.findtext("output", ""),
        file=test.get("source-file", ""),
    )


def _error(element: Element) -> Error:
    message = element.findtext("failure/message", "")
    if "\n" not in message:  # xUnit's own runners escape it as C# would.
        message = _ESCAPE.sub(lambda found: _ESCAPES[found[0]], message)
    return error_of(
        message or f"The result is {element.get('result', 'missing')}.",
        element.findtext("failure/stack-trace"),
    )
