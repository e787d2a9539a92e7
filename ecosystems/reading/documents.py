"""Finds the documents in a file's text: its XML, or each JSON object among other output."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from .refusal import Malformed

_FIRST_MARKUP = re.compile(r'(?P<xml>^[ \t]*+<[?!A-Za-z])|\{\s*+"', re.MULTILINE)
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]++:)?([A-Za-z_][\w.-]*+)[\s/>]", re.DOTALL)

_MOST_FALSE_STARTS = 100
_OBJECT = re.compile(r'\{\s*(?:"|\Z)')
_REPORT_KEY = re.compile(
    r'"(?:config|suites|testResults|num\w+TestSuites|reportFormat|results)"'
    r'|"examples":\[\{"id"'
)
# JavaScript writes half an emoji where it cuts a string; strict JSON has no such thing.
_LONE_SURROGATE = re.compile(
    r"\\(?:(\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|u[dD][89a-fA-F]\w\w)",
)
_Members = dict[str, msgspec.Raw]


class Document(NamedTuple):
    text: str
    is_xml: bool = False
    keys: frozenset[str] = frozenset()  # of a JSON object, with `results.KEY` for those inside that
    root: str = ""  # the first element of XML, without its namespace


def markup_begins(text: str) -> int:
    """Where the first XML or JSON object begins, or else the text ends."""
    return markup.start() if (markup := _FIRST_MARKUP.search(text)) else len(text)


def root_of(text: str) -> str:
    """The name of the first element, if the text is XML."""
    markup = _FIRST_MARKUP.search(text)
    tags = _ROOT.finditer(text, markup.start()) if markup and markup["xml"] else ()
    return next((tag[1] for tag in tags if tag[1]), "")


def documents(text: str) -> list[Document]:
    if (markup := _FIRST_MARKUP.search(text)) and markup["xml"]:
        return [Document(text, is_xml=True, root=root_of(text))]
    text = without_lone_surrogates(text)
    try:
        return [Document(text, keys=_keys(text))]
    except msgspec.DecodeError:
        return [Document(each, keys=_keys(each)) for each in _among_other_text(text)]


def without_lone_surrogates(text: str) -> str:
    """JSON text, with a replacement character for each escape that is half of a pair."""
    if "\\ud" not in text and "\\uD" not in text:
        return text
    return _LONE_SURROGATE.sub(lambda found: found[0] if found[1] else "\ufffd", text)


def _keys(document: str) -> frozenset[str]:
    members = msgspec.json.decode(document, type=_Members)
    keys = set(members)
    if bytes(results := members.get("results", b""))[:1] == b"{":
        keys |= {f"results.{key}" for key in msgspec.json.decode(results, type=_Members)}
    return frozenset(keys)


def _among_other_text(text: str) -> Iterator[str]:
    """The complete objects among log lines, such as a package manager prints around a report."""
    position = false_starts = 0
    while opening := _OBJECT.search(text, position):
        start = opening.start()
        try:
            _, position = json.JSONDecoder(parse_int=str).raw_decode(text, start)
        except json.JSONDecodeError as error:
            false_starts += 1
            position = max(error.pos, start + 1)
            at_end = "\n" not in text[position:].strip()
            is_report = _REPORT_KEY.search(text, start, position)
            if at_end or is_report or false_starts > _MOST_FALSE_STARTS:
                raise Malformed(
                    f"the JSON is cut off or broken at line {error.lineno}, column {error.colno}"
                    f" ({error.msg.removesuffix(' at').removesuffix(' starting').lower()})"
                ) from error
        else:
            yield text[start:position]
