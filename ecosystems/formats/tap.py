"""The Test Anything Protocol, versions 12 to 14."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...plumbing.sanitise import COLOUR
from ...plumbing.text import count
from ...schemas.run import Error, Status, TestResult
from ..reading.documents import Document, markup_begins
from ..reading.refusal import Malformed
from ..reading.results import as_namesakes, cut_short, identify, seconds_in
from ..runners import UNKNOWN
from .tap_errors import comments, error_of, fields_of, place_of
from .tap_streams import Block, Point, Stream, streams

_SIGN = re.compile(
    r"^(?:TAP version \d+ *$|1\.\.\d+ *(?:#|$)|(?:not )?ok 1(?: |$)|Bail out!)", re.MULTILINE
)
_OTHER_REPORT = re.compile(
    r'^(?:(?:<\?xml[^<>]*+>)?<testsuite|\{\s*+"(?:num\w+TestSuites|reportFormat|config":\s*+\{))',
    re.MULTILINE,
)
_DIRECTIVE = re.compile(r"(?:^|\s)# *(?:(todo)|skip).*", re.IGNORECASE)
_DECORATION = re.compile(r" (?:# time=\S+|(?:# )?in \d+ ?ms|# timeout after \d+s|\{)(?= \{$|$)")
_ESCAPE = re.compile(r"\\([\\#])")
_ABSOLUTE = re.compile(r"(?:/|[A-Za-z]:[\\/]).*\.[cm]?[jt]sx?")
_LAST_LINES = 60


def claims(document: Document) -> bool:
    """Whether there is TAP that no other report quotes, or has among the log lines before it."""
    text = document.text
    begins = _SIGN.search(COLOUR.sub("", text[: markup_begins(text)]))
    return bool(begins) and not _OTHER_REPORT.search(text)


def read(text: str, paths: PathMap) -> list[TestResult]:
    text = COLOUR.sub("", text)
    tests = [test for stream in streams(text) for test in _stream(stream, paths)]
    if not tests and not re.search(r"^1\.\.0\b", text, re.MULTILINE):
        raise Malformed("the TAP is cut off before its first test")
    return as_namesakes(tests)


def _stream(stream: Stream, paths: PathMap) -> list[TestResult]:
    file = paths.place(stream.file)
    tests = [*_tests(stream.top, (), file, paths)]
    is_red = any(test.status is Status.FAILED for test in tests)
    if stream.stopped.lower().startswith("bail"):
        fault = stream.stopped
    elif stream.top.plan is None:
        fault = "The run ended before its plan, so some tests may have no result."
    else:
        fault = _unmet(stream.top) or ("" if is_red else stream.stopped)
    if fault:
        said = comments(stream.last_words[-_LAST_LINES:])
        tests.append(cut_short(file, UNKNOWN.name, Error(fault, f"{fault}\n{said}".strip())))
    return tests


def _unmet(block: Block) -> str:
    if block.plan is None:
        return ""
    planned = f"The plan was {count(block.plan, 'test')}"
    if block.plan != len(block.points):
        return f"{planned}, but {len(block.points):,} ran."
    numbers = (each.number for each in block.points if each.number is not None)
    strays = [number for number in numbers if not 1 <= number <= block.plan]
    return f"{planned}, but one has the number {strays[0]}." if strays else ""


def _tests(
    block: Block, groups: tuple[str, ...], file: str, paths: PathMap
) -> Iterator[TestResult]:
    for number, point in enumerate(block.points, 1):
        title = _title(point, paths) or f"test {number}"
        names = (*groups, *filter(None, [point.heading]), title)
        fields = fields_of("\n".join(point.yaml))
        own = _result(point, fields, names, file, paths)
        if point.subtests and (point.subtests.points or point.subtests.plan):
            inner = [*_tests(point.subtests, names, file, paths)]
            yield from _group(own, inner, _unmet(point.subtests), fields.get("failureType", ""))
        elif own.status is Status.FAILED or fields.get("type") != "suite":
            yield own


def _group(own: TestResult, inner: list[TestResult], unmet: str, kind: str) -> list[TestResult]:
    """A point's subtests, and the point itself where it failed for a reason of its own."""
    if own.status is Status.SKIPPED:
        return [replace(t, status=Status.SKIPPED, errors=()) if t.errors else t for t in inner]
    if unmet and not own.error.message:
        return [*inner, replace(own, status=Status.FAILED, errors=(Error(unmet),))]
    if own.status is not Status.FAILED:
        return inner
    has_own_reason = kind not in ("", "subtestsFailed")
    if has_own_reason and any(test.is_unfinished for test in inner):
        cancelled = own.is_unfinished
        return [
            replace(test, errors=own.errors, is_unfinished=cancelled)
            if test.is_unfinished
            else test
            for test in inner
        ]
    return inner if not has_own_reason and any(test.errors for test in inner) else [*inner, own]


def _title(point: Point, paths: PathMap) -> str:
    title = _ESCAPE.sub(r"\1", _DECORATION.sub("", _DIRECTIVE.sub("", point.text))).strip()
    return paths.place(title) if _ABSOLUTE.fullmatch(title) else title


def _result(
    point: Point, fields: dict[str, str], names: tuple[str, ...], file: str, paths: PathMap
) -> TestResult:
    """Only a failure says which file it is in, so that is no part of an id."""
    test_id, directive = identify(file, names).removeprefix("::"), _DIRECTIVE.search(point.text)
    seconds = seconds_in(fields.get("duration_ms", "")) / 1000
    status = Status.SKIPPED if directive else Status.PASSED
    test = TestResult(test_id, file, names, status, UNKNOWN.name, seconds, worker=file or test_id)
    if point.is_ok or (directive and directive[1]):
        return test
    error = error_of(point, fields)
    if directive and not fields.keys() & {"error", "message", "stack"}:  # A skip can still throw.
        return test
    place, line = place_of(error, fields)
    file = file or paths.place(place)
    return replace(
        test,
        file=file,
        names=() if names == (file,) else names,
        status=Status.FAILED,
        errors=(error,),
        line=line,
        is_unfinished=fields.get("failureType") == "cancelledByParent",
    )
