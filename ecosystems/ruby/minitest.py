"""Minitest, by itself or under Rails."""

import posixpath
import re
from textwrap import dedent

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import Error, TestResult
from ..homes import file_on_stack, home_of
from ..reading.xml_cases import Case
from ..rewording import RewordingRunner
from ..runner import Identity, Target, literal
from .bundler import GEMFILES, bundled

_NO_CLASS = "Minitest::Result"  # which older reporters write for every class
_TEST_FILE = re.compile(r"(?:^|/)test_(?!helper)[^/]*\.rb$|_(?:test|spec)\.rb$")
_MESSAGE = re.compile(
    r"(?m:^)(?:Failure|Error):\n.*:\n(?P<said>(?:(?! +\S.*:\d+:in [`']).*(?:\n|\Z))*+)"
)


class Minitest(RewordingRunner):
    name = "minitest"

    def signs(self, case: Case) -> bool:
        file = _file_named(case)
        is_ruby = file.endswith(".rb") if file else "class" not in case.element.attrib
        return is_ruby and "assertions" in case.element.attrib and case.name.startswith("test_")

    def identify(self, case: Case, paths: PathMap) -> Identity:
        file = _file_named(case)
        is_own = _TEST_FILE.search(file)  # It may be a module's, or that of Rails' `test` macro.
        file = paths.place(file) if is_own else file_on_stack(case, paths, _TEST_FILE)
        return replace(super().identify(case, paths), file=file)

    def message(self, error: Error) -> str:
        """The whole message, of which the report's attribute has only the first line."""
        found = _MESSAGE.search(error.stack)
        return dedent(found["said"]) if found else ""

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        return home_of(checkout, test.file, "Rakefile", *GEMFILES)

    def command(self, target: Target) -> list[str]:
        test, file, name = target.test, target.file, target.name
        if not file or not name:
            return []
        if test.scope not in ("", _NO_CLASS):
            only = ["-n", rf"/\A{literal(f'{test.scope}#{name}')}\z/"]
        elif _is_unique(name, target.checkout.read(test.file) or ""):
            only = ["-n", rf"/\A{literal(name)}\z/"]
        else:
            return []
        if posixpath.join(target.launch.folder, "bin/rails") in target.checkout.files:
            return ["bin/rails", "test", file, *only]
        helpers = "-Ispec" if file.startswith("spec/") else "-Itest"
        return bundled(target, "ruby", "-Ilib", helpers, file, *only)


def _file_named(case: Case) -> str:
    return case.suites[-1].get("filepath") or case.file


def _is_unique(name: str, source: str) -> bool:
    """Whether one test of a file has this name. Rails makes it from words, a spec numbers it."""
    words = re.split(r"[_\s]+", re.sub(r"^test_(?:\d{4}_)?", "", name))
    declared = r"(?:def test_|\b(?:test|it)\W{1,5}q?\W?)" + r"[_\s]+".join(map(re.escape, words))
    return len(re.findall(rf"{declared}(?![\w ]*\w)", source)) == 1
