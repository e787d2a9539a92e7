"""Listens to a result of unittest's, whatever its class, and logs what it is told."""

from __future__ import annotations

import sys
import time
import traceback

from whyred_plan import stand_in
from whyred_unittest_plan import FAILED_IMPORT, FIXTURE, id_of, source_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from whyred_log import Log
    from whyred_unittest_plan import Selection

    Outcome = dict[str, str]

PASSED, SKIPPED = {"outcome": "passed"}, {"outcome": "skipped"}


class Recorder:
    def __init__(self, log: Log) -> None:
        self._log, self._clock = log, time.perf_counter
        self.selection: Selection | None = None
        self.is_listening = self.has_failed = False
        self.files: set[str] = set()  # of all that was reported
        self._suite: Any = None
        self._result: Any = None
        self._hidden: dict[str, Any] = {}  # the result's own attributes, which listeners replace
        self._running: Any = None
        self._place: tuple[str, ...] = ()  # of the running test
        self._started = self._began = 0
        self._subtests: list[tuple[str, Outcome]] = []
        self._planned: dict[str, Any] = {}  # among the subtests of the running test
        self._groups: dict[str, str] = {}  # the files of planned errors whose tests ran, by id
        self._failed: set[str] = set()
        self._listeners: dict[str, Callable[..., None]] = {
            "startTest": self._start,
            "stopTest": self._stop,
            "addSuccess": lambda test: self._add(test, PASSED),  # pyright: ignore
            "addSkip": lambda test, *_: self._add(test, SKIPPED),  # pyright: ignore
            "addExpectedFailure": lambda test, *_: self._add(test, SKIPPED),  # pyright: ignore
            "addUnexpectedSuccess": lambda test: self._add(test, {"outcome": "unexpected"}),  # pyright: ignore
            "addFailure": self._add_error,
            "addError": self._add_error,
            "addSubTest": self._add_subtest,
        }

    def listen(self, suite: Any, result: Any) -> None:
        self.is_listening, self._suite, self._result = True, suite, result
        for name, listener in self._listeners.items():
            if hasattr(result, name):
                self._hidden[name] = result.__dict__.get(name)
                result.__dict__[name] = self._followed(getattr(result, name), listener)

    def stop_listening(self) -> None:
        self.is_listening = False
        while self._hidden:
            name, own = self._hidden.popitem()
            self._result.__dict__.pop(name, None)
            if own:
                self._result.__dict__[name] = own

    def finish(self, status: int, raised: BaseException | None) -> None:
        """An error of a fixture or an import passes where its tests ran, and it did not recur."""
        for name, file in self._groups.items():
            if name not in self._failed:
                kind = (
                    FAILED_IMPORT
                    if name.startswith(FAILED_IMPORT)
                    else "unittest.suite._ErrorHolder"
                )
                self._log.add("result", (file, name, kind), PASSED)
        is_crash = isinstance(raised, Exception) and bool(self.files or self._suite)
        stack = (
            traceback.format_exception(type(raised), raised, raised.__traceback__)
            if raised and is_crash
            else []
        )
        has_stopped = is_crash or getattr(self._result, "shouldStop", False)
        unrun = self._suite.countTestCases() - self._started if has_stopped else 0
        self._log.add(
            "finish", ("",), {"stack": "".join(stack)}, {"status": status, "unrun": unrun}
        )

    def add_unsent(self, test: Any, error: Any) -> None:
        """Log a failure in a forked worker, which can't pass it on."""
        with self._log:
            self._log.share_with_this_process()
            self._log.add("unsent", self._place_of(test), self._failure(test, error))

    def _followed(self, method: Any, listener: Callable[..., None]) -> Any:
        def method_and_listener(*args: Any, **kwargs: Any) -> Any:
            value = method(*args, **kwargs)
            with self._log:
                listener(*args, *kwargs.values())
            return value

        return method_and_listener

    def _place_of(self, test: Any) -> tuple[str, ...]:
        if test is self._running:
            return self._place
        module = type(test).__module__
        kind = type(test).__name__ if module == "__main__" else f"{module}.{type(test).__name__}"
        return source_of(test), id_of(test), kind

    def _start(self, test: Any) -> None:
        self._place, self._running, self._subtests = self._place_of(test), test, []
        self._planned = self.selection.subtests_of(test) if self.selection else {}
        self._started += 1
        if self.selection:
            self.selection.plan.switch_to(self._place[0], " ".join(self._place[1].split(".")[-2:]))
        self._log.add("start", self._place)
        self._began = self._clock()

    def _stop(self, test: Any) -> None:
        place, rows = self._place_of(test), self._subtests
        if self.selection:
            self.selection.plan.switch_to()
        found = [name for name, _ in rows]
        renamed = {stand_in(each, name, found): name for name, each in self._planned.items()}
        for n, (name, outcome) in enumerate(rows):
            name = renamed.get(n, name)
            if outcome is not PASSED or name in self._planned:
                numbers = {"row": n + 1, "rows": len(rows), "renamed": int(n in renamed)}
                self._write(place, {**outcome, "subtest": name}, numbers)
        self._log.add("stop", place, numbers={"seconds": self._clock() - self._began})
        self._running, self._subtests = None, []

    def _add(self, test: Any, outcome: Outcome) -> None:
        if self._running is not None and getattr(test, "test_case", None) is self._running:
            self._subtests.append((test.id()[len(self._running.id()) :], outcome))
            return
        self._write(self._place_of(test), outcome)
        for group in (
            self.selection.groups_of(test) if self.selection and outcome is not SKIPPED else ()
        ):
            self._groups[group["label"]] = group["file"]

    def _add_subtest(self, test: Any, subtest: Any, error: Any) -> None:
        """A subtest's id shows its parameters, which can be costly, so it is made only on need."""
        name = subtest.id()[len(test.id()) :] if error or self._planned else ""
        self._subtests.append((name, self._failure(test, error) if error else PASSED))

    def _add_error(self, test: Any, error: Any) -> None:
        failure, place = self._failure(test, error), self._place_of(test)
        if test is self._running or FIXTURE.match(place[1]) or not _is_from_teardown(error):
            self._add(test, failure)
        else:  # Django's workers report it as an error of the last test of the class.
            name = f"tearDownClass ({type(test).__module__}.{type(test).__qualname__})"
            self._write((place[0], name, "unittest.suite._ErrorHolder"), failure)

    def _write(
        self, place: tuple[str, ...], outcome: Outcome, numbers: dict[str, int] | None = None
    ) -> None:
        self.files.add(place[0])
        if outcome["outcome"] in ("failed", "unexpected"):
            self.has_failed = True
            self._failed.add(place[1])
        self._log.add("result", place, outcome, numbers, can_wait=outcome is PASSED)

    def _failure(self, test: Any, error: Any) -> Outcome:
        plain = sys.modules["unittest.result"].TestResult()
        buffers = (getattr(self._result, f"_{name}_buffer", None) for name in ("stdout", "stderr"))
        return {
            "outcome": "failed",
            "type": error[0].__name__,
            "message": _text_of(error[1]),
            "stack": plain._exc_info_to_string(error, test),
            "output": "\n".join(each.getvalue() for each in buffers if each).strip(),
        }


def _is_from_teardown(error: Any) -> bool:
    return any(frame.f_code.co_name == "tearDownClass" for frame, _ in traceback.walk_tb(error[2]))


def _text_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:  # The stack says that it can't be printed.
        return ""
