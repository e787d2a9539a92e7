"""Streams the test cases out of JUnit XML, through damage that loses no result."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers.expat import ErrorString

from ..text.sanitise import COLOUR
from .refusal import Malformed, NotAReport

DEEPEST = 200
_CHUNK = 1 << 16
_SUITES = ("testsuites", "testsuite")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,6})|(\d{1,7}));")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PROLOG = re.compile(
    r"<(?:(!\[CDATA\[.*?(?:\]\]>|\Z)|!--.*?(?:-->|\Z))|\?xml\s[^<>]*+>|!DOCTYPE[^<>\[]*+([>\[]))",
    re.DOTALL,
)


class Case(NamedTuple):
    element: Element  # a testcase, or a failure or error of the suite itself
    suites: tuple[Element, ...]  # outermost first
    owner: str  # its `classname`
    name: str
    latest_file: str  # that any suite so far has named

    @property
    def file(self) -> str:
        return self.element.get("file") or self.suites[-1].get("file", "")

    def is_named(self, *names: str) -> bool:
        """Whether its outermost or its innermost suite has one of these names."""
        return any(self.suites[n].get("name", "").lower() in names for n in (0, -1))


def cases(text: str) -> Iterator[Case]:
    """Each case of a report. A suite's output is whole only once all its cases are read."""
    suites: tuple[Element, ...] = ()
    opened: list[Element] = []
    roots: list[str] = []
    file = ""
    for event, element in _events(_mended(text)):
        if event == "start":
            element.tag = element.tag.rpartition("}")[2]
            opened.append(element)
            if len(opened) > DEEPEST:
                raise Malformed(f"the XML is nested more than {DEEPEST} deep")
            if len(opened) == 2:
                roots.append(element.tag)
            if element.tag in _SUITES:
                suites += (element,)
                file = element.get("file") or file
            continue
        opened.pop()
        if element.tag in _SUITES:
            suites = suites[:-1]
        elif (
            suites and opened[-1] is suites[-1] and element.tag in ("testcase", "failure", "error")
        ):
            owner, name = element.get("classname", ""), element.get("name", "").strip()
            yield Case(element, suites, owner, name, file)
            element.clear()
    if not roots:
        raise Malformed("the XML is cut off before its first element")
    if not any(root in _SUITES for root in roots):
        raise NotAReport(f"the XML's root is <{roots[0][:60]}>, not <testsuites> or <testsuite>")


def _events(text: str) -> Iterator[tuple[str, Element]]:
    parser = cast("XMLPullParser[Element]", XMLPullParser(("start", "end")))
    chunks = (text[start : start + _CHUNK] for start in range(0, len(text), _CHUNK))
    try:
        parser.feed("<file>")  # Merged reports have several roots.
        for chunk in chunks:
            parser.feed(chunk)
            yield from cast("Iterator[tuple[str, Element]]", parser.read_events())
        parser.feed("</file>")
        parser.close()
        yield from cast("Iterator[tuple[str, Element]]", parser.read_events())
    except ParseError as error:
        raise Malformed(
            f"the XML is cut off or broken at line {error.position[0]} ({ErrorString(error.code)})"
        ) from error


def _mended(text: str) -> str:
    def legal(reference: re.Match[str]) -> str:
        code = int(reference[1], 16) if reference[1] else int(reference[2])
        return chr(code) if code <= 0xFFFF and _ILLEGAL.match(chr(code)) else reference[0]

    def without_prolog(found: re.Match[str]) -> str:
        if found[2] == "[":
            raise Malformed("the XML declares entities, which are refused")
        return found[0] if found[1] else ""

    text = _REFERENCE.sub(legal, text)
    if _ILLEGAL.search(text):
        text = _ILLEGAL.sub("", COLOUR.sub("", text))
    return _PROLOG.sub(without_prolog, text)
