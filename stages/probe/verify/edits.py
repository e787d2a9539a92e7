"""Compares a test's source with what the earlier run saw of it."""

import re
from functools import cached_property

from ....checkout.files import Checkout
from ....ecosystems.languages import language_of
from ....ecosystems.outline import Definition, Kind
from ....schemas.bundle import Bundle, Trait

# Several runners report a test with such a mark as passed, precisely when it fails.
_EXPECTS_FAILURE = re.compile(
    r"\bxfail\b|\bexpectedFailure\b|\b(?:it|test)\b[\w.]*\.fail(?:s|ing)?\b"
)
_COMMENT = ("#", "//", "/*", "*")


class TestEdits:
    def __init__(self, bundle: Bundle, checkout: Checkout) -> None:
        self._bundle, self._checkout, self._file = bundle, checkout, bundle.failure.test.file
        self._before = _lines(bundle.test.text) if bundle.test else None

    @property
    def expects_failure(self) -> bool:
        return any(map(_EXPECTS_FAILURE.search, self._new_lines.values()))

    @property
    def has_new_sleep(self) -> bool:
        facts = self._definition.facts if self._definition else ()
        return any(each.trait is Trait.SLEEP and each.line in self._new_lines for each in facts)

    @property
    def has_lost_its_statement(self) -> bool:
        """Whether the statement at which it failed was edited or removed."""
        if not (statement := self._bundle.statement):
            return False
        now = {line.strip() for line in self._checkout.lines(statement.path)}
        return not _lines(statement.text) <= now

    def is_other_statement(self, line: str) -> bool:
        """Whether the test had this line before, and did not fail at it."""
        statement = self._bundle.statement
        return bool(statement) and line in (self._before or ()) and line not in statement.text

    @cached_property
    def _new_lines(self) -> dict[int, str]:
        if not (found := self._definition):
            return {}
        lines = map(str.strip, self._checkout.lines(self._file)[found.start - 1 : found.end])
        return {
            number: line
            for number, line in enumerate(lines, found.start)
            if line not in (self._before or ()) and not line.startswith(_COMMENT)
        }

    @cached_property
    def _definition(self) -> Definition | None:
        """This is the test as it is now. Of namesakes, one in the right group is preferred."""
        old, text = self._bundle.test, self._checkout.read(self._file)
        if not (old and text):
            return None
        names = self._bundle.failure.test.names
        definitions = language_of(self._file).outline(self._file, text).definitions
        named = (each for each in definitions if each.kind is Kind.TEST and each.name == old.name)
        return min(
            named,
            key=lambda e: (not (e.owner and e.owner.name in names), abs(e.start - old.start)),
            default=None,
        )


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}
