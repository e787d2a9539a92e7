"""Jest."""

from xml.etree.ElementTree import Element

from ....schemas.run import Launch, TestResult
from ..checkout.paths import PathMap
from ..formats.results import as_namesakes
from ..formats.xml_cases import Case
from .runner import Identity, Runner, Target, option, with_earlier_titles

SUITE_ERROR = "Test suite failed to run"


class Jest(Runner):
    name = "jest"
    steered_as = "Jest"
    config_files = r"jest\.config\.\w+"

    def signs(self, case: Case) -> bool:
        return case.is_named("jest tests")

    def resembles(self, case: Case) -> bool:
        return case.owner.strip() == case.name and " " in case.owner

    def identify(self, case: Case, paths: PathMap) -> Identity:
        if case.owner == SUITE_ERROR:
            return Identity(paths.place(case.name), paths.place(case.name), ())
        return super().identify(case, paths)

    def fold(self, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
        """A file that failed to run is written twice."""
        files = {test.id: test for test, _ in reversed(found) if not test.names}
        return self.repeats([test for test, _ in found if test.names or files[test.id] is test])

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        return as_namesakes(tests)

    def own_name(self, name: str, groups: list[str]) -> str:
        return name.removeprefix(" ".join(groups) + " ")

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        return with_earlier_titles(words, earlier)

    def command(self, target: Target) -> list[str]:
        file, name = target.file, target.name
        by_path = ["--runTestsByPath", file] if file else []
        return ["npx", "jest", *by_path, *option("-t", name)] if file or name else []
