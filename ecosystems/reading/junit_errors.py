"""The errors of one JUnit testcase, one for each failed attempt."""

import re
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ...schemas.run import Error
from .printed import error_in, last_words
from .results import error_from, joined

FINAL = ("failure", "error")
RETRIED = ("flakyFailure", "flakyError", "rerunFailure", "rerunError")

_SAYS_NOTHING = re.compile(r"(?:test |collection )?(?:failed|failure|error)?\.?", re.IGNORECASE)
_SAYS_HOW_IT_ENDED = re.compile(
    r"(?i)(?:failed|failure|error)?\.?|exited with (?:error )?(?:code|status) -?\d+"
    r"|(?:sub|child )?process aborted|child aborted|exception|segfault"
)
_EXCEPTION_CLASS = re.compile(r"[\w.$:\\]*(?:Error|Exception|Failure)")


def by_attempt(elements: list[Element], *, trust_message: bool = True) -> tuple[Error, ...]:
    errors: list[Error] = []
    final = None  # Several failures are one attempt's.
    for element in elements:
        error = error_of(element, trust_message=trust_message)
        if element.tag in RETRIED:
            errors.append(error)
        elif final is None:
            final = len(errors)
            errors.append(error)
        else:
            errors[final] = joined(errors[final], error)
    return tuple(errors)


def error_of(element: Element, *, trust_message: bool = True) -> Error:
    message, body = element.get("message", "").strip(), body_of(element)
    if not body.strip() and "Traceback" in message:
        return error_from(message)
    if _SAYS_NOTHING.fullmatch(message) or not trust_message:
        found = error_from(body)
        return Error(found.message or message, found.stack)
    kind = element.get("type", "")
    if _EXCEPTION_CLASS.fullmatch(kind) and not message.startswith(kind):
        message = f"{kind}: {message}"
    return Error(message, body.strip("\n").rstrip())


def body_of(element: Element) -> str:
    return element.findtext("stackTrace") or element.text or ""


def output_of(*elements: Element) -> str:
    texts = (each.findtext(tag) for each in elements for tag in ("system-out", "system-err"))
    return "\n".join(text.strip() for text in texts if text and text.strip())


def explained(errors: tuple[Error, ...], output: str) -> tuple[Error, ...]:
    """The error from what a test printed, where its runner saw no more than a process fail."""
    only = errors[0] if errors else Error()
    if not output or len(errors) > 1 or not _SAYS_HOW_IT_ENDED.fullmatch(only.message):
        return errors
    if only.stack not in ("", only.message):
        return errors
    if printed := error_in(output):
        return (replace(printed, message=f"{printed.message}\n{only.message}".strip()),)
    return (last_words(output, only.message),)
