"""The errors of one JUnit testcase, one for each failed attempt."""

import re
from textwrap import dedent
from xml.etree.ElementTree import Element

from ....schemas.run import Error, Runner
from .results import error_from

FINAL = ("failure", "error")
RETRIED = ("flakyFailure", "flakyError", "rerunFailure", "rerunError")

_SAYS_NOTHING = re.compile(r"(?:test |collection )?(?:failed|failure|error)?\.?", re.IGNORECASE)
_PYTEST_PHASE = re.compile(r'failed on (?:setup|teardown) with "(.*)"', re.DOTALL)
_EXCEPTION_CLASS = re.compile(r"[\w.$:\\]*(?:Error|Exception|Failure)")
_PLAYWRIGHT_RULE = re.compile(r"^ *(?:Retry #\d+ ─*|(?:\[.*\] › )?\S+:\d+:\d+ › .*)$", re.MULTILINE)


def errors_of(elements: list[Element], runner: Runner) -> tuple[Error, ...]:
    if runner is Runner.PLAYWRIGHT:  # The body has every attempt, each under a heading.
        body = "\n".join(_body(element) for element in elements if element.tag in FINAL)
        if attempts := [dedent(text) for text in _PLAYWRIGHT_RULE.split(body) if text.strip()]:
            return tuple(map(error_from, attempts))
    errors: list[Error] = []
    final = None  # Several failures are one attempt's, except from Vitest.
    for element in elements:
        error = _error(element, runner)
        if element.tag in RETRIED or runner is Runner.VITEST:
            errors.append(error)
        elif final is None:
            final = len(errors)
            errors.append(error)
        else:
            errors[final] = joined(errors[final], error)
    return tuple(errors)


def joined(cause: Error, later: Error) -> Error:
    stack = f"{cause.stack}\n\n{later.stack or later.message}".strip("\n")
    return Error(cause.message or later.message, stack)


def _error(element: Element, runner: Runner) -> Error:
    message, body = element.get("message", "").strip(), _body(element)
    if phase := _PYTEST_PHASE.fullmatch(message):
        message = phase[1]
    if not body.strip() and "Traceback" in message:
        return error_from(message)
    if _SAYS_NOTHING.fullmatch(message) or runner is Runner.PLAYWRIGHT:
        found = error_from(body)
        return Error(found.message or message, found.stack)
    kind = element.get("type", "")
    if _EXCEPTION_CLASS.fullmatch(kind) and not message.startswith(kind):
        message = f"{kind}: {message}"
    return Error(message, body.strip("\n").rstrip())


def _body(element: Element) -> str:
    return element.findtext("stackTrace") or element.text or ""
