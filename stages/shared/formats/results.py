"""What the readers share: errors from text, and one test from its attempts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from textwrap import dedent

from msgspec.structs import replace

from ....schemas.run import RED, TITLE_SEPARATOR, Error, Status, TestResult
from ..languages import LANGUAGES, in_any_language
from ..text.sanitise import sanitise

_LONGEST_TEXT = 100_000
_STACK_BEGINS = re.compile(r"^(?: {0,8}(?:\t?at |❯ |>? *\d+ \|)|goroutine \d)", re.MULTILINE)
_ENDS_IN_MESSAGE = in_any_language(lambda each: each.ends_in_message)
_PLACE = in_any_language(lambda each: each.message_prefix)
_PREAMBLE = re.compile(r"^(?:[ \t]*+● .*|=== [A-Z]+ .*| *--- FAIL: .*)\n", re.MULTILINE)


def identify(owner: str, names: Sequence[str], project: str = "") -> str:
    test_id = f"{owner}::{TITLE_SEPARATOR.join(names)}" if names else owner
    return f"{test_id} [{project}]" if project else test_id


def error_from(*texts: str) -> Error:
    """The error of one attempt. Its first text is the cause; the others are kept in the stack."""
    stack = "\n\n".join(text.strip("\n").rstrip() for text in texts if text.strip())
    first = next((text for text in texts if text.strip()), "")
    return Error(_message_in(first), stack)


def _message_in(text: str) -> str:
    text = sanitise(
        text if _ENDS_IN_MESSAGE.search(text) else text.partition("\n    at ")[0], _LONGEST_TEXT
    )
    for language in LANGUAGES:
        text = language.last_error(text)
    frames = _STACK_BEGINS.search(text)
    text = _PREAMBLE.sub("", text[: frames.start() if frames else None])
    return _PLACE.sub("", dedent(text).strip())


def broken(file: str, runner: str, error: Error) -> TestResult:
    """An error of a whole file or, without one, of the whole run."""
    return TestResult(file or "test run", file, (), Status.FAILED, runner, errors=(error,))


def as_attempts(tests: Iterable[TestResult], *, ordered: bool = True) -> list[TestResult]:
    """Fold results that share an id. Unless `ordered`, any pass makes a failure flaky."""
    folded: dict[str, TestResult] = {}
    for test in tests:
        before = folded.get(test.id)
        folded[test.id] = _fold(before, test, ordered) if before else test
    return list(folded.values())


def _fold(before: TestResult, after: TestResult, ordered: bool) -> TestResult:
    if Status.SKIPPED in (before.status, after.status):
        return before if after.status is Status.SKIPPED else after
    if after.status is Status.FAILED and (ordered or before.status is Status.FAILED):
        status = Status.FAILED
    else:
        status = Status.FLAKY if RED & {before.status, after.status} else Status.PASSED
    return replace(
        before,
        status=status,
        errors=before.errors + after.errors,
        attempts=before.attempts + after.attempts,
        output=before.output or after.output,
    )


def as_namesakes(tests: list[TestResult]) -> list[TestResult]:
    """Number different tests that share an id, in the order in which they are declared."""
    if len({test.id for test in tests}) == len(tests):
        return tests
    seen = Counter[str]()
    numbered: list[TestResult] = []
    for test in tests:
        seen[test.id] += 1
        number = seen[test.id]
        numbered.append(replace(test, id=f"{test.id} #{number}") if number > 1 else test)
    return numbered
