"""unittest and Django's runner, through whyred's hook or unittest-xml-reporting."""

import posixpath
import re

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.disturbance import Kind
from ...schemas.run import Launch, TestResult
from ..reading.xml_cases import Case
from ..runner import Identity, Runner, Target
from . import django
from .modules import project_folder, split, top_folder
from .pytest import Pytest

FAILED_IMPORT = "unittest.loader._FailedTest"
# What a test's id has of its label: in a class's or module's setup, an import, or a method.
_LABEL = re.compile(
    r"unittest\.suite\._ErrorHolder::\w+ \(([\w.]+)\)$"
    r"|(?:unittest\.loader\._FailedTest(?:::|\.)?)+([\w.]*?)(?:::)?(\w+)$"
    r"|(?!doctest\.)([\w.]+)::(\w+)(?: \W|$)"
)


class Unittest(Runner):
    name = "unittest"
    steered_as = "unittest, Django"
    seed_variable = "PYTHONHASHSEED"
    disturbances = frozenset(Kind) - {Kind.OVERLAP}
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
        commands = (*earlier, words)
        if list(launch.whole) in commands or any(each[:-1] != words[:-1] for each in earlier):
            return list(launch.whole)
        return [*words[:-1], *dict.fromkeys(each[-1] for each in commands)]

    def command(self, target: Target) -> list[str]:
        """Without a launch, only the test's source tells whose runner it needs."""
        test, checkout, label = target.test, target.checkout, _label(target.test.id)
        top = top_folder(target.file, label)
        if target.launch.whole:
            return _as_launched(target, label, top)
        if top is None or test.file not in checkout.files:
            return []
        on_path = ["env", f"PYTHONPATH={top}"] * bool(top)
        if django.project_of(test.file, checkout) is not None:
            return [*on_path, *django.COMMAND, label]
        if django.is_used_in(test.file, checkout):  # A script of the project's own sets it up.
            return []
        return [*on_path, "python", "-m", "unittest", label]


def _as_launched(target: Target, label: str, top: str | None) -> list[str]:
    """Where no label is sure to select the test, the command runs all that the launch did."""
    launch, test = target.launch, target.test
    if not test.names and (name := _module_of(target)):
        label, top = name, top_folder(target.file, name)
    if launch.words[-1:] == (target.file,):  # The test's own file is the script.
        label, top = label.removeprefix("__main__").lstrip("."), ""
    if not (launch.words and label) or top is None:
        return list(launch.whole)
    path = ":".join(filter(None, (top, launch.environment.get("PYTHONPATH"))))
    return [*["env", f"PYTHONPATH={path}"] * bool(top), *launch.words, label]


def _module_of(target: Target) -> str:
    """The module that failed to load. Its id has only its last part, unless discovery found it."""
    label, path = _label(target.test.id), re.sub(r"(?:/__init__)?\.py$", "", target.file)
    is_in_package = f"{posixpath.dirname(target.test.file)}/__init__.py" in target.checkout.files
    return path.replace("/", ".") if "." not in label and is_in_package else ""


def _label(test_id: str) -> str:
    """The dotted name by which unittest loads a test, or its class or module if that broke."""
    found = _LABEL.match(test_id)
    return ".".join(filter(None, found.groups())) if found else ""
