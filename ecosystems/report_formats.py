"""The report formats. Each is a module with `claims` and `read`. The first to claim reads.

A format made of lines may claim the whole text, which is offered first: neither XML nor with keys.
JUnit takes the XML whose root no format before it claims.
"""

import msgspec

from ..checkout.paths import PathMap
from ..schemas.run import TestResult
from .dotnet import nunit, trx, xunit
from .formats import ctrf, foreign, junit, tap
from .go import events
from .javascript import hook_report, jest_report, mocha_report, playwright_report
from .reading.documents import Document, documents, markup_begins, root_of
from .reading.refusal import Malformed, NotAReport
from .ruby import rspec_report

FORMATS = (
    trx,
    nunit,
    xunit,
    junit,
    hook_report,
    playwright_report,
    jest_report,
    ctrf,
    mocha_report,
    rspec_report,
    events,
    tap,
)
OWN_SUFFIXES = (".trx", ".tap")  # that nothing but a report has


def read(text: str, paths: PathMap) -> list[TestResult]:
    if not text or text.isspace():
        raise Malformed("the file is empty")
    try:
        return _results(text, paths)
    except Malformed as error:
        if advice := foreign.of_root(root_of(text)):
            raise NotAReport(advice) from error
        if isinstance(error, NotAReport) and (advice := foreign.of_text(text)):
            raise NotAReport(advice) from error
        if advice := foreign.of_text(text[: markup_begins(text)]):  # A log may quote anything.
            raise Malformed(f"{error}. Unless it holds a report, {advice}") from error
        raise


def _results(text: str, paths: PathMap) -> list[TestResult]:
    try:
        found = _claimed([Document(text)], paths) or _claimed(documents(text), paths)
    except msgspec.DecodeError as error:
        raise Malformed(f"the report's JSON is broken: {error}") from error
    except RecursionError as error:
        raise Malformed("the report is nested too deeply") from error
    if not found:
        raise NotAReport("no test report that whyred knows is in it")
    return [test for tests in found for test in tests]


def _claimed(offered: list[Document], paths: PathMap) -> list[list[TestResult]]:
    """The results of each document that a format claims."""
    return [
        reader.read(document.text, paths)
        for document in offered
        if (reader := next((each for each in FORMATS if each.claims(document)), None))
    ]
