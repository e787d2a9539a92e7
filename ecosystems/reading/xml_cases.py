"""Reads the test cases out of JUnit XML."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from msgspec import Struct

from .refusal import Malformed, NotAReport
from .xml_trees import tree

_SUITES = ("testsuites", "testsuite")
_CASES = frozenset({"testcase", "failure", "error"})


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
