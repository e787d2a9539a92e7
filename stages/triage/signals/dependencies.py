"""These signals show that a package which the project uses is missing, or has changed."""

import re

from ....schemas.bundle import Link, Quote
from ....schemas.change import text_of
from .registry import diff_signal, signal
from .view import RAISES, TIMED_OUT, View, first

_WARNING = re.compile(r"(?:Deprecat\w*|Future|Removed\w*)Warning\b")


@signal
def third_party_code_missing(view: View) -> Quote | None:
    missing = view.bundle.missing
    return view.headline if missing and not missing.ours else None


@signal
def call_no_longer_fits_a_library(view: View) -> Quote | None:
    """Code that the change left alone uses what a library's class or function lacks."""
    at = view.bundle.crash or view.statement
    is_changed = view.is_added(at) or any(each.link is Link.AT_FRAME for each in view.reached)
    return view.headline if view.bundle.misfits_library and not is_changed else None


@signal
def library_warns_of_a_change(view: View) -> Quote | None:
    crash, added = view.bundle.crash, text_of(line for e in view.hunks for line in e.hunk.added)
    is_ours = (crash and RAISES.search(crash.text)) or "warn(" in added
    return None if is_ours else view.says(_WARNING)


@signal
def library_raised_outside_the_change(view: View) -> Quote | None:
    is_plain = not (view.is_assertion or view.says(TIMED_OUT))
    is_beside = view.bundle.diff and all(each.link < Link.ON_STACK for each in view.reached)
    return view.headline if view.bundle.raised_in_library and is_plain and is_beside else None


@signal
def package_in_the_error_changed(view: View) -> Quote | None:
    return _upgrade(view, Link.ON_STACK)


@signal
def imported_package_changed(view: View) -> Quote | None:
    return None if view.edited else _upgrade(view, Link.IMPORTED)


@diff_signal
def change_moves_a_package_that_test_loads(view: View) -> Quote | None:
    moved = (each.upgrade for each in view.bundle.upgrades if each.link and each.upgrade.path)
    return None if view.edited else first(Quote(str(e), e.path, e.line) for e in moved)


def _upgrade(view: View, link: Link) -> Quote | None:
    tied = (each.upgrade for each in view.bundle.upgrades if each.link is link)
    return first(Quote(str(each), each.path, each.line) for each in tied)
