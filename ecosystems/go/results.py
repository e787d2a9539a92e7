"""The results of one Go package, whichever report tells of it. Each fault is one failure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...schemas.run import Status, TestResult
from . import errors as go_errors
from .errors import CRASH, UNBUILT
from .packages import Package

RUNNER = "go"
_TIMED_OUT = re.compile(r"^panic: test timed out .*", re.MULTILINE)
_RUNNING = re.compile(r"^\t\t(\S+) \(\w[\w.]*\)$", re.MULTILINE)
_PAUSED = re.compile(r"=== PAUSE \S+\s*\Z")


@dataclass
class Attempt:
    """One run of a test or a subtest."""

    id: str
    name: str
    status: Status | None = None  # None where it never ended
    seconds: float = 0.0
    text: str = ""

    @property
    def is_running(self) -> bool:
        """A benchmark that passes reports no end."""
        return not (self.status or _PAUSED.search(self.text) or self.name.startswith("Benchmark"))


@dataclass
class PackageRun:
    id: str  # of the package's own failure
    package: Package
    attempts: list[Attempt] = field(default_factory=list[Attempt])
    text: str = ""  # printed outside any test, by the compiler too
    has_failed: bool = False

    def results(self) -> list[TestResult]:
        """A result an attempt. A test ended only by a subtest or another's crash is skipped."""
        ended_badly = [each for each in self.attempts if each.status in (Status.FAILED, None)]
        parents = {name for each in ended_badly for name in ancestors(each.name)}
        leaves = [each for each in ended_badly if each.name not in parents]
        died = self._hand_out_crash(leaves) or self._exited(leaves)
        results = [self._result(each, died, parents, bool(leaves)) for each in self.attempts]
        is_explained = any(each.status is Status.FAILED for each in results)
        return results + [self._own_failure()] * (self.has_failed and not is_explained)

    def _hand_out_crash(self, leaves: list[Attempt]) -> list[Attempt]:
        """Move a crash to the tests that it befell. Go prints it under whichever spoke last."""
        holders = [each for each in self.attempts if each.status in (Status.FAILED, None)]
        found = [(each, at) for each in (*holders, self) if (at := CRASH.search(each.text))]
        if not found:
            return []
        holder, at = found[-1]
        crash = holder.text[at.start() :]
        unended = [each for each in leaves if each.is_running]
        failed = [each for each in leaves if each.status]
        if _TIMED_OUT.match(crash):
            running = _RUNNING.findall(crash)
            victims = [each for each in unended if each.name in running] or unended
        elif "testing.tRunner.func" in crash:  # It marks the test as failed, and then its parents.
            on_stack = (each for each in holders if f".{each.name}(" in crash)
            victims = [*on_stack][-1:] or _named_in(crash, failed)[-1:] or failed[-1:]
        else:
            victims = _named_in(crash, unended)[-1:] or unended[-1:]
        if victims:
            for each, place in found:
                each.text = each.text[: place.start()] if crash in each.text else each.text
        for each in victims:
            each.text += f"\n{crash}"
        return victims

    def _exited(self, leaves: list[Attempt]) -> list[Attempt]:
        """The tests during which the process ended without a crash."""
        running = [each for each in leaves if each.is_running]
        return [each for each in running if go_errors.without_framing(each.text)] or running

    def _result(
        self, attempt: Attempt, died: list[Attempt], parents: set[str], is_red: bool
    ) -> TestResult:
        package, text, status = self.package, attempt.text, attempt.status
        error = None
        if status is Status.FAILED:
            if attempt.name not in parents or go_errors.shows_failure(text, package):
                error = go_errors.test_error(text, package)
        elif any(attempt is each for each in died):
            error = go_errors.exit_error(text, package)
        if status in (Status.FAILED, None):
            status = Status.FAILED if error else Status.SKIPPED
        return TestResult(
            attempt.id,
            package.file_of(attempt.name) if is_red else "",
            (attempt.name,),
            status,
            RUNNER,
            attempt.seconds,
            worker=package.name,
            errors=(error,) if error else (),
            output=go_errors.without_framing(text) if error else "",
            scope=package.name,
            is_unfinished=bool(error and _TIMED_OUT.match(error.message)),
            hides=self._never_ended(died) if died and attempt is died[-1] else 0,
        )

    def _never_ended(self, died: list[Attempt]) -> int:
        """The package's other tests that have no result, as far as its source shows them."""
        ended = [each for each in self.attempts if each.status] + died
        started = (each.name for each in self.attempts if not each.name.startswith("Benchmark"))
        known = {name.partition("/")[0] for name in (*self.package.tests, *started)}
        return len(known - {each.name.partition("/")[0] for each in ended})

    def _own_failure(self) -> TestResult:
        """It did not build, or failed outside its tests. Its first test file stands for it."""
        package, is_unbuilt = self.package, bool(UNBUILT.search(self.text))
        explain = go_errors.build_error if is_unbuilt else go_errors.exit_error
        return TestResult(
            self.id,
            next(iter(package.test_files), package.name),
            (),
            Status.FAILED,
            RUNNER,
            worker=package.name,
            errors=(explain(self.text, package),),
            scope=package.name,
            is_unbuilt=is_unbuilt,
        )


def ancestors(name: str) -> Iterator[str]:
    while name := name.rpartition("/")[0]:
        yield name


def _named_in(crash: str, attempts: list[Attempt]) -> list[Attempt]:
    return [each for each in attempts if f".{each.name.partition('/')[0]}." in crash]
