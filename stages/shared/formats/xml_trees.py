"""Parses XML into whole trees, through the same damage as JUnit's."""

from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from .refusal import Malformed
from .xml_cases import _mended  # pyright: ignore[reportPrivateUsage]


def roots(text: str, *names: str) -> list[Element]:
    """The roots of a report, without namespaces. A merged report has several."""
    try:
        file = fromstring(f"<file>{_mended(text)}</file>")
    except ParseError as error:
        raise Malformed(
            f"the XML is cut off or broken at line {error.position[0]} ({ErrorString(error.code)})"
        ) from error
    for element in file.iter():
        element.tag = element.tag.rpartition("}")[2]
    if other := next((root.tag for root in file if root.tag not in names), None):
        raise Malformed(f"the XML mixes <{names[0]}> and <{other[:60]}>. Give each a file")
    return list(file)
