"""Defines a test run, into which every report format is read."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from .analysis import Frame

TITLE_SEPARATOR = " › "
RUN_ID = "test run"  # of an error that is no file's
FROM_LOG = "log"  # as the runner of a failure that is known only from what the command printed
UNEXPLAINED_ID = "exit status"  # of a run's failure that its report does not describe


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    FLAKY = "flaky"
    SKIPPED = "skipped"


RED = frozenset({Status.FAILED, Status.FLAKY})


class Error(Struct, frozen=True, gc=False):
    message: str = ""
    stack: str = ""
    also: tuple[str, ...] = ()  # the messages of further errors of the same attempt
    frames: tuple[Frame, ...] = ()  # all of them, where the stack had to be cut


class Launch(Struct, frozen=True):
    """A launch says how a runner was started, if whyred saw it start."""

    folder: str = ""
    words: tuple[str, ...] = ()  # that start the runner as the user did, but choose no tests
    environment: dict[str, str] = {}  # the variables that the command set for it
    seeds: dict[str, int | str] = {}  # by the runner's own names
    has_fixed_order: bool = False
    prefix: str = ""  # the folder of its interpreter and installed packages
    whole: tuple[str, ...] = ()  # the words that run all its tests, where one can't be chosen
    before: tuple[tuple[str, ...], ...] = ()  # the commands that make its environment ready
    venv: str = ""  # the name of its environment under tox, nox or Hatch
    runtime: str = ""  # with its version, as in "Python 3.12.1"


class Check(Struct, frozen=True):
    """This marks a result as a finding of a linter, a formatter, a compiler or a coverage floor."""

    tool: str
    rule: str = ""
    fix_command: str = ""  # the tool's own, if it can fix the finding
    is_direct: bool = False  # The result's launch is the tool itself, and no wrapper of it.
    stands_alone: bool = False  # That launch needs nothing that an earlier step makes.
    follows_failed_tests: bool = False
    hook: str = ""  # the id of the hook that printed it, if its launch is pre-commit


class TestResult(Struct, frozen=True, gc=False):
    """A result is one test with all its retries, a check's finding, or an error outside both."""

    id: str
    file: str
    names: tuple[str, ...]  # its groups, then its own name; empty for a file or the run
    status: Status
    runner: str = "unknown"
    seconds: float = 0.0
    worker: str = ""
    errors: tuple[Error, ...] = ()  # of each failed attempt whose text the report kept
    attempts: int = 1
    output: str = ""
    scope: str = ""  # the project, class or package that its runner selects it by
    line: int = 0
    is_unfinished: bool = False  # its process died or hung
    launch: Launch | None = None
    is_unbuilt: bool = False  # the code did not compile, so none of its tests ran
    hides: int = 0  # the tests, at most, that its crash kept from running
    venv: str = ""  # as its launch has it
    position: tuple[int, int] | None = None  # its row among its test's parameters, and their number
    is_renamed: bool = False  # its id differs in each run, so it was found by its position
    check: Check | None = None

    @property
    def title(self) -> str:
        if self.check:
            place = f"{self.file}:{self.line}" if self.line else self.file
            return f"{self.check.tool} {place}".strip()
        if self.is_unbuilt and self.scope and not self.line:  # Its file stands for a package.
            return self.scope
        return TITLE_SEPARATOR.join(self.names) or self.file or RUN_ID

    @property
    def error(self) -> Error:
        return self.errors[0] if self.errors else Error()

    @property
    def messages(self) -> list[str]:
        """Returns the message of every error of every attempt."""
        return [text for error in self.errors for text in (error.message, *error.also) if text]


class Report(Struct, frozen=True):
    name: str
    tests: list[TestResult]  # in the order in which they ran, as far as the report shows it
    unrun: int = 0  # tests that the runner found, and stopped before
    prefix: str = ""  # as a launch has it
    digest: bytes = b""  # of its file, if it was read from one


class Totals(Struct, frozen=True, omit_defaults=True):
    tests: int
    passed: int
    failed: int
    flaky: int
    skipped: int
    findings: int = 0  # of checks, which are no tests


class TestRun(Struct, frozen=True):
    reports: tuple[Report, ...] = ()
    missing: tuple[str, ...] = ()  # "name: cause" of each argument that led to no report
    malformed: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()  # likewise, of files found that are no reports
    digest: str = ""
    versions: dict[str, str] = {}  # of the installed packages, where they could be read
    url: str = ""  # of its page at the forge
    time: datetime | None = None  # when whyred read it, unless it is an earlier run

    @property
    def of_tests(self) -> "TestRun":
        """Returns the run without the findings of checks, which have a report of their own."""
        reports = (each for each in self.reports if not (each.tests and each.tests[0].check))
        return replace(self, reports=tuple(reports))


class Failure(Struct, frozen=True):
    """A failure is a failed or flaky test or a check's finding, with all its text sanitised."""

    id: str  # the test's, unless that failed in several reports
    test: TestResult
    earlier: tuple[TestResult, ...] = ()  # what ran before it in its worker, nearest first
    reruns: tuple[TestResult, ...] = ()  # its results in later attempts at this commit
    was_rerun_alone: bool = False  # none of those attempts ran the tests before it
