"""Finds the reports in JSON text, and hands each to the reader of its format."""

import json
import re
from collections.abc import Iterator

import msgspec

from ....schemas.run import TestResult
from ..checkout.paths import PathMap
from . import ctrf, jest, playwright
from .refusal import Malformed, NotAReport

FORMATS = (playwright, jest, ctrf)

_MOST_FALSE_STARTS = 100
_OBJECT = re.compile(r'\{\s*(?:"|\Z)')
_REPORT_KEY = re.compile(r'"(?:config|suites|testResults|num\w+TestSuites|reportFormat|results)"')
# JavaScript writes half an emoji where it cuts a string; strict JSON has no such thing.
_LONE_SURROGATE = re.compile(
    r"\\(?:(\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|u[dD][89a-fA-F]\w\w)",
)
_Members = dict[str, msgspec.Raw]


def read(text: str, paths: PathMap) -> list[TestResult]:
    if "\\ud" in text or "\\uD" in text:
        text = _LONE_SURROGATE.sub(lambda found: found[0] if found[1] else "\ufffd", text)
    try:
        reports = [
            reader.read(document, paths)
            for document, keys in _documents(text)
            for reader in FORMATS
            if reader.claims(keys)
        ]
    except msgspec.DecodeError as error:
        raise Malformed(f"the report's JSON is broken: {error}") from error
    except RecursionError as error:
        raise Malformed("the JSON is nested too deeply") from error
    if not reports:
        raise NotAReport("no Playwright, Vitest, Jest or CTRF report is in it")
    return [test for report in reports for test in report]


def _documents(text: str) -> list[tuple[str, set[str]]]:
    try:
        return [(text, _keys(text))]
    except msgspec.DecodeError:
        return [(document, _keys(document)) for document in _among_other_text(text)]


def _keys(document: str) -> set[str]:
    members = msgspec.json.decode(document, type=_Members)
    keys = set(members)
    if bytes(results := members.get("results", b""))[:1] == b"{":
        keys |= {f"results.{key}" for key in msgspec.json.decode(results, type=_Members)}
    return keys


def _among_other_text(text: str) -> Iterator[str]:
    """The complete objects among log lines, such as a package manager prints around a report."""
    position = false_starts = 0
    while opening := _OBJECT.search(text, position):
        start = opening.start()
        try:
            _, position = json.JSONDecoder().raw_decode(text, start)
        except json.JSONDecodeError as error:
            false_starts += 1
            position = max(error.pos, start + 1)
            at_end = "\n" not in text[position:].strip()
            is_report = _REPORT_KEY.search(text, start, position)
            if at_end or is_report or false_starts > _MOST_FALSE_STARTS:
                raise Malformed(
                    f"the JSON is cut off or broken at line {error.lineno}, column {error.colno}"
                    f" ({error.msg.removesuffix(' at').removesuffix(' starting').lower()})"
                ) from error
        else:
            yield text[start:position]
