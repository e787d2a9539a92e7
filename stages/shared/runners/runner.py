"""What whyred can know about a test runner. These defaults are for one that it doesn't know."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ....schemas.run import Error, Launch, TestResult
from ..checkout.paths import PathMap
from ..formats.junit_errors import FINAL, by_attempt
from ..formats.results import as_retries
from ..formats.xml_cases import Case

SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_TIMESTAMP_SUFFIX = re.compile(r"-\d{14}$")  # unittest-xml-reporting's suite names


class Identity(NamedTuple):
    id: str
    file: str
    names: tuple[str, ...]
    scope: str = ""
    worker: str = ""


class Runner:
    name = "unknown"
    config_files = ""  # a pattern, as is the next
    timed_out = ""  # its own words for a timeout
    differences: tuple[str, ...] = ()  # in a failed comparison, as `actual` and `expected`
    drives_a_server = False  # so that the product's code runs in another process
    has_hash_seed = False
    suite_output = True  # whether what a JUnit suite printed may explain a failure in it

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
            owner, name = "", suites[-1] if suites else "test run"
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

    def fold(self, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
        """Decide what a repeated JUnit testcase is. Each comes with its suite."""
        return by_suite(found, self.repeats)

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        """Decide what results with one id are, in any format."""
        return as_retries(tests, lambda test: test.id.endswith("()"))

    def own_name(self, name: str, groups: list[str]) -> str:
        """A test's name without the groups that a reporter put before it."""
        return name

    def sought(self, error: str) -> str:
        """What an error of this runner says that a test looked for on a page."""
        return ""

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        """A test's command, with those of the tests that must run before it. Empty if it can't."""
        return [] if earlier else words

    def command(self, test: TestResult, file: str, name: str, paths: PathMap) -> list[str]:
        """The words that run a test again. `file` and `name` are empty where unknown."""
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


def option(flag: str, name: str) -> list[str]:
    """A flag that selects tests by a pattern, for one name."""
    return [flag, literal(name)] if name else []


def with_earlier_titles(words: list[str], earlier: list[list[str]]) -> list[str]:
    """Widen a command that ends in a pattern to the tests before it in the same file."""
    if any(each[:-1] != words[:-1] for each in earlier):
        return []
    return [*words[:-1], "|".join(each[-1] for each in (*earlier, words))]


def _suite_name(suite: Element, paths: PathMap) -> str:
    name = _TIMESTAMP_SUFFIX.sub("", suite.get("name", ""))
    return paths.place(name) if re.match(r"/|[A-Za-z]:[\\/]", name) else name
