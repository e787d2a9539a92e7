"""Strikes the lines of files that git stores encrypted from the text that quotes them."""

import re
from collections import defaultdict

from msgspec.structs import replace

from ..plumbing.sanitise import COLOUR, redact
from ..schemas.run import Error, TestResult
from .files import Checkout

_NAME = re.compile(r"[\w.-]*\w")
_GUTTER = re.compile(r"\s*(?:E\s|>)?\s*(?:\d+\s*\|)?\s*")


def results_without_sealed(tests: list[TestResult], checkout: Checkout) -> list[TestResult]:
    """Strike from each result the lines of the sealed files that it names."""
    if not checkout.filtered:
        return tests
    by_name = _filtered_by_name(checkout)

    def mended(test: TestResult) -> TestResult:
        texts = [test.output, *(t for e in test.errors for t in (e.message, e.stack, *e.also))]
        if not any(texts):
            return test
        lines = _sealed_lines("\n".join([test.file, *texts]), by_name, checkout)
        return _without(test, lines) if lines else test

    return [*map(mended, tests)]


def log_to_keep(log: str, checkout: Checkout) -> str:
    """Return a command's output without secrets, and without the lines of sealed files."""
    source = _sealed_lines(log, _filtered_by_name(checkout), checkout)
    return redact(_struck(log, source) if source else log)


def _filtered_by_name(checkout: Checkout) -> dict[str, list[str]]:
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for path in checkout.filtered:
        by_name["".join(_NAME.findall(path)[-1:])].append(path)
    return by_name


def _sealed_lines(text: str, by_name: dict[str, list[str]], checkout: Checkout) -> frozenset[str]:
    """Collect the lines of the sealed files that the text names."""
    names = by_name.keys() & _NAME.findall(COLOUR.sub("", text) if by_name else "")
    files = (path for name in names for path in by_name[name])
    return frozenset[str]().union(*map(checkout.sealed_lines, files))


def _without(test: TestResult, source: frozenset[str]) -> TestResult:
    def error(each: Error) -> Error:
        message, stack = _struck(each.message, source), _struck(each.stack, source)
        also = tuple(_struck(text, source) for text in each.also)
        return replace(each, message=message, stack=stack, also=also)

    return replace(test, errors=tuple(map(error, test.errors)), output=_struck(test.output, source))


def _struck(text: str, source: frozenset[str]) -> str:
    def line(text: str) -> str:
        plain = COLOUR.sub("", text).rstrip()
        quoted = _GUTTER.sub("", plain, count=1)
        return f"{plain.removesuffix(quoted)}[withheld]" if quoted in source else text

    return "\n".join(map(line, text.split("\n")))
