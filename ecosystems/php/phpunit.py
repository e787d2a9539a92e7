"""PHPUnit."""

import posixpath
import re

from ...checkout.files import Checkout
from ...checkout.folders import relative
from ...schemas.run import Error, TestResult
from .. import stacks
from ..homes import home_of, nearest_with
from ..reading.xml_cases import Case
from ..rewording import RewordingRunner
from ..runner import Target, literal

_CONFIGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")
_TEST = re.compile(r"\w+(?: with data set (?:#\d+|\".*\"))?")
# A data set's values follow its name, in parentheses and perhaps on several lines.
_HEADING = re.compile(r"[\w\\]+::\w+(?: with data set (?:(?:#\d+|\".*\") \((?s:.*?)\)|.*))?\n")
_BIN_DIR = re.compile(r'"(bin|vendor)-dir"\s*:\s*"([^"]+)"')


class Phpunit(RewordingRunner):
    name = "phpunit"
    config_files = "|".join(map(re.escape, _CONFIGS))

    def signs(self, case: Case) -> bool:
        return "assertions" in case.element.attrib and case.file.endswith(".php")

    def message(self, error: Error) -> str:
        """What stands between the test's name and its frames."""
        heading = _HEADING.match(error.stack)
        said = error.stack[heading.end() :] if heading else ""
        before, _, last = said.rpartition("\n\n")
        return before if stacks.parse(last) else said

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        configured = nearest_with(checkout, test.file, *_CONFIGS)
        return home_of(checkout, test.file, "composer.json") if configured is None else configured

    def command(self, target: Target) -> list[str]:
        owner = target.test.scope.replace(".", "\\")
        if not owner or not _TEST.fullmatch(target.name):
            return []
        only = literal(f"{owner}::{target.name}").replace("/", r"\/")
        words = [_program(target), "--filter", f"/^{only}$/"]
        if posixpath.basename(target.file) == owner.rpartition("\\")[2] + ".php":
            return [*words, target.file]
        # The file is that of a parent class or a trait. The configured suites have the test's.
        configs = (posixpath.join(target.launch.folder, name) for name in _CONFIGS)
        return [] if target.checkout.files.isdisjoint(configs) else words


def _program(target: Target) -> str:
    """Composer's copy, where the project has Composer."""
    checkout, folder = target.checkout, target.launch.folder
    project = nearest_with(checkout, posixpath.join(folder, "composer.json"), "composer.json")
    if project is None:
        return "phpunit"
    moved = dict(_BIN_DIR.findall(checkout.read(posixpath.join(project, "composer.json")) or ""))
    if posixpath.join(project, "bin/phpunit") in checkout.files:  # Symfony's
        moved["bin"] = "bin"
    program = posixpath.join(moved.get("bin", f"{moved.get('vendor', 'vendor')}/bin"), "phpunit")
    return relative(posixpath.join(project, program), folder)
