"""Decides which hunks to undo first."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import cache

from ...ecosystems.languages import language_of
from ...ecosystems.outline import Kind, Outline
from ...ecosystems.roles import named_as_test, role_of
from ...sandbox.content import text_of
from ...schemas.bundle import Bundle, Link
from ...schemas.change import Role
from .hunks import File, Hunk

_BY_ROLE = {
    Role.PRODUCT: 1,
    Role.TEST: 0.3,
    Role.SETUP: 0.1,
    Role.DEPENDENCIES: 0.05,
    Role.DOCS: 0.005,
}
_OF_ANOTHER_TEST = 0.02
_OF_THE_BEST_SUSPECT = 20
_IF_IDLE, _IF_CALLED, _IF_NAMED = 0.01, 4, 20
_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]{1,200}\.\w+")
_NO_CODE = re.compile(rb"(?:\s*+(?:(?:#|//|/\*|\*)[^\n]*+)?(?:\n|\Z)){0,500}+")


def weights(
    hunks: Sequence[Hunk], bundle: Bundle, ran: Mapping[str, Sequence[str]]
) -> dict[Hunk, float]:
    """Returns the chance, up to a factor, that each hunk is the culprit, likeliest first.

    `ran` is what the failing test was seen to run. A hunk that it lacks is only put last, since
    another process may have run it.
    """
    shown = bundle.diff.hunks if bundle.diff else ()
    ranked = [each for each in shown if each.link or each.bears_on_failure]
    best = max((each.score for each in ranked), default=0) or 1
    test_file = bundle.failure.test.file
    named = set(_FILE_NAME.findall(bundle.failure.test.error.message))

    @cache
    def outline(file: File) -> Outline:
        return language_of(file.path).outline(file.path, text_of(file.new))

    def by_running(hunk: Hunk) -> float:
        at, language = hunk.place, language_of(hunk.file.path)
        if language.is_parsed and _NO_CODE.fullmatch(hunk.removed + hunk.added):
            return _IF_IDLE
        if not ran or language is not language_of(test_file) or not hunk.file.new:
            return 1
        if at.path not in ran:
            return _IF_IDLE
        if not ran[at.path] or hunk.lines is None:
            return 1
        if hunk.lines and outline(hunk.file).prose.issuperset(range(at.line, at.end + 1)):
            return _IF_IDLE
        lines = range(at.line - (not hunk.lines), at.end + 1)
        around = {outline(hunk.file).at(line) for line in lines[:200]}
        functions = [
            each for each in around if each and each.kind in (Kind.FUNCTION, Kind.TEST, Kind.HOOK)
        ]
        if any(each.name in ran[at.path] for each in functions):
            return _IF_CALLED
        is_within = len(functions) == len(around) and all(
            each.start < at.line for each in functions
        )
        return _IF_IDLE if is_within else 0.5

    def weight(hunk: Hunk) -> float:
        at = hunk.place
        is_other_test = named_as_test(at.path) and at.path != test_file
        found = _OF_ANOTHER_TEST if is_other_test else _BY_ROLE[role_of(at.path)]
        if not hunk.removed:  # New code matters less than changed code: something must call it.
            found /= 2
        if at.path != test_file and posixpath.basename(at.path) in named:
            found *= _IF_NAMED
        scores = (
            e.score / (1 + (e.link < Link.REACHED))
            for e in ranked
            if e.hunk.overlaps(at.path, at.line, at.end)
        )
        return (
            found
            * by_running(hunk)
            * (1 + _OF_THE_BEST_SUSPECT * (max(scores, default=0) / best) ** 3)
        )

    return dict(sorted(((hunk, weight(hunk)) for hunk in hunks), key=lambda each: -each[1]))


def adds_the_test(hunk: Hunk, bundle: Bundle) -> bool:
    test, at = bundle.test, hunk.place
    is_around = test and at.path == test.path and at.line <= test.start and test.end <= at.end
    return bool(is_around) and not hunk.removed


def is_new_test(hunks: Sequence[Hunk], bundle: Bundle) -> bool:
    """Whether the change adds the test, and does not merely move it."""
    has_moved = bundle.test and any(bundle.test.name.encode() in each.removed for each in hunks)
    return not has_moved and any(adds_the_test(each, bundle) for each in hunks)
