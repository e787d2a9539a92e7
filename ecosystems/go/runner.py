"""`go test`: by itself, through gotestsum, or through go-junit-report."""

import posixpath
import re
from collections.abc import Callable
from itertools import groupby
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import Error, Launch, Report, TestResult
from ..reading.junit_errors import body_of
from ..reading.results import as_attempts
from ..reading.xml_cases import Case
from ..runner import Hooking, Identity, Runner, Target
from . import command, junit, steering
from .language import Go as GoLanguage
from .modules import modules_of
from .packages import Package
from .results import RUNNER

_TEST_NAME = re.compile(r"(?:Test|Example|Fuzz|Benchmark)(?![a-z])")
_STARTS_PROGRAMS = re.compile(r'"os/exec"')
_CONNECTS = re.compile(r'"(?:net(?:/http|/rpc)?|database/sql|google\.golang\.org/grpc)"')


class Go(Runner):
    name = RUNNER
    steered_as = "go test"
    config_files = r"go\.work(?:\.sum)?"
    builds = r"\.go$"
    suite_output = False
    goes_on = True
    can_repeat = True
    no_race_detector = (
        "Go's race detector could not run here. It needs cgo, and so `CGO_ENABLED=1` and a C"
        " compiler"
    )

    def reports_a_race(self, error: Error) -> bool:
        return bool(GoLanguage().races(error.stack))

    def may_hide_a_race(self, error: Error) -> bool:
        """A race that is reported needs no search, and none explains a host that is down."""
        from_outside = f"{GoLanguage.network}|{GoLanguage.not_installed}"
        return not self.reports_a_race(error) and not re.search(from_outside, error.message)

    def signs(self, case: Case) -> bool:
        return case.suites[-1].find("properties/property[@name='go.version']") is not None

    def resembles(self, case: Case) -> bool:
        suite, owner = case.suites[-1], case.owner
        is_package = owner == suite.get("name") and ("/" in owner or owner.islower())
        is_test = _TEST_NAME.match(case.name) or case.name in junit.OF_THE_PACKAGE
        return bool(is_package and is_test and "id" in suite.attrib)

    def identify(self, case: Case, paths: PathMap) -> Identity:
        """Either name of the package may be shortened."""
        package = max(case.owner, case.suites[-1].get("name", ""), key=len)
        return replace(super().identify(case, paths), scope=package)

    def errors(self, failures: list[Element]) -> tuple[Error, ...]:
        return tuple(Error(each.get("message", ""), body_of(each)) for each in failures[:1])

    def explain(
        self, found: list[tuple[TestResult, Element]], paths: PathMap
    ) -> list[tuple[TestResult, Element]]:
        results = [
            (test, suite)
            for suite, pairs in groupby(found, lambda pair: pair[1])
            for test in junit.results([each for each, _ in pairs], suite, paths)
        ]
        # go-junit-report repeats a build's error, without a name, if another package imports it.
        named = {t.scope for t, _ in results if t.is_unbuilt and not t.id.endswith("::")}
        return [
            (t, suite) for t, suite in results if not (t.id.endswith("::") and t.scope in named)
        ]

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        """No two tests of a package share a name, so a pass beside a failure is a rerun."""
        return as_attempts(tests, ordered=False)

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        modules = modules_of(checkout.paths)
        folder = modules.folder_of(test.scope)
        return checkout.subfolder if folder is None else modules.around(f"{folder}/")

    def command(self, target: Target) -> list[str]:
        return command.words_for(target)

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        return command.with_earlier(words, earlier)

    def packaging(self, test: TestResult, paths: PathMap) -> Callable[[str], str]:
        """A module is built from source as one, unless the test may reach an earlier build."""
        modules = modules_of(paths)
        beside = Package(test.scope, paths).files
        everywhere = (file for files in modules.sources.values() for file in files)
        may_reach_a_build = any(_CONNECTS.search(paths.read(each) or "") for each in beside) or any(
            _STARTS_PROGRAMS.search(paths.read(each) or "") for each in everywhere
        )
        return posixpath.dirname if may_reach_a_build else modules.around

    def hook(self, hooking: Hooking) -> dict[str, str]:
        return steering.install(hooking)

    def reports(self, hooking: Hooking, paths: PathMap) -> list[Report]:
        return steering.reports(hooking, paths)
