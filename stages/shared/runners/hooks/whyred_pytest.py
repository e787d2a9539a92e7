"""A pytest plugin that logs each test as it starts and ends, and runs only those of a plan.

It runs in the project's Python, where whyred is not installed. It does not import pytest, since
it is loaded in the middle of pytest's own imports.
"""

from __future__ import annotations

import atexit
import json
import os
import re
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

# Flags that only choose tests, shape the output or spread the work, each with its value.
INCIDENTAL = re.compile(
    r"\0(?:-[qvxsl]+|-r\w+|--(?:quiet|verbose|exitfirst|[lf]f|sw|showlocals))(?![^\0])"
    r"|\0(?:-[kn]|--(?:tb|color|maxfail|durations|junit-?xml|cov(?:-[\w-]+)?|dist|numprocesses"
    r"|reruns|html|deselect|ignore|splits|group))(?:\0(?!-)[^\0]*|(?![a-z-])[^\0]*|(?<=-[kn])[^\0]+)"
)
# These options name reports, which may lie outside the copy.
OUTPUTS = ("xmlpath", "htmlpath", "json_report", "report_log", "ctrf", "allure_report_dir")
USAGE_ERROR, NO_TESTS = 4, 5
SEEDS = ("randomly_seed", "random_order_seed")


def wrapper(hook: Callable[..., Generator[None, Any]]) -> Callable[..., Generator[None, Any]]:
    """What `pytest.hookimpl` does. The hook then surrounds those of all other plugins."""
    vars(hook)["pytest_impl"] = {"hookwrapper": True, "tryfirst": True}
    return hook


def pytest_addoption(pluginmanager: Any) -> None:
    """Only the outermost run reports: those that its tests start find the variable gone."""
    folder = os.environ.pop("WHYRED_HOOK_REPORTS", "")
    if folder:
        pluginmanager.register(Log(folder), "whyred-log")


class Log:
    def __init__(self, folder: str) -> None:
        self.stem = os.path.join(folder, f"{len(os.listdir(folder)):05}-{os.getpid()}")
        self.plan: Any = None
        file = os.environ.get("WHYRED_HOOK_PLAN")
        if file:
            with open(file, encoding="utf-8") as stream:
                self.plan = json.load(stream)
        self.root = ""
        self.environment = dict(os.environ)  # before the project's own code sets any
        self.stream = open(self.stem + ".pytest", "a", encoding="utf-8", buffering=1)  # noqa: SIM115
        self.pid = os.getpid()
        self.launch = sys.modules["whyred_end"].name_of_launch(sys.argv)
        self.places: list[list[str]] = []  # of the results, in an experiment
        self.has_run_tests = False
        self.folder = os.getcwd()
        self.called: set[Any] = set()
        if self.plan and self.plan["watches"]:
            sys.settrace(self.note_call)
            threading.settrace(self.note_call)

    def note_call(self, frame: Any, _event: str, _value: object) -> None:
        self.called.add((frame.f_code.co_filename, frame.f_code.co_name))

    def write(self, **event: object) -> None:
        if os.getpid() == self.pid and not self.stream.closed:
            self.stream.write(json.dumps(event) + "\n")

    def end(self, status: int) -> None:
        """A run that failed before it had any result stands for all the tests in its folder."""
        is_broken = status not in (0, NO_TESTS) and not self.places
        places = [(self.root or self.folder).split(os.sep)] if is_broken else self.places
        if os.getpid() == self.pid:
            sys.modules["whyred_end"].hold_if_reported("pytest", self.launch, status, places)

    @wrapper
    def pytest_load_initial_conftests(
        self, early_config: Any, args: list[str]
    ) -> Generator[None, Any]:
        if (
            self.plan
            and self.plan["tests"]
            and hasattr(early_config.known_args_namespace, "no_cov")
        ):
            early_config.known_args_namespace.no_cov = True
            args.append("--no-cov")
        outcome = yield
        if self.plan and outcome.excinfo:  # pytest has yet to print the error.
            atexit.register(self.end, USAGE_ERROR)

    @wrapper
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any]:
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        if self.plan:
            settings: dict[str, object] = {**self.plan["seeds"], **dict.fromkeys(OUTPUTS)}
            if self.plan["tests"]:
                settings.update(numprocesses=0, dist="no", tx=[], maxfail=0, reruns=0)
                settings.update(lf=False, stepwise=False, usepdb=False)
            for name, value in settings.items():
                if hasattr(config.option, name):
                    setattr(config.option, name, value)
            files = [each for each in self.plan["files"] if each.startswith(self.root + os.sep)]
            if files and all(map(os.path.exists, files)):
                config.args = files
        outcome = yield
        if self.plan and outcome.excinfo:
            atexit.register(self.end, USAGE_ERROR)
        elif self.plan and self.has_run_tests:
            self.end(int(outcome.get_result() or 0))

    def pytest_sessionstart(self, session: Any) -> None:
        option = session.config.option
        self.has_run_tests = not option.collectonly
        seeds = {name: getattr(option, name) for name in SEEDS if getattr(option, name, None)}
        is_shuffled = "randomly_seed" in seeds or bool(
            getattr(option, "random_order_enabled", False)
        )
        given = [
            str(each)
            for each in getattr(getattr(session.config, "invocation_params", None), "args", ())
        ]
        is_shuffled &= not any(re.match(r"--random(ly|-order)-seed", each) for each in given)
        flags = "\0".join(["", *(each for each in given if each not in option.file_or_dir)])
        launch = {
            "environment": self.environment,
            "folder": str(getattr(getattr(session.config, "invocation_params", None), "dir", ".")),
            "words": program() + INCIDENTAL.sub("", flags).split("\0")[1:],
            "seeds": seeds,
            "prefix": sys.prefix,
            "has_fixed_order": not is_shuffled and not getattr(option, "numprocesses", None),
        }
        with open(self.stem + ".launch", "w", encoding="utf-8") as stream:
            json.dump(launch, stream)
        self.write(when="session", file=self.root)

    @wrapper
    def pytest_collection_modifyitems(self, items: list[Any]) -> Generator[None]:
        yield
        if self.plan and self.plan["tests"]:
            places: dict[tuple[str, ...], int] = {}
            for place, test in enumerate(self.plan["tests"]):
                places.setdefault((test["file"], *test["names"]), place)

            def place_of(item: Any) -> int:
                file, names = split(item.nodeid)
                file = os.path.normpath(os.path.join(self.root, file))
                return places.get((file, *names), places.get((file,), -1))

            items[:] = sorted((item for item in items if place_of(item) >= 0), key=place_of)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        file, names = split(nodeid)
        self.write(when="start", file=file, names=names)

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        file, names = split(report.nodeid)
        if self.plan:
            path = os.path.normpath(os.path.join(self.root, file))
            self.places.append([*path.split(os.sep), *names])
        node = getattr(report, "node", None)
        event = {
            "worker": node.gateway.id if node else "",
            "seconds": getattr(report, "duration", 0),
        }
        if report.outcome not in ("passed", "skipped"):
            crash = getattr(report.longrepr, "reprcrash", None)
            output = "\n".join(text for _, text in report.sections)
            event.update(
                message=crash.message if crash else "", stack=report.longreprtext, output=output
            )
        self.write(
            when=report.when or "call", file=file, names=names, outcome=report.outcome, **event
        )

    def pytest_sessionfinish(self, session: Any, exitstatus: int) -> None:
        is_stopped = bool(session.shouldfail or session.shouldstop)
        self.write(
            when="finish", status=int(exitstatus), collected=session.testscollected * is_stopped
        )
        if (
            self.plan and self.plan["tests"] and exitstatus == NO_TESTS
        ):  # A later step may have them.
            session.exitstatus = 0

    def pytest_unconfigure(self) -> None:
        self.stream.close()
        if self.called:
            sys.settrace(None)
            ran: dict[str, list[str]] = {}
            for file, function in list(self.called):
                ran.setdefault(file, []).append(function)
            with open(self.stem + ".ran", "w", encoding="utf-8") as stream:
                json.dump(ran, stream)


def program() -> list[str]:
    """The words that start pytest in this environment: by the user's wrapper, or by its path."""
    words = ["python", "-m"] * (os.path.basename(sys.argv[0]) == "__main__.py") + ["pytest"]
    if "UV_RUN_RECURSION_DEPTH" in os.environ:
        return ["uv", "run", "--no-sync", *words]
    if "WHYRED_HOOK_WRAPPER" in os.environ:
        return [os.environ["WHYRED_HOOK_WRAPPER"], "run", *words]
    folder = os.path.dirname(sys.executable)
    if folder.startswith(os.getcwd() + os.sep) and folder not in os.get_exec_path():
        words[0] = os.path.join(os.path.relpath(folder), words[0])
    return words


def split(nodeid: str) -> tuple[str, list[str]]:
    path, bracket, parameters = nodeid.partition("[")
    file, *names = path.split("::")
    if names:
        return file, [*names[:-1], names[-1] + bracket + parameters]
    file, _, name = nodeid.partition("::")  # The bracket, if any, is the folder's.
    return file, split("x::" + name)[1] if name else []
