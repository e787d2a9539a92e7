"""The hook for unittest, and for the runners that are built on it, such as Django's.

It replaces no runner and no result. A launch lasts as long as the outermost call of
`unittest.main`, of Django's `run_tests` or of a suite, and the hook listens to whichever result
that suite is given.
"""

from __future__ import annotations

import atexit
import os
import re
import sys
from functools import wraps

from whyred_environment import step_out
from whyred_fork import refuse_to_fork
from whyred_imports import Start
from whyred_launch import by_activation, describe, program, without
from whyred_log import Log
from whyred_plan import Plan
from whyred_unittest_plan import Selection, cases_in
from whyred_unittest_results import Recorder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar

# Django's flags that only choose tests, shape the output or spread the work, each with its value.
INCIDENTAL = re.compile(
    r"\0(?:-[br]|--(?:buffer|reverse|failfast|timing))(?![^\0])"
    r"|\0--(?:parallel|shuffle)(?:[=\0](?:\d+|auto))?(?![^\0])"
    r"|\0(?:-[kv]\0?|--(?:verbosity|durations)[=\0])[^\0]+"
)
TAKES_LABELS = ("unittest", "xmlrunner")  # the modules for which `python -m unittest` can stand
INTERRUPTED, NO_TESTS = 2, 5


def patch_unittest(unittest: Any) -> None:
    surround(unittest.TestProgram, "__init__", Session.begin_program)
    surround(unittest.BaseTestSuite, "__call__", Session.begin_suite)
    surround(unittest.TestSuite, "run", Session.begin_suite)


def patch_django(runner: Any) -> None:
    surround(runner.DiscoverRunner, "run_tests", Session.begin_django)
    check = runner.RemoteTestResult.check_picklable

    @wraps(check)
    def check_or_log(self: Any, test: Any, error: Any) -> None:
        """Without tblib, a worker's first failure can't be sent, and that ends the whole run."""
        try:
            check(self, test, error)
        except Exception:
            if Session.current:
                Session.current.recorder.add_unsent(test, error)
            raise

    runner.RemoteTestResult.check_picklable = check_or_log


def surround(owner: Any, name: str, begin: Callable[..., None]) -> None:
    """Call `begin` with the arguments of a method, unless the call is one of the tests' own."""
    method = getattr(owner, name)

    @wraps(method)
    def surrounded(*args: Any, **kwargs: Any) -> Any:
        is_outermost = not Session.current and bool(os.environ.get("WHYRED_HOOK_REPORTS"))
        session = Session() if is_outermost else Session.current
        is_ours = session and not session.recorder.is_listening
        if session and is_ours:
            with session.log:
                begin(session, *args, **kwargs)
        raised = None
        try:
            return method(*args, **kwargs)
        except BaseException as error:
            raised = error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
            raise
        finally:
            if session and is_ours:
                session.recorder.stop_listening()
            if session and is_outermost:
                session.end(raised)

    setattr(owner, name, surrounded)


class Session:
    """One launch. An error in `with self.log` costs the log, and no test."""

    current: ClassVar[Session | None] = None

    def __init__(self) -> None:
        Session.current = self
        self.log = Log(os.environ["WHYRED_HOOK_REPORTS"], "unittest")
        self.recorder = Recorder(self.log)
        self.plan: Plan | None = None
        self.selection: Selection | None = None
        self.environment, self.path = Start.environment, {*sys.path, Start.folder}
        self.django: Any = None
        self.start: list[str] = []
        self.arguments: list[str] = []
        self.words: list[str] = []  # to which a test's label can be added; empty if none are known
        self.runs_own_classes = False
        self.former: dict[str, str] = {}
        with self.log:
            self.log.open()
            self.start, self.arguments = command_line()
            if os.environ.get("WHYRED_HOOK_PLAN"):
                self.plan = Plan("unittest", self.log, foreign="pytest")
            if self.plan and self.plan.tests:
                refuse_to_fork()
            if self.plan and self.plan.is_narrow:
                self.selection = self.recorder.selection = Selection(self.plan)
            self.write_launch()
            self.former = step_out()

    def begin_program(
        self,
        _: Any,
        module: Any = "__main__",
        defaultTest: Any = None,
        argv: Any = None,
        *_more: Any,
        **_options: Any,
    ) -> None:
        reads_command_line = argv in (None, sys.argv) and self.arguments == sys.argv[1:]
        if self.start[1:2] == ["-m"] and self.start[2] in TAKES_LABELS:
            self.words = ["python", "-m", "unittest"]
        elif reads_command_line and module in (None, "__main__"):
            self.words, self.runs_own_classes = self.start, module is not None

    def begin_django(
        self, runner: Any, test_labels: Any = (), *_more: Any, **_options: Any
    ) -> None:
        self.django, labels, rest = runner, list(test_labels or ()), self.arguments[::-1]
        if self.arguments[:1] == ["test"] or (labels and set(labels) <= set(rest)):
            for label in (
                each for each in labels if each in rest[: -1 if rest[-1] == "test" else None]
            ):
                rest.remove(label)
            self.words = self.start and self.start + without(INCIDENTAL, rest[::-1])
        if self.plan and "shuffle" in self.plan.seeds:
            runner.shuffle = self.plan.seeds["shuffle"]
        if self.selection:
            runner.parallel = min(runner.parallel, 1)

    def begin_suite(self, suite: Any, result: Any = None, *_more: Any, **_options: Any) -> None:
        if not hasattr(result, "startTest"):  # `debug` has no real result.
            return
        if self.runs_own_classes and any(type(e).__module__ != "__main__" for e in cases_in(suite)):
            self.words = []
        if not self.path.issuperset(sys.path):  # Discovery added a folder, as a command must too.
            self.environment = by_activation(self.environment)
        self.write_launch()
        if self.selection:
            self.selection.narrow(suite)
            result.failfast = False
        self.recorder.listen(suite, result)

    def write_launch(self) -> None:
        seed = getattr(self.django, "shuffle_seed", None)
        is_parallel = (getattr(self.django, "parallel", 0) or 0) > 1
        launch = describe(self.environment, Start.folder)
        launch.update(
            words=self.in_environment(self.words),
            whole=self.in_environment(self.start and self.start + self.arguments),
            seeds={} if seed is None else {"shuffle": seed},
            has_fixed_order=seed is None and not is_parallel,
        )
        self.log.write_beside(".launch", launch)

    def end(self, raised: BaseException | None) -> None:
        Session.current = None
        code = raised.code if isinstance(raised, SystemExit) else raised
        status = int(self.recorder.has_failed or code not in (None, 0, NO_TESTS))
        if self.plan:
            self.plan.finish(forker=Start.name if self.recorder.files else "")
        with self.log:
            os.environ.update(self.former)  # The same process may run tests again.
            self.recorder.finish(
                INTERRUPTED if isinstance(raised, KeyboardInterrupt) else status, raised
            )
            self.log.close(has_passed=not status)
        self.log.say_if_broken()
        if self.selection:
            self.selection.close()
        # An error that ends the launch before any test is only in the output, and not yet printed.
        if self.plan and self.recorder.files:
            files = self.recorder.files.union(self.selection.files if self.selection else ())
            places = [each.split(os.sep) for each in files if each]
            self.plan.hold_if_reported(status, places, self.in_environment(self.words))
        elif self.plan and status:
            atexit.register(self.plan.hold_if_reported, status, [Start.folder.split(os.sep)], [])
        if self.selection and code == NO_TESTS:  # A later step may have them.
            sys.exit(0)

    def in_environment(self, words: list[str]) -> list[str]:
        return words and program(words, self.environment, Start.folder)


def command_line() -> tuple[list[str], list[str]]:
    """The words that start this script or module, if it has a name, and its arguments."""
    is_covered = "coverage" in sys.modules and Start.arguments[1:2] == ("run",)
    script, *arguments = sys.argv if is_covered or not Start.arguments else Start.arguments
    spec = getattr(sys.modules["__main__"], "__spec__", None)
    if spec and spec.name != "__main__":
        return ["python", "-m", re.sub(r"\.__main__$", "", spec.name)], arguments
    if os.path.dirname(script) == os.path.dirname(sys.executable):
        return [os.path.basename(script)], arguments
    if script in ("-c", "-", ""):
        return [], arguments
    return ["python", os.path.relpath(os.path.join(Start.folder, script), Start.folder)], arguments
