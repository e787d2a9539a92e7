"""The log of whyred's hook for unittest. Its ids are those of unittest-xml-reporting's XML."""

from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import Error, Report, Status, TestResult
from ..reading.junit_errors import error_of
from ..reading.results import as_namesakes, broken, error_from, interrupted, joined
from ..reading.xml_cases import Case
from .events import INTERRUPTED, UNFINISHED, Event, events_in
from .unittest import FAILED_IMPORT, Unittest

_RUNNER = Unittest()
_STATUSES = {"passed": Status.PASSED, "skipped": Status.SKIPPED}
# Signatures in histories were made from these words of the XML.
_UNEXPECTED = Error(
    "Unexpected success: This test was marked as expected failure but passed, please review it"
)


class _Run(Struct):
    """One test's turn, or an error of a fixture. Its events name a file, an id and a class."""

    first: Event
    results: list[Event]
    seconds: float | None  # None until it has stopped


def read(name: str, text: str, paths: PathMap) -> Report:
    events = events_in(text)
    runs: list[_Run] = []
    # A worker may have logged its failure in the middle of another test.
    for event in sorted((e for e in events if e.names), key=lambda e: e.when == "unsent"):
        if event.when == "start":
            runs.append(_Run(event, [], None))
        elif not (runs and runs[-1].first.names == event.names):
            runs.append(_Run(event, [event], 0))
        elif event.when == "stop":
            runs[-1].seconds = event.seconds
        else:
            runs[-1].results.append(event)
    tests = as_namesakes([test for run in runs for test in _results(run, paths)])
    end = next((each for each in events if each.when == "finish"), Event("", status=INTERRUPTED))
    if end.status == INTERRUPTED and tests and not tests[-1].is_unfinished:
        tests.append(interrupted(_RUNNER.name))
    elif end.stack and not any(each.when == "unsent" for each in events):
        tests.append(broken("", _RUNNER.name, error_from(end.stack)))
    return Report(name, tests, unrun=end.unrun)


def _results(run: _Run, paths: PathMap) -> list[TestResult]:
    """A subtest that failed is a result of its own. Its test then has one only if it failed too."""
    tests = [_result(each, [each], paths) for each in run.results if each.subtest]
    own = [each for each in run.results if not each.subtest]
    if run.seconds is None and not any(map(_has_failed, own)):
        crashed = _result(run.first, [], paths)
        tests.append(replace(crashed, errors=(UNFINISHED,), is_unfinished=True))
    elif own:
        tests.append(replace(_result(run.first, own, paths), seconds=run.seconds or 0))
    return tests


def _result(place: Event, results: list[Event], paths: PathMap) -> TestResult:
    label, kind = place.names
    head, space, rest = (label + place.subtest).partition(" ")
    owner, _, name = head.rpartition(".")
    element, suite = Element("testcase", file=place.file), Element("testsuite", name=kind)
    who = _RUNNER.identify(Case(element, (suite,), owner, (name + space + rest).strip(), ""), paths)
    file = (place.file and paths.locate(place.file)) or who.file
    is_whole_file = kind == FAILED_IMPORT and bool(place.file)
    failures = [*filter(_has_failed, results)]
    error: Error | None = None
    for each in map(_error, failures):
        error = joined(error, each) if error else each
    return TestResult(
        who.id,
        file,
        () if is_whole_file else who.names,
        Status.FAILED if error or not results else _STATUSES[results[-1].outcome],
        _RUNNER.name,
        errors=(error,) if error else (),
        output=failures[-1].output if failures else "",
        scope="" if is_whole_file else who.scope,
        position=place.position if error else None,
        is_renamed=bool(place.renamed),
    )


def _has_failed(event: Event) -> bool:
    return event.outcome not in _STATUSES


def _error(event: Event) -> Error:
    if event.outcome == "unexpected":
        return _UNEXPECTED
    if event.names[1] == FAILED_IMPORT:  # Its own message only wraps the cause.
        return error_from(event.stack)
    failure = Element("failure", type=event.type, message=event.message)
    failure.text = event.stack
    return error_of(failure)
