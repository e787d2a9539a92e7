"""Tells apart the failures that a runner printed, where no hook or report describes them.

Only failures are read, since most runners do not name the tests that pass.
"""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from ...checkout.paths import PathMap
from ...plumbing.sanitise import COLOUR
from ...schemas.run import FROM_LOG, RED, Error, Status, TestResult
from ..reading.documents import Document
from ..reading.refusal import Malformed
from ..reading.results import as_namesakes, error_from
from ..rust.language import panic_message
from . import tap


class Layout(NamedTuple):
    """How a runner lists its failures. The fields after its name are patterns."""

    runner: str
    opening: str  # of the list
    heading: str  # of each failure, with its title as the one group
    closing: str
    clutter: str = ""  # that stands around a failure's message


_LAYOUTS = (
    Layout("mocha", r"^  \d+ failing$", r"^  \d+\) ((?:.+\n {5,}){0,9}?.+):$", r"^\n\n\n"),
    Layout(
        "node:test",
        r"^✖ failing tests:$",
        r"^(?:test at .+\n)?✖ (.+) \([\d.]+ms\)$",
        r"^(?!✖ |test at )\S",
    ),
    Layout(
        "jest",
        r"^ ?FAIL .*\.[cm]?[jt]sx?\b.*",
        r"^  ● (?!Console$)(.+)",
        r"^(?= ?(?:PASS|FAIL) |Test Suites: |Summary of )",
    ),
    Layout(
        "vitest",
        r"^⎯+ Failed (?:Tests|Suites) \d+ ⎯+$",
        r"^ FAIL +(.+)",
        r"^(?=⎯+ \w| Test Files )",
    ),
    Layout(
        "ava",
        r"^  ─$",
        r"(?:\A\n\n|\n\n\n\n)  (\S.*)$",
        r"^  ─$",
        r"\A\s*(?:\S+:\d+\n\n(?: +\d+:.*\n)+|(?:Error thrown|Rejected promise).*\n\n(?s:.*?)\n\n)",
    ),
    Layout(
        "jasmine",
        r"^Failures:$",
        r"^\d+\) (.+)\n  Message:$",
        r"^Pending:$|^\d+ specs?, ",
        r"  Stack:\n(?: +at <Jasmine>\n)?",
    ),
    Layout("rspec", r"^Failures:$", r"^  \d+\) (.+)", r"^Finished in ", r"(?m:^ +# .*)"),
    Layout(
        "minitest",
        r"^Run options: ",
        r"^(?: +\d+\) )?(?:Failure|Error):\n(\S.*#.+?)(?: \[.+\])?:$",
        r"^\d+ runs, ",
        # Rails prints each failure at once, so the marks of the next tests follow it.
        r"(?ms)^ +\S+:\d+:in .*|^(?:\S*rails test \S+:\d+$|Finished in \d).*",
    ),
    Layout(
        "phpunit",
        r"^There w(?:as|ere) \d+ (?:failure|error)s?:$",
        r"^\d+\) ([\w\\]+::.+)",
        r"^(?:--|FAILURES!|ERRORS!)$",
    ),
    Layout(
        "unittest",
        r"^(?=={70}\n(?:FAIL|ERROR): )",
        r"^={70}\n(?:FAIL|ERROR): (.+)\n(?:.+\n)??-{70}$",
        r"^-{70}\nRan \d",
    ),
    Layout("pytest", r"^=+ (?:FAILURES|ERRORS) =+$", r"^_{3,} (.+) _{3,}$", r"^(?==+ \w.* =+$)"),
    Layout("cargo", r"^failures:$", r"^---- (.+) stdout ----$", r"^failures:$"),
)
_LONGEST_LINE, _LONGEST_FAILURE = 2000, 20_000


def failures_beside(reported: Sequence[TestResult], log: str, paths: PathMap) -> list[TestResult]:
    """The failures in a log that are none of the reported ones, and that none of those quotes."""
    lines = COLOUR.sub("", log).split("\n")
    text = "\n".join(line.rstrip("\r")[:_LONGEST_LINE] for line in lines)
    red = [each for each in reported if each.status in RED]
    told = {each.runner for each in red}
    found = {  # Some runners print a failure twice.
        (title, error.message): _failure(title, error)
        for layout in _LAYOUTS
        if layout.runner not in told
        for title, error in _listed(layout, text)
        if not any(_tells_of(each, title, error) for each in red)
        if not any(_is_named(each, title) for each in reported if _may_be_of(each, layout))
    }
    # With no report, the whole log has been read as TAP already. Nor is a steered runner's wanted.
    has_other_tap = any(each.runner != "unknown" for each in reported) and "node:test" not in told
    of_tap = (
        _failure(each.title, each.error)
        for each in (_tap_failures(text, paths) if has_other_tap else ())
        if not any(_is_named(t, each.title) or _tells_of(t, each.title, each.error) for t in red)
    )
    return as_namesakes([*found.values(), *of_tap])


def _listed(layout: Layout, log: str) -> Iterator[tuple[str, Error]]:
    lists = rf"(?:{layout.opening})((?s:.*?))(?:{layout.closing}|\Z)"
    for text in re.findall(lists, log, re.MULTILINE):
        parts = re.split(layout.heading, text, flags=re.MULTILINE)
        titles, bodies = parts[1::2], parts[2::2]
        for number, title in enumerate(titles):
            # Vitest prints one error below the headings of all the tests that have it.
            body = next(filter(str.strip, bodies[number:]), "")[:_LONGEST_FAILURE]
            said = dedent(re.sub(layout.clutter or "(?!)", "", body)).strip("\n")
            message = panic_message(said) or error_from(said).message
            yield " ".join(title.split()), Error(message, dedent(body).strip("\n"))


def _tap_failures(log: str, paths: PathMap) -> list[TestResult]:
    try:
        tests = tap.read(log, paths) if tap.claims(Document(log)) else []
    except Malformed:
        return []
    return [each for each in tests if each.names and each.status is Status.FAILED]


def _tells_of(test: TestResult, title: str, error: Error) -> bool:
    """Whether a reported failure is this one by another runner's name, or quotes it."""
    text = "\n".join([test.output, *test.messages, *(each.stack for each in test.errors)])
    has_title = not test.names or _is_named(test, title) or title.rpartition(" ")[2] in text
    return has_title and error.message.partition("\n")[0] in text


def _may_be_of(test: TestResult, layout: Layout) -> bool:
    return test.runner in (layout.runner, "unknown")


def _is_named(test: TestResult, title: str) -> bool:
    return bool(test.names) and test.names[-1] in title


def _failure(title: str, error: Error) -> TestResult:
    return TestResult(title, "", (title,), Status.FAILED, FROM_LOG, errors=(error,))
