"""unittest, through unittest-xml-reporting."""

import re

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import Launch, TestResult
from ..reading.xml_cases import Case
from ..runner import Identity, Runner, Target
from . import django
from .modules import project_folder, split, top_folder
from .pytest import Pytest

# What a test's id has of its label: in a class's or module's setup, an import, or a method.
_LABEL = re.compile(
    r"unittest\.suite\._ErrorHolder::\w+ \(([\w.]+)\)$"
    r"|(?:unittest\.loader\._FailedTest(?:::|\.)?)+([\w.]*?)(?:::)?(\w+)$"
    r"|(?!doctest\.)([\w.]+)::(\w+)(?: |$)"
)


class Unittest(Runner):
    name = "unittest"
    suite_output = False

    def signs(self, case: Case) -> bool:
        return "timestamp" in case.element.attrib and case.file.endswith(".py")

    def identify(self, case: Case, paths: PathMap) -> Identity:
        """A class in a test module has the id that pytest gives it."""
        if Pytest().resembles(case):
            found = Pytest().identify(case, paths)
        else:
            found = super().identify(case, paths)
        file = split(_label(found.id), paths)[0]
        return replace(found, file=file) if file in paths.files else found

    def group(self, owner: str) -> str:
        return "" if owner.startswith("unittest.") else owner.rpartition(".")[2]

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        project = django.project_of(test.file, checkout)
        top = top_folder(test.file, _label(test.id)) or checkout.subfolder
        return project_folder(top) if project is None else project

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        if any(each[:-1] != words[:-1] for each in earlier):
            return []
        return [*words[:-1], *(each[-1] for each in (*earlier, words))]

    def command(self, target: Target) -> list[str]:
        """None without the test's source, which alone tells whose runner it needs."""
        test, checkout, label = target.test, target.checkout, _label(target.test.id)
        top = top_folder(target.file, label)
        if top is None or test.file not in checkout.files:
            return []
        on_path = ["env", f"PYTHONPATH={top}"] * bool(top)
        if django.project_of(test.file, checkout) is not None:
            return [*on_path, *django.COMMAND, label]
        if django.is_used_in(test.file, checkout):  # A script of the project's own sets it up.
            return []
        return [*on_path, "python", "-m", "unittest", label]


def _label(test_id: str) -> str:
    """The dotted name by which unittest loads a test, or its class or module if that broke."""
    found = _LABEL.match(test_id)
    return ".".join(filter(None, found.groups())) if found else ""
