"""`go test`, through gotestsum or go-junit-report."""

from ....schemas.run import TestResult
from ..formats.results import as_attempts
from ..formats.xml_cases import Case
from .runner import Runner, Target, literal


class Go(Runner):
    name = "go"

    def signs(self, case: Case) -> bool:
        return case.suites[-1].find("properties/property[@name='go.version']") is not None

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        """No two tests of a package share a name, so a pass beside a failure is a rerun."""
        return as_attempts(tests)

    def command(self, target: Target) -> list[str]:
        test, name = target.test, target.name
        levels = "/".join(f"^{literal(level)}$" for level in name.split("/"))
        is_safe = name and not test.scope.startswith("-")
        return ["go", "test", test.scope or "./...", "-run", levels] if is_safe else []
