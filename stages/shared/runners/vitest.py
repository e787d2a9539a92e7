"""Vitest."""

from xml.etree.ElementTree import Element

from ....schemas.run import Error, Launch, TestResult
from ..checkout.paths import PathMap
from ..formats.junit_errors import error_of
from ..formats.results import as_namesakes, attempts_among, identify
from ..formats.xml_cases import Case
from .runner import SCRIPT, SCRIPTS, Identity, Runner, Target, option, with_earlier_titles


class Vitest(Runner):
    name = "vitest"
    steered_as = "Vitest"
    config_files = r"vitest\.config\.\w+"
    timed_out = "STACK_TRACE_ERROR"

    def signs(self, case: Case) -> bool:
        has_host = "hostname" in case.suites[-1].attrib
        return case.is_named("vitest tests") or (has_host and bool(SCRIPT.search(case.owner)))

    def identify(self, case: Case, paths: PathMap) -> Identity:
        owner, name = case.owner, case.name
        if not owner.endswith(SCRIPTS):
            return super().identify(case, paths)
        file = paths.place(owner)
        names = () if name == owner else tuple(name.split(" > "))
        return Identity(identify(owner.replace("\\", "/"), names), file, names, worker=file)

    def errors(self, failures: list[Element]) -> tuple[Error, ...]:
        return attempts_among([*map(error_of, failures)], has_retries=False)

    def fold(self, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
        return self.repeats([test for test, _ in found])

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        return as_namesakes(tests)

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        return with_earlier_titles(words, earlier)

    def command(self, target: Target) -> list[str]:
        file, name = target.file, target.name
        return ["npx", "vitest", "run", file, *option("-t", name)] if file else []
