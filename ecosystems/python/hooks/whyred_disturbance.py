"""Disturbs a Python process as `schemas/disturbance.py` describes, so that a flaky test fails.

It works apart from the hooks that report, since xdist's workers and the processes that a test
starts must be disturbed too. Each part of it is switched on only if the disturbance needs it.
"""

from __future__ import annotations

import json
import os
import sys
import time

import whyred_clock
import whyred_overlap
import whyred_rewriting
import whyred_seeds
from whyred_imports import when_loaded
from whyred_pauses import Pauses
from whyred_record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VARIABLE, _IN_A_TEST = "WHYRED_HOOK_DISTURBANCE", "WHYRED_HOOK_IN_A_TEST"


def disturb() -> None:
    disturbance = json.loads(os.environ[_VARIABLE])
    tests = Tests(disturbance)
    if os.environ.get(_IN_A_TEST):
        tests.begin_as_child()
    else:
        when_loaded("_pytest.runner", tests.patch_pytest)
        when_loaded("unittest.case", tests.patch_unittest)


def disturb_as_planned() -> None:
    """A fork has the variables of an earlier run, so it reads the plan."""
    with open(os.environ["WHYRED_HOOK_PLAN"], encoding="utf-8") as stream:
        disturbance = json.load(stream)["disturbance"]
    os.environ[_VARIABLE] = json.dumps(disturbance) if disturbance else ""
    if disturbance:
        disturb()


class Tests:
    """Starts the disturbance anew with each test."""

    def __init__(self, disturbance: dict[str, Any]) -> None:
        root = os.environ.get("WHYRED_HOOK_COPY") or os.environ["WHYRED_HOOK_ROOT"]
        self._record = record = Record(root, is_wanted=disturbance.get("records", False))
        self._overlap = whyred_overlap.Overlap(disturbance.get("overlap"))
        self._pauses = Pauses(disturbance, record, self._overlap)
        self._seeds = whyred_seeds.Seeds(disturbance, record)
        if disturbance.get("zone") and not os.environ.get(_IN_A_TEST):
            os.environ["TZ"] = disturbance["zone"]
            getattr(time, "tzset", int)()
        self._clock = whyred_clock.Clock(disturbance.get("clock", ""), record)
        self._is_in_a_test = False
        whyred_rewriting.install(self._pauses, record)

    def begin_as_child(self) -> None:
        self._pauses.begin()
        self._pauses.become_a_child()

    def _begin(self, name: str) -> None:
        self._is_in_a_test = True
        os.environ[_IN_A_TEST] = "1"
        self._seeds.begin()
        self._clock.begin()
        self._pauses.begin()
        self._record.begin(name)

    def _end(self, has_failed: bool) -> None:
        self._is_in_a_test = False
        os.environ.pop(_IN_A_TEST, None)
        self._seeds.end(has_failed)
        self._overlap.end()
        self._record.end()

    def patch_pytest(self, runner: Any) -> None:
        """Plugins that retry a test run a protocol of their own, but all call this function."""
        call_and_report = runner.call_and_report
        failed: list[bool] = []

        def disturbed(item: Any, when: str, log: bool = True, **more: Any) -> Any:
            __tracebackhide__ = True
            if when == "setup":
                self._overlap.begin(is_last=item is item.session.items[-1])
            if self._overlap.runs_elsewhere:
                call = runner.CallInfo.from_call(lambda: runner.skip(whyred_overlap.WHY), when)
                return runner.TestReport.from_item_and_call(item, call)
            if when == "setup":
                failed.clear()
                self._begin(item.nodeid.partition("::")[2])
            is_unseen = self._seeds.is_on_trial or self._overlap.is_the_other
            report = call_and_report(item, when, log and not is_unseen, **more)
            failed.append(report.failed)
            if when == "teardown":
                self._end(any(failed))
            return report

        runner.call_and_report = disturbed

    def patch_unittest(self, module: Any) -> None:
        run = module.TestCase.run

        def disturbed(test: Any, result: Any = None) -> Any:
            if self._is_in_a_test:  # pytest is running it, or another test is.
                return run(test, result)
            self._begin(test.id())
            if self._seeds.is_on_trial:
                result = sys.modules["unittest.result"].TestResult()
            try:
                return run(test, result)
            finally:
                self._end(self._seeds.is_on_trial and not result.wasSuccessful())

        module.TestCase.run = disturbed
