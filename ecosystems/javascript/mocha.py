"""Mocha."""

import posixpath
import re
from itertools import pairwise
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import TestResult
from ..reading.results import as_namesakes
from ..reading.xml_cases import Case
from ..runner import Identity, Target
from .npm import NpmRunner, file_argument, titles_pattern

_HOOK = re.compile(r'(.*?)"(?:before|after) (?:all|each)" hook.*?(?: for "(.*)")?', re.DOTALL)
_DECLARES_TESTS = re.compile(r"^\s*(?:describe|it|suite|test)\(", re.MULTILINE)
_OUTSIDE_ANY_TEST = "Uncaught error outside test suite"


class Mocha(NpmRunner):
    name = "mocha"
    steered_as = "Mocha"
    program = ("mocha",)
    in_script = r"(?:.*/)?_?mocha(?:\.js)?"
    settings = r"-[rtun]|--(?:config|require|import|loader|file|ui|timeout|node-option)"
    switches = r"--(?:exit|check-leaks|delay|experimental-[\w-]+)"

    def signs(self, case: Case) -> bool:
        return case.is_named("mocha tests")

    def identify(self, case: Case, paths: PathMap) -> Identity:
        """Only the root suite of a file names it, and the file's other suites follow that one."""
        found = super().identify(case, paths)
        return replace(found, file=found.file or paths.place(case.latest_file))

    def group(self, owner: str) -> str:
        return owner

    def fold(self, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
        return as_namesakes([test for test, _ in found])

    def is_configured_in(self, folder: str, checkout: Checkout) -> bool:
        suffixes = ("js", "cjs", "mjs", "json", "jsonc", "yml", "yaml")
        has_file = any(f"{folder}/.mocharc.{suffix}" in checkout.files for suffix in suffixes)
        return has_file or super().is_configured_in(folder, checkout)

    def command(self, target: Target) -> list[str]:
        file, pattern = file_argument(target), target.name and _pattern(target.test)
        if target.launch.words:
            return [*_without_other_tests(target), *["-g", pattern] * bool(pattern)]
        words = [*filter(None, [file]), *["-g", pattern] * bool(pattern)]
        return [*self.start(target), *words] if words else []


def _without_other_tests(target: Target) -> list[str]:
    """The words of its launch. Of the files that they list, those without tests may set it up."""

    def holds_other_tests(word: str) -> bool:
        path = posixpath.normpath(posixpath.join(target.launch.folder, word))
        is_other = target.test.file and path != target.test.file and path in target.checkout.files
        return bool(is_other and _DECLARES_TESTS.search(target.checkout.read(path) or ""))

    words = target.launch.words
    return [
        word
        for before, word in pairwise(["", *words])
        if before in ("--file", "--ignore", "--exclude", "--spec") or not holds_other_tests(word)
    ]


def _pattern(test: TestResult) -> str:
    """The pattern for a test, or for the test that a failed hook ran for. Empty without one."""
    *groups, name = test.names
    if hook := _HOOK.fullmatch(" ".join(test.names)):
        return f"^{titles_pattern([hook[1]])}(.* )?{titles_pattern([hook[2]])}$" if hook[2] else ""
    if name == _OUTSIDE_ANY_TEST:
        return ""
    # A JUnit `classname` holds the groups, the test's own title or both, as its reporter likes.
    if test.scope and not groups:
        return f"^({titles_pattern([test.scope])} )?{titles_pattern([name])}$"
    if test.scope.endswith(f" {name}"):
        return f"^{titles_pattern(groups)}( {titles_pattern([name])})?$"
    return f"^{titles_pattern(test.names)}$"
