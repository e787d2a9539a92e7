"""What whyred can know about a test runner. These defaults are for one that it doesn't know."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from msgspec import Struct

from ..checkout.files import Checkout
from ..checkout.paths import PathMap
from ..schemas.disturbance import Disturbance, Kind
from ..schemas.run import RUN_ID, Error, Launch, Report, TestResult
from .languages import language_of
from .reading.junit_errors import FINAL, by_attempt
from .reading.results import as_retries
from .reading.xml_cases import Case

SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
SCRIPTS = tuple(f".{m}{kind}s{x}" for m in ("", "c", "m") for kind in "jt" for x in ("", "x"))
_TIMESTAMP_SUFFIX = re.compile(r"-\d{14}$")  # unittest-xml-reporting's suite names


class Identity(Struct, gc=False):
    id: str
    file: str
    names: tuple[str, ...]
    scope: str = ""
    worker: str = ""


class Target(NamedTuple):
    """A test that a command is to run again."""

    test: TestResult
    file: str  # from the launch's folder; empty where unknown, as is the next
    name: str  # its own, without its groups
    launch: Launch
    checkout: Checkout
    disturbance: Disturbance = Disturbance()  # of the trigger that makes it fail


class Hooking(NamedTuple):
    """What a runner's hook works with, for one run of the user's command."""

    home: Path  # of the copied hooks; its `bin` leads the PATH
    reports: Path  # empty before the run
    outer: Mapping[str, str]  # the user's environment
    original: Checkout
    root: Path  # of the checkout, or of its copy in an experiment
    read_junit: Callable[[str, PathMap], list[TestResult]]
    tests: Sequence[TestResult] = ()  # to run, in this order; none means all
    is_experiment: bool = False
    disturbance: Disturbance = Disturbance()


class Runner:
    name = "unknown"
    steered_as = ""  # its name for users, if `whyred test` can get a report from it and probe it
    config_files = ""  # a pattern, as are the next two
    builds = ""  # the sources that it compiles anew in each run
    timed_out = ""  # its own words for a timeout
    retrying_comparison = ""  # its words for a failed comparison that it tried again and again
    differences: tuple[str, ...] = ()  # in a failed comparison, as `actual` and `expected`
    drives_a_server = False  # so that the product's code runs in another process
    stale_snapshot = ""  # a pattern for the error of a snapshot that no longer fits
    updates_snapshots = ""  # the flag that, at the end of a test's command, rewrites its snapshots
    seed_variable = ""  # that fixes the order of sets, which otherwise differs in each process
    disturbances: frozenset[Kind] = frozenset()  # that its hook can apply, to provoke a flake
    pauses_block = True  # whether a pause holds its line's thread, or only the work that it starts
    can_repeat = False  # whether its hook can run a test many times in one process
    no_race_detector = ""  # what to tell the user if its race detector can't run
    goes_on = False  # after a failed assertion, so that a failure is all of a test's messages
    suite_output = True  # whether what a JUnit suite printed may explain a failure in it

    def reports_a_race(self, error: Error) -> bool:
        """Says whether this error is its race detector's."""
        return False

    def may_hide_a_race(self, error: Error) -> bool:
        """Says whether its race detector is worth a run for a flaky test with this error."""
        return False

    def signs(self, case: Case) -> bool:
        """Whether a JUnit suite says that this runner wrote it."""
        return False

    def ended_early(self, exit_code: int) -> bool:
        """Whether its exit status says that the failures in its report are not the whole story."""
        return False

    def resembles(self, case: Case) -> bool:
        """Whether a JUnit suite that no runner signs is shaped like this one's."""
        return False

    def identify(self, case: Case, paths: PathMap) -> Identity:
        owner, name = case.owner, case.name
        suites = [_suite_name(each, paths) for each in case.suites if each.tag == "testsuite"]
        if case.element.tag in FINAL:
            owner, name = "", suites[-1] if suites else RUN_ID
        owners = dict.fromkeys(part for part in (*suites, owner.strip()) if part and part != name)
        group = self.group(owner) if owner not in name else ""
        names = (group, name) if group else (name,) if name else ()
        file = paths.place(case.file) or self.file_of(owner or name, paths)
        return Identity("::".join([*owners, name]), file, names, owner)

    def group(self, owner: str) -> str:
        """The part of a JUnit `classname` that belongs in a test's title."""
        return ""

    def file_of(self, owner: str, paths: PathMap) -> str:
        """The file that a JUnit `classname` stands for, if the checkout has it."""
        return ""

    def errors(self, failures: list[Element]) -> tuple[Error, ...]:
        """One error for each failed attempt of a JUnit testcase."""
        return by_attempt(failures)

    def explain(
        self, found: list[tuple[TestResult, Element]], paths: PathMap
    ) -> list[tuple[TestResult, Element]]:
        """Its JUnit testcases, with what only their whole suite and the checkout can tell."""
        return found

    def fold(self, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
        """Decide what a repeated JUnit testcase is. Each comes with its suite."""
        return by_suite(found, self.repeats)

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        """Decide what results with one id are, in any format."""
        return as_retries(tests, lambda test: test.id.endswith("()"))

    def final_report(self, report: Path) -> Path | None:
        """Where the report of the last attempt lies, if this file is that of an earlier one."""
        return None

    def own_name(self, name: str, groups: list[str]) -> str:
        """A test's name without the groups that a reporter put before it."""
        return name

    def sought(self, error: str) -> str:
        """What an error of this runner says that a test looked for on a page."""
        return ""

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        """A test's command, with those of the tests that must run before it. Empty if it can't."""
        return [] if earlier else words

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        """The folder from which it runs a test, where whyred did not see it start."""
        return checkout.subfolder

    def command(self, target: Target) -> list[str]:
        """The words that run just this test again. Empty where they are not certain."""
        return []

    def packaging(self, test: TestResult, paths: PathMap) -> Callable[[str], str]:
        """Gives a file's package: a test runs either the copy's version of all of it, or none."""
        return lambda path: language_of(test.file).package_of(path, paths)

    def build_failures(self, log: str, paths: PathMap) -> list[TestResult]:
        """The files that did not compile, where only its output tells."""
        return []

    def hook(self, hooking: Hooking) -> dict[str, str]:
        """The variables under which it reports to whyred, and runs only the chosen tests."""
        return {}

    def confine(
        self, folder: Path, outer: Mapping[str, str], confined: Mapping[str, str]
    ) -> dict[str, str]:
        """Returns the further variables that it needs where it may write only within `folder`.

        `outer` is the user's environment, and `confined` is the experiment's.
        """
        return {}

    def reports(self, hooking: Hooking, paths: PathMap) -> list[Report]:
        """What it wrote under its hook, with the paths of the run that wrote it.

        A launch with an absolute folder is taken as raw: its variables are all that the runner had.
        """
        return []


def by_suite(
    found: list[tuple[TestResult, Element]], fold: Callable[[list[TestResult]], list[TestResult]]
) -> list[TestResult]:
    """Fold each JUnit suite apart: two with one test are two runs that someone merged."""
    suites = groupby(found, lambda pair: pair[1])
    return [test for _, pairs in suites for test in fold([test for test, _ in pairs])]


def literal(text: str) -> str:
    """A regular expression for the text, on one line, that can't be taken for an option."""
    escaped = re.sub(r"[\\^$.*+?()\[\]{}|]|^-|^/", r"\\\g<0>", text)
    return escaped.replace("\n", r"\n").replace("\t", r"\t")


def with_earlier_titles(words: list[str], earlier: list[list[str]]) -> list[str]:
    """Widen a command that ends in a pattern to the tests before it in the same file."""
    if any(each[:-1] != words[:-1] for each in earlier):
        return []
    return [*words[:-1], "|".join(each[-1] for each in (*earlier, words))]


def _suite_name(suite: Element, paths: PathMap) -> str:
    name = _TIMESTAMP_SUFFIX.sub("", suite.get("name", ""))
    return paths.place(name) if re.match(r"/|[A-Za-z]:[\\/]", name) else name
