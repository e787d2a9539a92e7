"""What the reports of .NET share: a test is a class's method, and an error has two parts."""

import re
from textwrap import dedent

from ...checkout.paths import PathMap
from ...schemas.run import RUN_ID, Error, Status, TestResult
from ..reading.results import identify

RUNNER = "dotnet"
# The words around the path are in the language of the machine.
_FRAME = re.compile(r"^ *\w+ ([^\s(]+)\([^()\n]*\) \w+ (.+):\w+ \d+\.?\r?$", re.MULTILINE)


def error_of(message: str | None, stack: str | None) -> Error:
    message = dedent((message or "").replace("\r", "")).strip()
    return Error(message, f"{message}\n{stack or ''}".replace("\r", "").strip())


def result(
    owner: str,
    shown: str,
    status: Status,
    paths: PathMap,
    *,
    error: Error,
    method: str = "",
    seconds: float = 0.0,
    output: str = "",
    file: str = "",
) -> TestResult:
    """A test of the class `owner`. It is `shown` as its method with arguments, or by a title."""
    if not owner:
        owner = shown.partition("(")[0].rpartition(".")[0]
    shown, method = (each.removeprefix(f"{owner}.") for each in (shown, method))
    is_titled = method and not re.match(r"[(<]|$", shown.removeprefix(method).lstrip())
    is_failed = status is Status.FAILED
    return TestResult(
        identify(owner, [shown]).removeprefix("::"),
        paths.place(file or _file_of(owner, error.stack)),
        (shown, method) if is_titled else (shown,),
        status,
        RUNNER,
        seconds,
        worker=owner,
        errors=(error,) if is_failed else (),
        output=output.strip() if is_failed else "",
        scope=owner,
    )


def error_outside(owner: str, error: Error, paths: PathMap) -> TestResult:
    """The failure of a class, a namespace or an assembly, which is not that of a test in it."""
    file = paths.place(_file_of(owner, error.stack))
    return TestResult(owner or RUN_ID, file, (), Status.FAILED, RUNNER, errors=(error,))


def _file_of(owner: str, stack: str) -> str:
    """The file of the outermost frame in a class."""
    prefix = owner.partition("(")[0].replace("+", ".") + "."
    files = [file for method, file in _FRAME.findall(stack) if method.startswith(prefix)]
    return files[-1] if files else ""
