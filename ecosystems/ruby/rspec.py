"""RSpec."""

import re
from textwrap import dedent

from ...checkout.files import Checkout
from ...schemas.run import Error, TestResult
from .. import stacks
from ..homes import home_of
from ..reading.xml_cases import Case
from ..rewording import RewordingRunner
from ..runner import Target, literal
from .bundler import GEMFILES, bundled

_RAISED = re.compile(r"[\w:]*(?:Error|Exception|Failure): ")
# Its class is left to a message that would not read as an assertion without it.
_UNMET = re.compile(r"\ARSpec::(?:Expectations|Mocks)::\w+: (?=.*expected)")
_OPENS_BLOCK = re.compile(
    r"\s*(?:(?P<unnamed>(?:it|specify|example)\s*(?:\{|do\b)|its[ (])"
    r"|(?:RSpec\.)?(?:it|specify|example|scenario|let|subject|before|after|around|def"
    r"|describe|context|feature|shared_\w+)\b)"
)
# RSpec makes these up as an example runs, too late for a filter.
_MADE_UP = re.compile(r"\b(?:is expected (?:not )?to|example at) ")


class Rspec(RewordingRunner):
    name = "rspec"
    config_files = r"\.rspec"

    def signs(self, case: Case) -> bool:
        """parallel_tests numbers the suite of each process."""
        return bool(re.fullmatch(r"rspec\d*", case.suites[-1].get("name", "")))

    def message(self, error: Error) -> str:
        """The message with its line breaks, which an XML attribute loses and the stack has kept."""
        found = _RAISED.match(error.message)
        kind, words = (
            (found[0] if found else ""),
            error.message[found.end() if found else 0 :].split(),
        )
        lines = error.stack.split("\n")
        starts = (
            n
            for n, line in enumerate(lines)
            if n and (own := line.split()) and own == words[: len(own)]
        )
        kept: list[str] = []
        for line in lines[next(starts, len(lines)) :]:
            own = line.split()
            if own != words[: len(own)]:
                break
            kept.append(line)
            del words[: len(own)]
        return _UNMET.sub("", error.message if words else kind + dedent("\n".join(kept)).strip())

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        return home_of(checkout, test.file, ".rspec", *GEMFILES)

    def command(self, target: Target) -> list[str]:
        test, file = target.test, target.file
        if not file.endswith(".rb") or not target.name:
            return []
        if line := _unnamed_example(target):
            return bundled(target, "rspec", f"{file}:{line}")
        made_up = _MADE_UP.search(target.name)
        if made_up and made_up[0] not in (target.checkout.read(test.file) or ""):
            return []
        # No space stands between a class and a method, as in `Cart#total`.
        description = " ?".join(map(literal, test.names))
        return bundled(target, "rspec", file, "-E", rf"\A\s*{description}\s*\z")


def _unnamed_example(target: Target) -> int:
    """The line at which the test opens, if it has no description to select it by."""
    test, checkout = target.test, target.checkout
    frames = reversed(stacks.parse(test.error.stack))
    own = (frame.line for frame in frames if checkout.paths.locate(frame.path) == test.file)
    lines = (checkout.read(test.file) or "").split("\n")[: test.line or next(own, 0)]
    if any(re.match(r"\s*(?:RSpec\.)?shared_", line) for line in lines):
        return 0  # A shared example's line selects it in every group that includes it.
    for number, line in reversed([*enumerate(lines, 1)]):
        if found := _OPENS_BLOCK.match(line):
            return number if found["unnamed"] else 0
    return 0
