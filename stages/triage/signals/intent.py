"""These signals show that behaviour changed on purpose, or that the test itself is new."""

import re

from ....plumbing.words import tokens
from ....schemas.bundle import Link, MissingKind, Quote, RankedHunk
from ....schemas.change import Role, text_of
from .breakage import product_code_crashed
from .registry import diff_signal, source_signal
from .view import RAISES, View, dropping, first, introducing, quote, telling

_DEPRECATED = re.compile(r"(?i)deprecat")
_LITERAL = re.compile(r"""\b\d[\d_.]*|"[^"]*"|'[^']*'|(?<=>)[^<>]+(?=<)""")
_CALLEE = re.compile(r"(\w{1,80})\(\) (?:got|takes|missing) ")


@diff_signal
def expected_text_removed_by_diff(view: View) -> Quote | None:
    return dropping(view.nearby, view.only_expected)


@diff_signal
def diff_changes_only_a_value(view: View) -> Quote | None:
    """A new number or text in place of an old one is a decision more often than a slip."""
    edits = view.possibly_reached[:2]
    return edits[0].at if edits and all(map(_swaps_a_value, edits)) else None


@diff_signal
def test_uses_name_that_diff_removed(view: View) -> Quote | None:
    missing = view.bundle.missing
    if not missing or not missing.ours:
        return None
    name = tokens(missing.name)
    by_test = name & tokens(view.test_text) or not view.test_code
    if view.bundle.crash and missing.kind is not MissingKind.ARGUMENT:
        return None
    return dropping(view.changes(Role.PRODUCT), name) if by_test else None


@diff_signal
def test_calls_with_old_signature(view: View) -> Quote | None:
    missing = view.bundle.missing
    direct = (
        missing
        and missing.kind is MissingKind.ARGUMENT
        and not view.bundle.crash
        and not view.is_assertion
        and not view.bundle.misfits_library
    )
    return first(each.at for each in view.reached) if direct else None


@diff_signal
def diff_retires_word_that_test_uses(view: View) -> Quote | None:
    return first(
        Quote(e.retires, e.at.path, e.at.line)
        for e in view.changes(Role.PRODUCT)
        if e.retires and not e.is_tweak
    )


@diff_signal
def diff_adds_the_raise(view: View) -> Quote | None:
    """The crash is at a `raise` that the change adds, not at one that it rewords."""
    crash = view.bundle.crash
    if not crash or not RAISES.search(crash.text) or not view.is_added(crash):
        return None
    there = [each for each in view.reached if each.link is Link.AT_FRAME]
    return crash if there and not RAISES.search(text_of(there[0].hunk.removed)) else None


@diff_signal
def deprecation_took_its_course(view: View) -> Quote | None:
    about = view.says(_DEPRECATED) or _DEPRECATED.search(
        view.bundle.test.text if view.bundle.test else ""
    )
    lines = ((each, line) for each in view.nearby for line in each.hunk.added + each.hunk.removed)
    return (
        first(quote(each, line) for each, line in lines if _DEPRECATED.search(line.text))
        if about
        else None
    )


@source_signal
def test_double_has_old_signature(view: View) -> Quote | None:
    called = _CALLEE.search(view.message) if view.bundle.missing else None
    return view.headline if called and re.search(rf"def {called[1]}\(", view.test_text) else None


@diff_signal
def failing_test_is_new_or_edited(view: View) -> Quote | None:
    """A new test on which the product crashes has found a fault."""
    is_in_change = any(each.link >= Link.ON_STACK for each in view.reached)
    has_crashed = is_in_change or product_code_crashed(view)
    return view.statement if view.is_added(view.statement) and not has_crashed else None


@diff_signal
def error_quotes_an_edit_to_a_helper(view: View) -> Quote | None:
    """The error quotes an edit in a test's helper, such as a page object's new locator."""
    edits = (each for each in view.changes(Role.TEST) if each.link >= Link.REACHED)
    helpers = (each for each in edits if each.hunk.removed and each.hunk.path != view.test.file)
    return introducing(helpers, telling(tokens(view.message[:1000])))


def _swaps_a_value(each: RankedHunk) -> bool:
    sides = (each.hunk.removed, each.hunk.added)
    before, after = ([_LITERAL.sub("", line.text) for line in side] for side in sides)
    return bool(before) and before == after and not each.is_tweak
