"""What the readers share: errors from text, and one test from its attempts."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from textwrap import dedent

from msgspec.structs import replace

from ...plumbing.sanitise import sanitise
from ...schemas.run import RED, RUN_ID, TITLE_SEPARATOR, UNEXPLAINED_ID, Error, Status, TestResult
from .. import stacks
from ..languages import LANGUAGES, in_any_language

NOT_RUN = frozenset(
    {"notrun", "disabled", "skip", "skipped", "ignored", "suppressed", "pending", "todo"}
)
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


def thrown(message: str, stack: str) -> Error:
    """The error of an exception whose stack may or may not repeat its message."""
    return error_from(stack if message.strip() in stack else f"{message.strip()}\n{stack}")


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
    return TestResult(file or RUN_ID, file, (), Status.FAILED, runner, errors=(error,))


def cut_short(file: str, runner: str, error: Error) -> TestResult:
    """An error that ended a file or the run, and so may hide other failures."""
    return replace(broken(file, runner, error), is_unfinished=True)


def interrupted(runner: str) -> TestResult:
    return unexplained(runner, "The test run was interrupted, so some tests have no result.")


def unexplained(runner: str, message: str) -> TestResult:
    """The failure of a run that went wrong in a way which its report does not describe."""
    return replace(broken("", runner, Error(message)), id=UNEXPLAINED_ID)


def with_run_failure(tests: list[TestResult], runner: str) -> list[TestResult]:
    """The results of a run that its report calls failed, so with at least one failure."""
    if any(test.status is Status.FAILED for test in tests):
        return tests
    return [*tests, unexplained(runner, "The report says that the run failed, but not why.")]


def titles(full_title: str, title: str) -> tuple[str, ...]:
    """A test's names, from a full title in which spaces join its groups to its own."""
    group = full_title.removesuffix(title).strip() if full_title.endswith(title) else ""
    return tuple(filter(None, (group, title))) or ("unnamed",)


def seconds_in(number: str) -> float:
    """Read a duration, or return 0. A comma is the decimal mark unless there is a point."""
    try:
        seconds = float(number.replace(",", "" if "." in number else "."))
    except ValueError:
        return 0.0
    return seconds if 0 < seconds < math.inf else 0.0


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


def as_retries(
    tests: list[TestResult], is_unique: Callable[[TestResult], object]
) -> list[TestResult]:
    """Fold repeats only where they can be nothing but retries, and number the others.

    That takes a name which no two tests can share, and no pass before a repeat.
    """
    last: dict[str, TestResult] = {}
    namesakes: set[str] = set()
    for test in tests:
        if (before := last.get(test.id)) and not (
            before.status is not Status.PASSED and is_unique(test)
        ):
            namesakes.add(test.id)
        last[test.id] = test
    if not namesakes:
        return as_attempts(tests)
    retried = {t.id: t for t in as_attempts(t for t in tests if t.id not in namesakes)}
    kept = (test if test.id in namesakes else retried.pop(test.id, None) for test in tests)
    return as_namesakes([test for test in kept if test])


def attempts_among(errors: Sequence[Error], *, has_retries: bool) -> tuple[Error, ...]:
    """One error an attempt, from a list that holds retries and soft assertions alike.

    Each attempt begins with the same error or, in a run with retries, at the same place.
    """

    def mark(error: Error) -> object:
        return stacks.parse(error.stack)[:1] if has_retries else error

    attempts: list[Error] = []
    for error in errors:
        if not attempts or mark(error) == mark(errors[0]):
            attempts.append(error)
        else:
            attempts[-1] = replace(attempts[-1], also=(*attempts[-1].also, error.message))
    return tuple(attempts)


def joined(cause: Error, later: Error) -> Error:
    stack = f"{cause.stack}\n\n{later.stack or later.message}".strip("\n")
    return Error(cause.message or later.message, stack, (*cause.also, later.message))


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
