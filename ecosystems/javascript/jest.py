"""Jest."""

import posixpath
from xml.etree.ElementTree import Element

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import TITLE_SEPARATOR, TestResult
from ..reading.results import as_namesakes
from ..reading.xml_cases import Case
from ..runner import Identity, Target
from .npm import CONFIG_SUFFIXES, NpmRunner, file_argument, titles_pattern

SUITE_ERROR = "Test suite failed to run"


class Jest(NpmRunner):
    name = "jest"
    steered_as = "Jest"
    config_files = r"jest\.config\.\w+"
    stale_snapshot = r"Snapshot name: `|New snapshot was not written"
    updates_snapshots = "-u"
    program = ("jest",)
    in_script = r"(?:.*/)?jest(?:\.js)?|react-scripts"
    settings = r"-c|--(?:config|rootDir|env|testEnvironment|testTimeout|preset)"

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

    def started_by(self, word: str, checkout: Checkout) -> list[str]:
        if word == "react-scripts":
            return ["npx", word, "test", "--watchAll=false"]
        return super().started_by(word, checkout)

    def is_started_by(self, words: list[str]) -> bool:
        return super().is_started_by(words) and ("react-scripts" not in words or "test" in words)

    def command(self, target: Target) -> list[str]:
        file, name = file_argument(target), target.name
        by_path = ["--runTestsByPath", file] if file else []
        by_title = ["-t", _pattern(target.test)] if name else []
        unmeasured = ["--coverage=false"] if _has_a_floor(target) else []
        return [*self.start(target), *unmeasured, *by_path, *by_title] if file or name else []


def _has_a_floor(target: Target) -> bool:
    """Says whether its settings demand a coverage that one test alone would miss."""
    names = ("package.json", *(f"jest.config.{each}" for each in CONFIG_SUFFIXES))
    texts = (target.checkout.read(posixpath.join(target.launch.folder, each)) for each in names)
    return any("coverageThreshold" in text for text in texts if text)


def _pattern(test: TestResult) -> str:
    """jest-junit's templates may put a mark between the titles, or leave the groups out."""
    whole = titles_pattern(test.names).replace(TITLE_SEPARATOR, "( ›)? ")
    if len(test.names) > 1 or test.scope.strip() in ("", *test.names):
        return f"^{whole}$"
    return f"(^| ){whole}$"
