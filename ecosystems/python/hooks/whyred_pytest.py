"""A pytest plugin that logs each test as it starts and ends, and runs only those of a plan.

It runs in the project's Python, where whyred is not installed. It does not import pytest, since
it is loaded in the middle of pytest's own imports.
"""

from __future__ import annotations

import atexit
import os
import re
import sys

from whyred_bytecode import reuse_for_plugins
from whyred_environment import step_out
from whyred_fork import fork_for_each_run
from whyred_launch import describe, program, without
from whyred_log import Log
from whyred_plan import Plan, stand_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

# Flags that only choose tests, shape the output or spread the work, each with its value.
INCIDENTAL = re.compile(
    r"\0(?:-[qvxsl]+|-r\w+|--(?:quiet|verbose|exitfirst|[lf]f|sw|showlocals))(?![^\0])"
    r"|\0(?:-[kn]|--(?:tb|color|maxfail|durations|junit-?xml|cov(?:-[\w-]+)?|dist|numprocesses"
    r"|basetemp|reruns|html|deselect|ignore|splits|group))"
    r"(?:\0(?!-)[^\0]*|(?![a-z-])[^\0]*|(?<=-[kn])[^\0]+)"
)
# These options name reports, which may lie outside the copy.
OUTPUTS = ("xmlpath", "htmlpath", "json_report", "report_log", "ctrf", "allure_report_dir")
XDIST_GROUP = re.compile(r"@[^\]]*$")  # `--dist loadgroup` ends an id with it.
SEEDS = ("randomly_seed", "random_order_seed")
USAGE_ERROR, NO_TESTS = 4, 5


def wrapper(hook: Callable[..., Generator[None, Any]]) -> Callable[..., Generator[None, Any]]:
    """What `pytest.hookimpl` does. The hook then surrounds those of all other plugins."""
    vars(hook)["pytest_impl"] = {"hookwrapper": True, "tryfirst": True}
    return hook


def pytest_addoption(pluginmanager: Any) -> None:
    """Only the outermost run reports: those that its tests start find the variable gone."""
    folder = os.environ.get("WHYRED_HOOK_REPORTS")
    if not folder:
        return
    fork_for_each_run("pytest")
    log = Log(folder, "pytest")
    with log:
        log.open()
        reporter = Reporter(log)
        pluginmanager.register(reporter, "whyred-log")
        if os.environ.get("WHYRED_HOOK_PLAN"):
            reuse_for_plugins()
            pluginmanager.register(Experiment(Plan("pytest", log), reporter), "whyred-plan")
        reporter.former = step_out()
    log.say_if_broken()


class Reporter:
    """Logs the launch and each result. An error in `with self.log` costs the log, and no test."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.root = ""
        self.words: list[str] = []
        self.environment = dict(os.environ)  # before the project's own code sets any
        self.former: dict[str, str] = {}
        self.setup_seconds: dict[str, float] = {}
        self.rows: dict[str, list[str]] = {}  # the ids of each function that has parameters
        self.renamed: dict[str, list[str]] = {}  # the planned names of tests that now have others
        self.latest: tuple[str, tuple[str, ...]] = ("", ("",))

    def place_of(self, nodeid: str) -> tuple[str, ...]:
        if nodeid != self.latest[0]:
            file, names = split(nodeid)
            self.latest = nodeid, (file, *self.renamed.get(nodeid, names))
        return self.latest[1]

    @wrapper
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any]:
        with self.log:
            self.root = str(config.rootpath)
        outcome = yield
        with self.log:
            os.environ.update(self.former)  # The same process may run pytest again.
            self.log.close(has_passed=not outcome.excinfo and outcome.get_result() in (0, NO_TESTS))
        self.log.say_if_broken()

    def pytest_sessionstart(self, session: Any) -> None:
        with self.log:
            option, invocation = session.config.option, session.config.invocation_params
            seeds = {name: getattr(option, name) for name in SEEDS if getattr(option, name, None)}
            given = [str(each) for each in invocation.args]
            is_shuffled = "randomly_seed" in seeds or getattr(option, "random_order_enabled", False)
            if any(re.match(r"--random(ly|-order)-seed", each) for each in given):
                is_shuffled = False
            start = (
                ["python", "-m", "pytest"] if sys.argv[0].endswith("__main__.py") else ["pytest"]
            )
            flags = without(INCIDENTAL, [each for each in given if each not in option.file_or_dir])
            folder = str(invocation.dir)
            self.words = program(start, self.environment, folder) + flags
            has_fixed_order = not is_shuffled and not getattr(option, "numprocesses", None)
            launch = describe(self.environment, folder)
            launch.update(words=self.words, seeds=seeds, has_fixed_order=has_fixed_order)
            self.log.write_beside(".launch", launch)
            self.log.add("session", (self.root,))

    def pytest_itemcollected(self, item: Any) -> None:
        with self.log:
            if item.nodeid.endswith("]"):
                self.rows.setdefault(function_of(item.nodeid), []).append(item.nodeid)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        with self.log:
            self.log.add("start", self.place_of(nodeid))

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        with self.log:
            when, outcome, nodeid = report.when or "call", report.outcome, report.nodeid
            seconds = getattr(report, "duration", 0) + self.setup_seconds.pop(nodeid, 0)
            if when == "setup" and outcome == "passed":  # Only its time is of interest.
                self.setup_seconds[nodeid] = seconds
                return
            node = getattr(report, "node", None)
            texts = {"outcome": outcome, "worker": node.gateway.id if node else ""}
            numbers = {"seconds": seconds}
            if outcome not in ("passed", "skipped"):
                rows = self.rows.get(function_of(nodeid), [])
                numbers.update(row=nodeid in rows and rows.index(nodeid) + 1, rows=len(rows))
                numbers.update(renamed=int(nodeid in self.renamed))
                crash = getattr(report.longrepr, "reprcrash", None)
                texts["message"] = crash.message if crash else ""
                texts["stack"] = report.longreprtext
                texts["output"] = "\n".join(text for _, text in report.sections)
            can_wait = outcome == "passed" and when != "teardown"
            self.log.add(when, self.place_of(nodeid), texts, numbers, can_wait)

    def pytest_sessionfinish(self, session: Any, exitstatus: int) -> None:
        with self.log:
            collected = session.testscollected if session.shouldfail or session.shouldstop else 0
            self.log.add(
                "finish", ("",), numbers={"status": int(exitstatus), "collected": collected}
            )


class Experiment:
    """Narrows the run to the plan's tests, among those that the user's command would have run."""

    def __init__(self, plan: Plan, reporter: Reporter) -> None:
        self.plan, self.reporter, self.log = plan, reporter, reporter.log
        self.reported: set[str] = set()

    def place_of(self, nodeid: str) -> tuple[str, ...]:
        file, *names = self.reporter.place_of(nodeid)
        if names and file.endswith(".py"):
            names[-1] = XDIST_GROUP.sub("", names[-1])
        return (os.path.normpath(os.path.join(self.reporter.root, file)), *names)

    @wrapper
    def pytest_load_initial_conftests(
        self, early_config: Any, args: list[str]
    ) -> Generator[None, Any]:
        if self.plan.is_narrow and hasattr(early_config.known_args_namespace, "no_cov"):
            early_config.known_args_namespace.no_cov = True
            args.append("--no-cov")
        outcome = yield
        if outcome.excinfo:  # pytest has yet to print the error.
            atexit.register(self.end, USAGE_ERROR)

    @wrapper
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any]:
        with self.log:
            self.configure(config)
        outcome = yield
        if outcome.excinfo:
            atexit.register(self.end, USAGE_ERROR)
        elif self.reporter.words and not config.option.collectonly:
            self.end(int(outcome.get_result() or 0))

    def configure(self, config: Any) -> None:
        seeds = {name: self.plan.seeds[name] for name in SEEDS if name in self.plan.seeds}
        settings: dict[str, object] = {**seeds, **dict.fromkeys(OUTPUTS)}
        if self.plan.is_narrow:
            settings.update(numprocesses=0, dist="no", tx=[], maxfail=0, reruns=0)
            settings.update(lf=False, stepwise=False, usepdb=False)
        for name, value in settings.items():
            if hasattr(config.option, name):
                setattr(config.option, name, value)
        if not self.plan.loads_all and not config.option.pyargs:
            config.args = [each for each in config.args if self.is_needed(str(each))]

    def is_needed(self, argument: str) -> bool:
        """pytest collects each of its arguments, and stops at one that this version lacks."""
        path, names = split(argument)
        if not (os.path.exists(path) and self.plan.loads(path)):
            return False
        planned = (test["names"] for test in self.plan.tests)
        return any(
            all(one.partition("[")[0] == other.partition("[")[0] for one, other in zip(names, each))  # noqa: B905
            for each in planned
        )

    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        """It never answers False, which would overrule the user's own exclusions."""
        is_loaded = collection_path.name == "__init__.py" or self.plan.loads(str(collection_path))
        return None if is_loaded else True

    @wrapper
    def pytest_collection_modifyitems(self, items: list[Any]) -> Generator[None, Any]:
        yield
        if self.plan.is_narrow:
            order: dict[tuple[str, ...], int] = {}
            for n, test in enumerate(self.plan.tests):
                order.setdefault((test["file"], *test["names"]), n)
            self.rename_rows()

            def turn(item: Any) -> int:
                place = self.place_of(item.nodeid)
                return order.get(place, order.get(place[:1], -1))

            items[:] = sorted((item for item in items if turn(item) >= 0), key=turn)

    def rename_rows(self) -> None:
        """Give the planned names to tests whose parameters are made anew at each collection."""
        rows = {self.place_of(function): ids for function, ids in self.reporter.rows.items()}
        for test in (each for each in self.plan.tests if each["position"]):
            *classes, name = test["names"]
            ids = rows.get((test["file"], *classes, name.partition("[")[0]), [])
            row = stand_in(test, name, [split(each)[1][-1] for each in ids])
            if row is not None:
                self.reporter.renamed[ids[row]] = test["names"]

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.reported.add(report.nodeid)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        file, *names = self.place_of(nodeid)
        self.plan.switch_to(file, " ".join(names))

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.reported.add(report.nodeid)

    def pytest_sessionfinish(self, session: Any, exitstatus: int) -> None:
        if self.plan.is_narrow and exitstatus == NO_TESTS:  # A later step may have them.
            session.exitstatus = 0

    def pytest_unconfigure(self) -> None:
        self.plan.finish(forker="pytest" if self.reported else "")

    def end(self, status: int) -> None:
        """A run that failed before it had any result stands for all the tests in its folder."""
        places = [
            [*file.split(os.sep), *names] for file, *names in map(self.place_of, self.reported)
        ]
        if status not in (0, NO_TESTS) and not places:
            places = [(self.reporter.root or os.getcwd()).split(os.sep)]
        self.plan.hold_if_reported(status, places, self.reporter.words)


def split(nodeid: str) -> tuple[str, list[str]]:
    path, bracket, parameters = nodeid.partition("[")
    file, *names = path.split("::")
    if names:
        return file, [*names[:-1], names[-1] + bracket + parameters]
    file, _, name = nodeid.partition("::")  # The bracket, if any, is the folder's.
    return file, split("x::" + name)[1] if name else []


def function_of(nodeid: str) -> str:
    file, separator, names = nodeid.partition("::")
    return file + separator + names.partition("[")[0]
