"""A Go package in the JUnit of gotestsum and of go-junit-report."""

from xml.etree.ElementTree import Element

from ...checkout.paths import PathMap
from ...schemas.run import Status, TestResult
from .errors import CRASH
from .packages import Package
from .results import Attempt, PackageRun

OF_THE_PACKAGE = ("TestMain", "Failure", "[build failed]", "[setup failed]", "")
_NO_RESULT = "No test result found"


def results(tests: list[TestResult], suite: Element, paths: PathMap) -> list[TestResult]:
    """From a suite's testcases as they stand, each error with the whole text as its stack."""
    package = Package(tests[0].scope, paths)
    run = PackageRun(package.name, package, text=suite.findtext("system-out") or "")
    for test in tests:
        name, text = "".join(test.names), test.error.stack
        if name in OF_THE_PACKAGE and test.errors:
            is_unsaid = test.error.message == "Build error" and "failed]" not in text
            text += f"\nFAIL\t{package.name} [build failed]" * is_unsaid
            run.id, run.text, run.has_failed = test.id, text, True
            continue
        if name.startswith("Example") and test.errors and not text:
            text = CRASH.split(run.text)[0]
        has_not_ended = test.error.message == _NO_RESULT or (
            text.startswith("=== RUN") and f"--- FAIL: {name} " not in text
        )
        status = None if test.status is Status.FAILED and has_not_ended else test.status
        run.attempts.append(Attempt(test.id, name, status, test.seconds, text))
    return run.results()
