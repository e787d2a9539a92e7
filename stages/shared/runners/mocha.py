"""Mocha."""

from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ....schemas.run import TestResult
from ..checkout.paths import PathMap
from ..formats.results import as_namesakes
from ..formats.xml_cases import Case
from .runner import Identity, Runner, Target, option


class Mocha(Runner):
    name = "mocha"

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

    def command(self, target: Target) -> list[str]:
        file, name = target.file, target.name
        return ["npx", "mocha", *filter(None, [file]), *option("-g", name)] if name else []
