"""Evidence that the change broke the product by accident."""

import math
import re
from http import HTTPStatus

from ....schemas.bundle import Link, MissingKind, Quote, Reached
from ....schemas.change import Role
from ...shared.languages import in_any_language
from ...shared.text.words import tokens, words
from .dependencies import call_no_longer_fits_a_library
from .registry import diff_signal, signal, source_signal
from .view import RAISES, TIMED_OUT, View, first, quote

_CONTROL = re.compile(r"\b(?:return|continue|break|while|acquire|wait|Promise)\b")
_SLIP = in_any_language(lambda each: each.slips)
_UNPARSABLE = in_any_language(lambda each: each.unparsable, "unexpected token")
_RELAYED_SLIP = re.compile(rf"(?:{_SLIP.pattern})[(:]")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_HTTP_STATUSES = frozenset(HTTPStatus)
_GARBAGE = re.compile(r"\bNaN\b|\[object \w+\]|Invalid Date|\w ?undefined|undefined ?\w")
_PAST_BUG = re.compile(r"(?i)regression|/(?:issues|pull)/\d|(?:issue|bug|gh)[ _#-]*\d|#\d{2,}\b")


@diff_signal
def change_reaches_test(view: View) -> Quote | None:
    return first(each.at for each in view.reached)


@diff_signal
def change_is_out_of_reach(view: View) -> Quote | None:
    is_beyond = view.bundle.diff and view.bundle.diff.reached is Reached.NO
    return view.headline if is_beyond and not view.reached else None


@diff_signal
def crash_on_changed_line(view: View) -> Quote | None:
    crash = product_code_crashed(view)
    return first(each.at for each in view.reached if each.link >= Link.ON_STACK) if crash else None


@signal
def product_code_crashed(view: View) -> Quote | None:
    crash = view.bundle.crash
    if call_no_longer_fits_a_library(view):
        return None
    if crash is None and view.is_assertion and view.bundle.missing is None:
        return view.says(_RELAYED_SLIP)
    slipped = _SLIP.search(view.analysis.keys.type)
    return crash if crash and slipped and not RAISES.search(crash.text) else None


@signal
def output_shows_a_crash(view: View) -> Quote | None:
    """A server or a thread died, and the test saw only what followed."""
    lines = view.test.output.split("\n") if not product_code_crashed(view) else []
    return first(
        Quote(line.strip())
        for line in lines
        if _RELAYED_SLIP.search(line) and line.strip() not in view.message
    )


@signal
def product_uses_missing_name(view: View) -> Quote | None:
    missing, crash = view.bundle.missing, view.bundle.crash
    if (
        not missing
        or not missing.ours
        or missing.kind is MissingKind.KEY
        or view.bundle.misfits_library
    ):
        return None
    name = tokens(missing.name)
    if crash and name & tokens(crash.text):
        return crash
    if name & tokens(view.test_text):
        return None
    return crash or (
        view.headline if view.is_assertion else None
    )  # The test only relays the error.


@diff_signal
def change_edits_what_test_runs(view: View) -> Quote | None:
    return first(each.at for each in view.edited)


@diff_signal
def stuck_in_changed_code(view: View) -> Quote | None:
    stuck = view.says(TIMED_OUT)
    return first(each.at for each in view.reached if each.link >= Link.ON_STACK) if stuck else None


@diff_signal
def timeout_follows_new_control_flow(view: View) -> Quote | None:
    lines = ((each, line) for each in view.reached[:3] for line in each.hunk.added)
    return (
        first(quote(*each) for each in lines if _CONTROL.search(each[1].text))
        if view.says(TIMED_OUT)
        else None
    )


@diff_signal
def diff_tweaks_logic(view: View) -> Quote | None:
    return first(each.at for each in view.reached[:3] if each.is_tweak)


@diff_signal
def tweak_stands_alone(view: View) -> Quote | None:
    """A tweak that is the whole of its hunk, so that no larger plan explains it."""
    alone = (
        each for each in view.reached[:3] if len(each.hunk.added) <= len(each.hunk.removed) == 1
    )
    return first(each.at for each in alone if each.is_tweak)


@diff_signal
def diff_rewrites_logic(view: View) -> Quote | None:
    return first(
        each.at
        for each in view.reached[:1]
        if len(each.hunk.removed) > 1 and len(each.hunk.added) > 1
    )


@signal
def project_code_does_not_load(view: View) -> Quote | None:
    missing = view.bundle.missing
    if missing and missing.ours and missing.kind is MissingKind.MODULE:
        return view.headline
    return None if "JSON" in view.message else view.says(_UNPARSABLE)


@signal
def result_is_garbage(view: View) -> Quote | None:
    actual = view.bundle.comparison.actual
    return Quote(actual) if _GARBAGE.search(actual) else None


@signal
def docs_still_promise_it(view: View) -> Quote | None:
    revised = any(view.title & words(each.hunk.text) for each in view.changes(Role.DOCS))
    return None if revised else first(view.bundle.promises)


@diff_signal
def nothing_announces_the_change(view: View) -> Quote | None:
    about = view.title | words(" ".join(sorted(view.only_actual | view.only_expected)))
    said = view.changes(Role.DOCS, Role.TEST) or any(
        about & words(text) for _, text in view.commits
    )
    return None if said else first(each.at for each in view.edited)


@diff_signal
def edit_rides_on_dependency_update(view: View) -> Quote | None:
    return first(each.at for each in view.edited) if view.changes(Role.DEPENDENCIES) else None


@signal
def result_is_off_by_a_hair(view: View) -> Quote | None:
    comparison = view.bundle.comparison
    match [_NUMBER.findall(side) for side in (comparison.expected, comparison.actual)]:
        case [[one], [other]] if one != other and float(one) not in _HTTP_STATUSES:
            return Quote(other) if math.isclose(float(one), float(other), rel_tol=0.005) else None
        case _:
            return None


@diff_signal
def no_edited_logic_is_in_sight(view: View) -> Quote | None:
    """Weaker than "out of reach": the reach may be unknown."""
    logic = (each for each in view.hunks if each.is_logic and each.hunk.role is Role.PRODUCT)
    return None if any(each.bears_on_failure for each in logic) else view.headline


@diff_signal
def change_edits_no_logic(view: View) -> Quote | None:
    code = view.changes(Role.PRODUCT, Role.TEST)
    is_whole = view.bundle.diff and view.bundle.diff.total == len(view.hunks)
    return view.headline if is_whole and not any(e.is_logic or e.retires for e in code) else None


@diff_signal
def change_edits_what_test_calls(view: View) -> Quote | None:
    called = tokens(view.test_text)
    return first(e.at for e in view.reached if e.is_logic and e.definition in called)


@source_signal
def test_guards_a_past_bug(view: View) -> Quote | None:
    lines = view.lines_of(view.body) if view.body and view.reached else []
    return first(at for at in lines if _PAST_BUG.search(at.text))


@diff_signal
def product_raised_in_changed_code(view: View) -> Quote | None:
    """An exception that the test did not ask for, and that the change does not add."""
    crash = view.bundle.crash
    is_new = crash and RAISES.search(crash.text) and view.is_added(crash)
    return crash if view.edited and not (view.is_assertion or is_new) else None


@diff_signal
def change_edits_logic_that_test_loads(view: View) -> Quote | None:
    """Plugins and subclasses run without being named."""
    return first(each.at for each in view.nearby if each.is_logic)
