"""These signals show that something outside the product and its tests broke the run."""

import re

from ....ecosystems.languages import in_any_language
from ....plumbing.words import tokens, words
from ....schemas.bundle import MissingKind, Quote
from ....schemas.change import Role
from . import refusals
from .registry import diff_signal, signal, source_signal
from .view import TIMED_OUT, View, dropping, first, quote

_NETWORK = in_any_language(
    lambda each: each.network,
    r"ECONN(?:REFUSED|RESET|ABORTED)|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E(?:HOST|NET)UNREACH"
    r"|(?i:connection (?:refused|reset|timed out)|name resolution|network is unreachable)",
)
_OVERLOADED = re.compile(r"(?i)service unavailable|bad gateway|gateway time-?out|too many requests")
_SYSTEM_PATH = re.compile(r"(?i:no such file).{0,60}['\" ]/(?:usr|opt|etc|var|mnt|srv|run|dev)/")


@signal
def network_error(view: View) -> Quote | None:
    """The network failed. An HTTP status in an assertion is the product's own answer."""
    return view.machine_says(_NETWORK) or (
        None if view.is_assertion else view.machine_says(_OVERLOADED)
    )


@signal
def machine_resource_unavailable(view: View) -> Quote | None:
    return view.machine_says(refusals.EXHAUSTED)


@signal
def process_killed(view: View) -> Quote | None:
    return view.machine_says(refusals.KILLED)


@signal
def worker_died_outside_the_change(view: View) -> Quote | None:
    return None if view.reached else view.says(refusals.DIED)


@diff_signal
def worker_died_in_changed_code(view: View) -> Quote | None:
    return first(each.at for each in view.reached) if view.says(refusals.DIED) else None


@signal
def program_or_system_data_missing(view: View) -> Quote | None:
    return view.machine_says(refusals.NOT_INSTALLED)


@signal
def access_denied(view: View) -> Quote | None:
    return view.machine_says(refusals.DENIED)


@signal
def environment_variable_missing(view: View) -> Quote | None:
    missing = view.bundle.missing
    named = missing and missing.kind is MissingKind.KEY and missing.name.isupper()
    read = any(name in tokens(view.message) for name in view.variables_read)
    return view.headline if (named and "environ" in view.test.error.stack) or read else None


@source_signal
def crash_concerns_environment_variable(view: View) -> Quote | None:
    """Code that the change left alone choked on something that it takes from the environment."""
    crash = view.bundle.crash
    if crash is None or view.is_added(crash):
        return None
    about = words(f"{view.headline.text} {crash.text}") - words(crash.path)
    return first(Quote(name) for name in sorted(view.variables_read) if about & words(name))


@signal
def system_path_missing(view: View) -> Quote | None:
    return view.says(_SYSTEM_PATH)


@signal
def error_never_entered_project(view: View) -> Quote | None:
    bundle = view.bundle
    outside = bundle.raised_in_library and not bundle.frames and not view.is_assertion
    return view.headline if outside and not view.says(TIMED_OUT) else None


@diff_signal
def setup_change_touches_variable_that_code_reads(view: View) -> Quote | None:
    changes = view.changes(Role.SETUP)
    read = view.variables_read if changes else set[str]()
    return first(
        quote(each, line)
        for each in changes
        for line in each.hunk.lines
        if read & tokens(line.text)
    )


@diff_signal
def setup_change_matches_error(view: View) -> Quote | None:
    if view.is_assertion or view.says(TIMED_OUT):
        return None
    said = words(view.message[:600]) - words(view.analysis.keys.type)
    changes = view.changes(Role.SETUP, Role.DEPENDENCIES)
    lines = ((each, line) for each in changes for line in each.hunk.added + each.hunk.removed)
    missing = view.bundle.missing
    return dropping(changes, tokens(missing.name) if missing else frozenset()) or first(
        quote(each, line)
        for each, line in lines
        if {w for w in said & words(line.text) if not w[0].isdigit()}
    )


@diff_signal
def only_setup_changed(view: View) -> Quote | None:
    is_alone = not view.changes(Role.PRODUCT, Role.TEST) or (view.bundle.test and not view.nearby)
    return (
        first(each.at for each in view.changes(Role.SETUP, Role.DEPENDENCIES)) if is_alone else None
    )
