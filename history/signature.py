"""Makes the keys that say whether errors are the same, across runs and within one.

Histories store signatures and sites. A change to their values needs a step in `older_errors.py`.
"""

import hashlib
import re
from collections.abc import Sequence

from ..ecosystems import stacks
from ..ecosystems.languages import language_of
from ..ecosystems.roles import named_as_test
from ..plumbing.text import excerpt, shorten, single_spaced
from ..schemas.analysis import ErrorKeys, Frame
from ..schemas.run import TestResult

SIGNATURE_VERSION = 1

_TYPE = re.compile(
    r"((?:[\w$]+\.)*[\w$]*(?:Error|Exception|Failure|Warning|Exit)\w*|[\w$.]+(?=: ))"
)
# Stored hashes depend on these two masks, so they do not follow `same_error.py`.
_VOLATILE = re.compile(
    r"(?<=/tmp)[\w-]{6,}|(?=[\da-fA-F+-])(?:"  # The lookahead only saves time.
    r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b"
    r"|\b0x[0-9a-fA-F]+|\b(?=[a-fA-F]{0,64}\d)[0-9a-fA-F]{5,}\b|\b[0-9a-f]{8,}\b"
    r"|[-+]?\d+(?:\.\d+)?)"
)
_CHECKOUT_PATH = re.compile(
    r"(?<![\w/:])(?:file://)?(?:[A-Za-z]:)?(?:[/\\][\w.@~-]+){2,}[/\\](?=[\w.-]+\.[a-z]{1,4}\b)"
)
_GENERIC = re.compile(
    r"(?:Error: )?expect(?:\.\w+)?\(|.*\b[Tt]imeout (?:of )?\d+ ?ms exceeded"
    r"|(?:AssertionError: )?assert\b|[\w.]*(?:Error|Exception|Failure):?$|.*:$"
)
_DETAIL = re.compile(
    r"^[ -]*((?:Locator|Expected|Received)[\w ]*: .*|waiting for .*|but: .*)", re.MULTILINE
)
_DIFFERENCE = re.compile(r"^([-+] (?! *(?:Expected|Received)\b).*\w.*)", re.MULTILINE)
_EXPECTED_NUMBER = re.compile(r"\bexpected:? ?[<\[](-?\d{1,3}\.\d+)[>\]]")
_ASSERTION = re.compile(r"assert|expect", re.IGNORECASE)
# Wherever a test meets one of these, the cause is the same.
_OUTAGE = re.compile(r"ECONNREFUSED|ENOTFOUND|net::ERR_|[Cc]onnection refused|browserType\.launch")


def keys_of(test: TestResult) -> ErrorKeys:
    """Return the sample, signature, site and cluster of a failed test's error."""
    error, frames = test.error, stacks.parse(test.error.stack)
    languages = (language_of(frame.path) for frame in frames)
    values = next((each.values for each in languages if each.values), "")
    lines = [line.strip() for line in error.message.split("\n", 40)[:40] if line.strip()]
    first_line = excerpt(lines[0], 300) if lines else ""
    headline = single_spaced(first_line)
    own = [frame for frame in frames if not frame.library]
    statement = stacks.marked_statement(error.stack)

    spaced: list[str] = []  # the details, with their own spacing
    if generic := _GENERIC.match(headline):
        found = _DETAIL.findall(f"{error.message}\n{error.stack}") or _DIFFERENCE.findall(
            error.message[:4000]
        )
        spaced = [excerpt(line, 120) for line in dict.fromkeys(found)][:3]
    if values and (found := re.findall(values, "\n".join(lines[1:]), re.MULTILINE)):
        spaced = [excerpt(line, 120) for line in found[:3]]
    details = [*map(single_spaced, spaced)]
    if generic and not details and headline.endswith(":"):
        details = spaced = lines[1:2]
    said = [_masked(line) for line in (headline, *details)]
    # An expected fraction is the test's own constant; an expected count is often computed.
    stated = [statement if generic else "", *_EXPECTED_NUMBER.findall(headline)]
    places = [_place(frame) for frame in own[:3]]
    return ErrorKeys(
        type=_type(headline),
        headline=headline,
        sample=shorten(" ".join([headline, *details]), 240),
        spaced_sample=excerpt(" ".join([first_line, *spaced]), 240),
        signature=f"{SIGNATURE_VERSION}:{digest(*said, *places, *stated)}",
        site=site_of(headline, own, error.stack),
        cluster=digest(test.check.tool, test.check.rule or said[0])
        if test.check
        else digest(*said, _cause_place(test, headline, own)),
    )


def site_of(headline: str, own: Sequence[Frame], stack: str) -> str:
    """Hash where an error arose: its type, the project's innermost frames, and the statement."""
    return digest(_type(headline), *map(_place, own[:3]), stacks.marked_statement(stack))


def _type(headline: str) -> str:
    if headline.startswith("assert "):
        return "AssertionError"
    found = _TYPE.match(headline)
    return found[1] if found else ""


def _masked(line: str) -> str:
    return _VOLATILE.sub("#", _CHECKOUT_PATH.sub("", line))[:200]


def _place(frame: Frame) -> str:
    return f"{frame.path.rpartition('/')[2]}:{frame.function}"


def _cause_place(test: TestResult, headline: str, own: list[Frame]) -> str:
    if not own:  # Without a frame, only a message that says something ties two tests together.
        return test.id if len(headline) < 12 or _ASSERTION.search(headline) else ""
    top = own[0]
    in_test = named_as_test(top.path)
    if in_test and _OUTAGE.search(headline):
        return ""
    # Names in a test file say little, as most of its functions are anonymous.
    within = top.line if in_test or not top.function else top.function
    return f"{'/'.join(top.path.split('/')[-2:])}:{within}"


def digest(*parts: str) -> str:
    return hashlib.blake2b("\n".join(parts).encode(), digest_size=6).hexdigest()
