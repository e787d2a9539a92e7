"""Parses XML, through damage that loses no result."""

import re
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstringlist
from xml.parsers.expat import ErrorString

from ...plumbing.sanitise import COLOUR
from .refusal import Malformed

DEEPEST = 200
_DECLARATION = re.compile(r"<\?xml\s[^<>]*+>")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,6})|(\d{1,7}));")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PROLOG = re.compile(
    r"<(?:(!\[CDATA\[.*?(?:\]\]>|\Z)|!--.*?(?:-->|\Z))|\?xml\s[^<>]*+>|!DOCTYPE[^<>\[]*+([>\[]))",
    re.DOTALL,
)


def roots(text: str, *names: str) -> list[Element]:
    """The roots of a report, each of which must have one of these names."""
    found = list(tree(text))
    if other := next((root.tag for root in found if root.tag not in names), None):
        raise Malformed(f"the XML mixes <{names[0]}> and <{other[:60]}>. Give each a file")
    return found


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
