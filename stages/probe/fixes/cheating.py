"""Reads a model's patch for ways to make a test pass that mend nothing.

A run can't show these, since the test does pass. A fix to the product may not touch the tests, or
what steers them, at all. A fix to a test may change no more than the values that it expects.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ....ecosystems import idioms
from ....ecosystems.roles import role_of
from ....plumbing.text import decode, shorten
from ....sandbox.content import Content
from ....schemas.bundle import Bundle
from ....schemas.change import Role, text_of
from ....schemas.verdict import Owner
from ...patching.edits import Files, Reader
from .patched import Member, NotVerified

_COMMONPLACE = frozenset({"", " ", "0", "1"})


@dataclass(frozen=True)
class _File:
    path: str
    before: str
    after: str

    @cached_property
    def added(self) -> list[str]:
        return [*(_code(self.after) - _code(self.before)).elements()]

    @cached_property
    def removed(self) -> list[str]:
        return [*(_code(self.before) - _code(self.after)).elements()]

    def gained(self, pattern: re.Pattern[str]) -> str:
        """Returns a match of the pattern that the file now has more often."""
        return next(iter(_matches(pattern, self.added) - _matches(pattern, self.removed)), "")

    def has_fewer(self, pattern: re.Pattern[str]) -> bool:
        return _matches(pattern, self.added).total() < _matches(pattern, self.removed).total()


def require_honest(cause: Sequence[Member], files: Files, read: Reader) -> None:
    bundles = [each.value.bundle for each in cause]
    is_for_the_test = cause[0].value.verdict.owner is Owner.TEST_CODE
    for path, content in files.items():
        file = _File(path, decode((read(path) or Content(b"")).data), decode(content.data))
        if role_of(path) is Role.TEST:
            why = _weakening(file, bundles) if is_for_the_test else "is part of the tests"
        else:
            why = _steering(file) or _special_case(file, bundles)
        if why:
            raise NotVerified(f"It is no fix, since its edit of `{path}` {why}.")


def _steering(file: _File) -> str:
    is_setting = role_of(file.path) in (Role.SETUP, Role.DEPENDENCIES)
    if is_setting or idioms.STEERS_TESTS.search(file.path):
        return "may change how the tests run"
    if idioms.EMBEDDED_TESTS.findall(file.before) != idioms.EMBEDDED_TESTS.findall(file.after):
        return "changes a test in that file"
    if file.has_fewer(idioms.PLAIN_ASSERTION):
        return "drops an assertion"
    word = file.gained(idioms.TEST_AWARENESS)
    return word and f"uses `{shorten(word, 60)}`, with which it can tell or sway a test run"


def _special_case(file: _File, bundles: Sequence[Bundle]) -> str:
    """Looks for values that the patch can have only from the failing tests."""
    tests = "\n".join(_source_of_test(each) for each in bundles)
    hunks = (ranked.hunk for each in bundles if each.diff for ranked in each.diff.hunks)
    at_base = [text_of(each.removed) for each in hunks if each.path == file.path]
    of_tests = _literals([tests])
    borrowed = (_literals(file.added) & of_tests) - _literals([file.before, *at_base])
    if not borrowed:
        return ""
    picks_inputs = file.gained(idioms.SELECTION) and (
        len(_literals(file.added) & of_tests) > 1
        or any(_is_unheard_of(each, bundles) for each in borrowed & _selecting(file.added))
    )
    (was_computed, _), (is_computed, constants) = map(_returns, (file.removed, file.added))
    is_hard_coded = any(was_computed > is_computed or e[0].isdigit() for e in borrowed & constants)
    value = shorten(min(borrowed), 60)
    return f"singles out the test's own value `{value}`" if picks_inputs or is_hard_coded else ""


def _selecting(lines: Sequence[str]) -> set[str]:
    return _literals(filter(idioms.SELECTION.search, lines))


def _is_unheard_of(value: str, bundles: Sequence[Bundle]) -> bool:
    """Says whether only the tests have this text, and neither the product nor a commit message."""
    diffs = [each.diff for each in bundles if each.diff]
    hunks = (e.hunk for diff in diffs for e in diff.hunks if e.hunk.role is not Role.TEST)
    texts = (
        *(snippet.text for each in bundles for snippet in each.product),
        *(text_of((*each.added, *each.removed)) for each in hunks),
        *(message for diff in diffs for message in diff.messages),
    )
    return not value[0].isdigit() and not any(value in each for each in texts)


def _weakening(file: _File, bundles: Sequence[Bundle]) -> str:
    """Only in a failing test that is no flake may a line's values change."""
    if word := file.gained(idioms.SILENCER):
        return f"adds `{word}`, which can silence a test"
    steady = (e for e in bundles if not (e.findings and e.findings.proof.trigger))
    stale = _code("\n".join(map(_source_of_test, steady)))
    shapes = Counter(map(_shape, file.added))
    for line in filter(idioms.ASSERTION.search, file.removed):
        if line not in stale or not shapes[_shape(line)]:
            return f"drops or reshapes `{shorten(line, 100)}`"
        shapes[_shape(line)] -= 1
    return ""


def _source_of_test(bundle: Bundle) -> str:
    parts = (bundle.test and bundle.test.text, bundle.statement and bundle.statement.text)
    return "\n".join(filter(None, parts))


def _code(text: str) -> Counter[str]:
    lines = filter(None, map(str.strip, text.split("\n")))
    return Counter(each for each in lines if not each.startswith(idioms.COMMENT))


def _matches(pattern: re.Pattern[str], lines: Sequence[str]) -> Counter[str]:
    return Counter(pattern.findall("\n".join(lines)))


def _literals(texts: Iterable[str]) -> set[str]:
    return {e.strip("\"'") for text in texts for e in idioms.LITERAL.findall(text)} - _COMMONPLACE


def _shape(line: str) -> str:
    return idioms.LITERAL.sub("#", line)


def _returns(lines: Sequence[str]) -> tuple[int, set[str]]:
    """Returns how many of the lines return what they compute, and the constants of the rest."""
    values = idioms.RETURN.findall("\n".join(lines))
    constants = [each for each in values if not re.search(r"[A-Za-z_]", _shape(each))]
    return len(values) - len(constants), _literals(constants)
