"""A runner quotes the source on its stack, also that of a file which git stores encrypted."""

import re
from collections import defaultdict

from msgspec.structs import replace

from ...schemas.run import RED, Error, TestResult, TestRun
from ..shared.checkout.files import Checkout
from ..shared.text.sanitise import COLOUR

_NAME = re.compile(r"[\w.-]*\w")
_GUTTER = re.compile(r"\s*(?:E\s|>)?\s*(?:\d+\s*\|)?\s*")


def without_sealed_source(run: TestRun, checkout: Checkout) -> TestRun:
    """The run without the lines that it quotes from the sealed files that it names."""

    is_red = any(test.status in RED for each in run.reports for test in each.tests)
    if not (is_red and checkout.filtered):
        return run
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for path in checkout.filtered:
        by_name["".join(_NAME.findall(path)[-1:])].append(path)

    def mended(test: TestResult) -> TestResult:
        if test.status not in RED:
            return test
        texts = [test.output, *(t for e in test.errors for t in (e.message, e.stack, *e.also))]
        names = set(_NAME.findall(COLOUR.sub("", "\n".join([test.file, *texts]))))
        files = (path for name in names & by_name.keys() for path in by_name[name])
        lines = frozenset[str]().union(*map(checkout.sealed_lines, files))
        return _without(test, lines) if lines else test

    reports = (replace(each, tests=[*map(mended, each.tests)]) for each in run.reports)
    return replace(run, reports=tuple(reports))


def _without(test: TestResult, source: frozenset[str]) -> TestResult:
    def line(text: str) -> str:
        plain = COLOUR.sub("", text).rstrip()
        quoted = _GUTTER.sub("", plain, count=1)
        return f"{plain.removesuffix(quoted)}[withheld]" if quoted in source else text

    def lines(text: str) -> str:
        return "\n".join(map(line, text.split("\n")))

    def error(each: Error) -> Error:
        also = tuple(map(lines, each.also))
        return replace(each, message=lines(each.message), stack=lines(each.stack), also=also)

    return replace(test, errors=tuple(map(error, test.errors)), output=lines(test.output))
