"""These signals show that the change broke the product by accident."""

import re

from ....ecosystems.languages import in_any_language
from ....plumbing.words import tokens
from ....schemas.bundle import MissingKind, Quote
from ....schemas.change import Role
from ....schemas.history import Outcome
from .dependencies import call_no_longer_fits_a_library
from .registry import diff_signal, signal, source_signal
from .view import RAISES, TIMED_OUT, View, first, quote

_CONTROL = re.compile(r"\b(?:return|continue|break|while|acquire|wait|Promise)\b")
_SLIP = in_any_language(lambda each: each.slips)
_UNPARSABLE = in_any_language(lambda each: each.unparsable, "unexpected token")
_RELAYED_SLIP = re.compile(rf"(?:{_SLIP.pattern})[(:]")
_PAST_BUG = re.compile(r"(?i)regression|/(?:issues|pull)/\d|(?:issue|bug|gh)[ _#-]*\d|#\d{2,}\b")


@diff_signal
def change_reaches_test(view: View) -> Quote | None:
    return first(each.at for each in view.reached) if view.has_source else None


@diff_signal
def change_shares_names_with_failure(view: View) -> Quote | None:
    """Without the source, shared names are all that can tie a hunk to the test."""
    return None if view.has_source else first(each.at for each in view.reached)


@diff_signal
def change_rewrites_product_logic(view: View) -> Quote | None:
    rewritten = (each.at for each in view.possibly_reached if each.is_logic and each.hunk.removed)
    return None if view.has_source else first(rewritten)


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
    return first(each.at for each in view.edited) if view.has_source else None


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


@signal
def project_code_does_not_load(view: View) -> Quote | None:
    missing = view.bundle.missing
    if missing and missing.ours and missing.kind is MissingKind.MODULE:
        return view.headline
    return None if "JSON" in view.message else view.says(_UNPARSABLE)


@diff_signal
def no_edited_logic_is_in_sight(view: View) -> Quote | None:
    """The test runs no edited logic. Code that could not be traced or parsed is no evidence."""
    bundle, code = view.bundle, view.changes(Role.PRODUCT, Role.TEST)
    if not view.has_source:
        return None if any(each.is_logic for each in code) else view.headline
    is_near = any(each.is_logic and each.bears_on_failure for each in code)
    is_unread = any(each.hunk.path in bundle.unfollowed for each in code)
    return view.headline if (bundle.test or bundle.frames) and not (is_near or is_unread) else None


@diff_signal
def passed_last_time_with_the_same_logic(view: View) -> Quote | None:
    was_green = view.analysis.outcomes.endswith(Outcome.PASSED)
    return no_edited_logic_is_in_sight(view) if was_green else None


@source_signal
def test_guards_a_past_bug(view: View) -> Quote | None:
    lines = view.lines_of(view.body) if view.body and view.reached else []
    return first(at for at in lines if _PAST_BUG.search(at.text))
