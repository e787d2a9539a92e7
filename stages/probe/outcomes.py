"""Reads what a test did in one run, and whether that is the failure in question."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...ecosystems import stacks
from ...ecosystems.runners import runner_named
from ...plumbing.same_error import is_same_error, shape_of, without_incidentals
from ...plumbing.sanitise import sanitise
from ...schemas.run import FROM_LOG, RED, Status, TestResult

_FOLDER = re.compile(r"(?<![\w.])/[^\s'\"]*/")
_COMPARED = re.compile(
    r"^\s*(?:Expected|Received|Locator)[\w ]*:\s+.*|^\s*[-+] .*\w.*", re.MULTILINE
)


class Outcome(Enum):
    PASSED = auto()
    SAME_ERROR = auto()
    OTHER_ERROR = auto()
    DID_NOT_RUN = auto()
    OUT_OF_TIME = auto()


class Seen(NamedTuple):
    status: Status | None  # passed, failed, or None where it did not run
    sample: str = ""  # the error's first line
    values: str = ""  # those that it compared, where further lines give them, and its causes
    statement: str = ""  # of the test, at which it stopped
    is_unfinished: bool = False
    result: TestResult | None = None
    is_seeded: bool = False  # A seed chose its random values, so any value may differ.

    @property
    def is_renamed(self) -> bool:
        return bool(self.result and self.result.is_renamed)

    def against(self, failure: "Seen") -> Outcome:
        if self.status is not Status.FAILED:
            return Outcome.PASSED if self.status else Outcome.DID_NOT_RUN
        if self.is_renamed and not failure.is_renamed:  # Its id is steady, so this is another row.
            return Outcome.DID_NOT_RUN
        if self.is_unfinished or failure.is_unfinished:
            is_same = self.is_unfinished is failure.is_unfinished
        else:
            is_same = self.statement == failure.statement and is_same_error(
                self.sample, failure.sample
            )
        return Outcome.SAME_ERROR if is_same else Outcome.OTHER_ERROR

    def repeats_exactly(self, reported: TestResult) -> bool:
        return (self.sample, self.values) == (
            _sample(reported.error.message),
            _values(reported),
        )

    def is_failure_of(self, reported: TestResult) -> bool:
        """Whether it is a report's failure, which may be worded otherwise or hold random data."""
        if self.status is not Status.FAILED:
            return False
        if self._is_another_draw_of(reported):
            return True
        theirs = _sample(reported.error.message)
        if reported.is_unfinished or self.is_unfinished:
            return self.is_unfinished and (
                reported.is_unfinished or not stacks.parse(reported.error.stack)
            )
        ours, shape = shape_of(self.sample), shape_of(theirs)
        places = [_place_in_test(each) for each in (self.result or reported, reported)]
        is_at_same_place = places[0] == places[1] != 0 and ours.split(":")[0] == shape.split(":")[0]
        return ours[:80] in shape or shape[:80] in ours or is_at_same_place

    def has_error_of(self, reported: TestResult) -> bool:
        """Whether it has the report's error at the report's statement, which a trigger must."""
        if not self.is_failure_of(reported):
            return False
        if self.is_unfinished or self._is_another_draw_of(reported):
            return True
        theirs = _sample(reported.error.message)
        ours, shape = shape_of(self.sample), shape_of(theirs)
        places = {_place_in_test(each) for each in (self.result or reported, reported)}
        is_at_same_statement = len(places - {0}) < 2 or bool(
            self.statement and f"> {self.statement}" in " ".join(reported.error.stack.split())
        )
        is_same = ours.endswith(shape) or shape.endswith(ours) or is_same_error(self.sample, theirs)
        return bool(ours and shape) and is_same and is_at_same_statement

    def has_values_of(self, reported: TestResult) -> bool:
        theirs = _sample(reported.error.message)
        return self.sample.endswith(theirs) or theirs.endswith(self.sample)

    def _is_another_draw_of(self, reported: TestResult) -> bool:
        """Whether other random values gave the report's type of error at the report's statement."""
        if not (self.is_seeded and self.result) or self.is_unfinished or reported.is_unfinished:
            return False
        ours, theirs = map(_type_and_place, (self.result, reported))
        return ours == theirs and all(ours)


HUNG = Seen(Status.FAILED, "it did not end in time", is_unfinished=True)
NOT_RUN = Seen(None)


def is_whole_run(test: TestResult) -> bool:
    """Whether only the whole command can run it again."""
    return test.runner == FROM_LOG or not (test.names or test.file)


def kind_of_error(test: TestResult) -> object:
    """Returns a key that is equal for failures with one message, raised at one place."""
    frames = stacks.parse(sanitise(test.error.stack, 50_000))
    raised_at = next((each for each in frames if not each.library), test.id)
    return shape_of(_sample(test.error.message)), raised_at


def seen_in(
    results: Sequence[TestResult],
    test: TestResult,
    exit_status: int,
    line: Callable[[str, int], str],
) -> Seen:
    """Finds a test among a run's results. The status is not enough: running nothing exits 0."""
    results = [each for each in results if each.venv in ("", test.venv) or not test.venv]
    own = [each for each in results if _is_same_test(each, test)]
    if test.runner == FROM_LOG and not own and not exit_status:  # A log names no test that passed.
        return Seen(Status.PASSED)
    if not test.names:  # A file or the run has a result only while it fails.
        ran = any(each.names and (not test.file or _are_together(each, test)) for each in results)
        if not own and (ran or (is_whole_run(test) and not exit_status)):
            return Seen(Status.PASSED)
    if not any(each.status is not Status.SKIPPED for each in own):  # Its file may have failed.
        own = [e for e in results if not e.names and (not e.file or _are_together(test, e))]
        if unbuilt := next((each for each in own if each.is_unbuilt), None):
            return Seen(None, result=unbuilt)
    if failed := next((each for each in own if each.status in RED), None):
        error = failed.error
        statement = line(failed.file, _place_in_test(failed)) if failed.names else ""
        return Seen(
            Status.FAILED,
            _sample(error.message),
            _values(failed),
            statement,
            failed.is_unfinished,
            failed,
        )
    return Seen(Status.PASSED if any(each.status is Status.PASSED for each in own) else None)


def results_of(test: TestResult, results: Sequence[TestResult]) -> list[TestResult]:
    """Picks out a test's own results. For a file or the run, those are all that it holds."""
    if test.names:
        return [each for each in results if _is_same_test(each, test)]
    return [each for each in results if not test.file or _are_together(each, test)]


def _are_together(test: TestResult, whole: TestResult) -> bool:
    """Whether a test is part of the file or the scope that failed as a whole."""
    return test.file == whole.file or test.scope == whole.scope != ""


def _is_same_test(ours: TestResult, reported: TestResult) -> bool:
    """The report may be of another format, which joins the names or lacks the file."""
    if not reported.names:
        return not ours.names and ours.file == reported.file
    is_in_scope = not (ours.scope and reported.scope) or ours.scope == reported.scope
    return (
        " ".join(ours.names) == " ".join(reported.names)
        and (
            reported.file in ("", ours.file)
            or (not ours.file and ours.scope == reported.scope != "")
        )
        and is_in_scope
    )


def _sample(message: str) -> str:
    return _in_any_folder(sanitise(message, 2000).strip().partition("\n")[0])


def _values(test: TestResult) -> str:
    error = test.error
    causes = [
        each for each in stacks.chained(sanitise(error.stack, 50_000)) if each not in error.message
    ]
    message, diff = (sanitise(each, 2000) for each in (error.message, stacks.diff_in(error.stack)))
    lines = (_COMPARED.findall(message) or _COMPARED.findall(diff))[:8] + causes
    if runner_named(test.runner).goes_on:
        lines += sorted(sanitise(each, 2000) for each in (error.message, *error.also))
    return _in_any_folder(" ".join(" ".join(lines).split()))


def _in_any_folder(text: str) -> str:
    """Drop the folders and incidentals from a text, since an experiment runs in a copy."""
    return without_incidentals(_FOLDER.sub("", text))


def _type_and_place(test: TestResult) -> tuple[str, int]:
    """pytest leaves the type out of some failed assertions."""
    sample = _sample(test.error.message)
    kind = "AssertionError" if sample.startswith("assert ") else sample.partition(":")[0]
    return kind, _place_in_test(test)


def _place_in_test(test: TestResult) -> int:
    frames = stacks.parse(sanitise(test.error.stack, 50_000))
    return next(
        (
            each.line
            for each in reversed(frames)
            if test.file and (each.path.endswith(test.file) or test.file.endswith(each.path))
        ),
        0,
    )
