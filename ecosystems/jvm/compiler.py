"""Reads the errors of javac and kotlinc, as Maven and Gradle print them."""

import re

from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import Error, TestResult
from ..reading.results import broken

_ERROR = re.compile(
    r"^(?:\[ERROR\] (?:file://)?(?P<a>\S.{0,500}?\.(?:java|kt)): ?[\[(](?P<m>\d{1,9})[, \d]*[\])] "
    r"|(?P<b>\S.{0,500}?\.java):(?P<n>\d{1,9}): (?=error: )"
    r"|e: file://(?P<c>.{1,500}?\.kt):(?P<o>\d{1,9}):\d+ )"
    r"(?:error: )?(?P<message>.+)(?P<details>(?:\n[ \t].*){0,6})",
    re.MULTILINE,
)
_NAMED = re.compile(r"^\s*symbol:\s+(.+)", re.MULTILINE)
_MOST_FILES = 20


def compile_errors(log: str, runner: str, paths: PathMap) -> list[TestResult]:
    """A failure for each file that does not compile, with its first error."""
    found: dict[str, TestResult] = {}
    for error in _ERROR.finditer(log):
        file = paths.place(error["a"] or error["b"] or error["c"])
        line = int(error["m"] or error["n"] or error["o"])
        message = ": ".join([error["message"], *_NAMED.findall(error["details"])[:1]])
        stack = f"{file}:{line}: error: {error['message']}{error['details']}"
        failure = broken(file, runner, Error(f"It does not compile: {message}", stack))
        found.setdefault(file, replace(failure, line=line, is_unbuilt=True))
    return [*found.values()][:_MOST_FILES]
