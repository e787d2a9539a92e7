"""Reads the test cases out of JUnit XML, through damage that loses no result."""

import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstringlist
from xml.parsers.expat import ErrorString

from msgspec import Struct

from ..text.sanitise import COLOUR
from .refusal import Malformed, NotAReport

DEEPEST = 200
_SUITES = ("testsuites", "testsuite")
_CASES = frozenset({"testcase", "failure", "error"})
_DECLARATION = re.compile(r"<\?xml\s[^<>]*+>")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,6})|(\d{1,7}));")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PROLOG = re.compile(
    r"<(?:(!\[CDATA\[.*?(?:\]\]>|\Z)|!--.*?(?:-->|\Z))|\?xml\s[^<>]*+>|!DOCTYPE[^<>\[]*+([>\[]))",
    re.DOTALL,
)


class Case(Struct, gc=False):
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
        outermost, innermost = self.suites[0].get("name", ""), self.suites[-1].get("name", "")
        return outermost.lower() in names or innermost.lower() in names


def cases(text: str) -> Iterator[Case]:
    whole = tree(text)
    if not len(whole):
        raise Malformed("the XML is cut off before its first element")
    if not any(root.tag in _SUITES for root in whole):
        raise NotAReport(
            f"the XML's root is <{whole[0].tag[:60]}>, not <testsuites> or <testsuite>"
        )
    file = ""
    unread: list[tuple[Iterator[Element], tuple[Element, ...], bool]] = [(iter(whole), (), False)]
    while unread:
        children, suites, is_suite = unread[-1]
        for child in children:
            if is_suite and child.tag in _CASES:
                owner, name = child.get("classname", ""), child.get("name", "").strip()
                yield Case(child, suites, owner, name, file)
                child.clear()
            elif child.tag in _SUITES:
                file = child.get("file") or file
                unread.append((iter(child), (*suites, child), True))
                break
            elif len(child):
                unread.append((iter(child), suites, False))
                break
        else:
            unread.pop()


def tree(text: str) -> Element:
    """An element around the file's roots, of which merged reports have several. No namespaces."""
    whole = _parsed(text)
    level = [whole]
    for _ in range(DEEPEST):
        level = [child for parent in level for child in parent if len(child)]
    if level:
        raise Malformed(f"the XML is nested more than {DEEPEST} deep")
    for element in whole.iter() if "xmlns" in text else ():
        element.tag = element.tag.rpartition("}")[2]
    return whole


def _parsed(text: str) -> Element:
    declaration = _DECLARATION.match(text)
    with suppress(ParseError):  # Looking for damage takes half as long as parsing.
        return fromstringlist(
            ["<file>", text[declaration.end() if declaration else 0 :], "</file>"]
        )
    try:
        return fromstringlist(["<file>", _mended(text), "</file>"])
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
