"""These errors name their own cause. None counts if the change rewrites what the test runs."""

import re
from datetime import date

from ....schemas.bundle import Quote, Trait
from .refusals import EXPIRED
from .registry import signal, source_signal
from .view import View, first, marked

_RATE_LIMIT = re.compile(r"(?i)rate.?limit\w* (?:exceeded|reached)|RateLimitError|Throttling\w")
_CREDENTIAL = re.compile(r"(?i)cert|\.pem\b|\.crt\b|token|jwt")
_DATE = re.compile(r"\b(20\d\d)(?:-|, )(1[0-2]|0?[1-9])(?:-|, )([12]\d|3[01]|0?[1-9])(?!\d)")
_QUERY = re.compile(r"(?i:\bselect\b.+\bfrom\b)|\.objects\.|\.query\b|\.findMany\(|\.findAll\(")
_ORDERED = re.compile(r"(?i)order.?by|\bordering\b|\bsort")
_PORT_TAKEN = re.compile(r"EADDRINUSE|(?i:(?:address|port)\b.{0,20}already in use)")
_FIXED_PORT = re.compile(
    r"""(?i:port\w*\W{1,8}|listen\(|localhost\W{1,3}|\d\.1\W{1,3})[1-9]\d{3,4}\b"""
)
_COUNTEREXAMPLE = re.compile(
    r"Falsifying example|Failing test case: |Counterexample: |Property failed after"
)
_DEADLOCK = re.compile(r"(?i)deadlock (?:detected|found)|could not serialize access")


@signal
def rate_limit_reached(view: View) -> Quote | None:
    return None if view.is_assertion or view.edited else view.machine_says(_RATE_LIMIT)


@signal
def credential_expired(view: View) -> Quote | None:
    return None if view.edited or tests_own_credential_expired(view) else view.says(EXPIRED)


@source_signal
def tests_own_credential_expired(view: View) -> Quote | None:
    is_own = _CREDENTIAL.search(view.test_text) and not view.variables_read
    return view.says(EXPIRED) if is_own and not view.edited else None


@source_signal
def date_rolled_over(view: View) -> Quote | None:
    """The two sides are a day apart, and a clock that nothing pins was read."""
    code, sides = (*view.test_code, *view.product), view.bundle.comparison
    days = [_day(each) for each in (sides.expected, sides.actual)]
    if view.edited or marked(code, Trait.PINNED) or not all(days):
        return None
    return first(marked(code, Trait.CLOCK)) if abs(days[0] - days[1]) == 1 else None


@source_signal
def rows_came_without_an_order(view: View) -> Quote | None:
    code = (*view.test_code, *(each for each in view.product if each.distance <= 2))
    if view.edited or not view.is_reordered:
        return None
    queries = (each for each in code if not _ORDERED.search(each.text))
    return first(at for each in queries for at in view.lines_of(each) if _QUERY.search(at.text))


@source_signal
def tests_fixed_port_is_taken(view: View) -> Quote | None:
    lines = (at for each in view.test_code for at in view.lines_of(each))
    is_taken = view.says(_PORT_TAKEN) and not view.edited
    return first(at for at in lines if _FIXED_PORT.search(at.text)) if is_taken else None


@signal
def random_search_found_a_counterexample(view: View) -> Quote | None:
    is_found = _COUNTEREXAMPLE.search(f"{view.message}\n{view.test.error.stack}")
    return (
        view.headline if is_found and not (view.edited or view.is_added(view.statement)) else None
    )


@signal
def transactions_collided(view: View) -> Quote | None:
    return view.machine_says(_DEADLOCK)


def _day(text: str) -> int:
    """Returns the ordinal of the first date in a text, or 0 if it has none."""
    if not (found := _DATE.search(text)):
        return 0
    year, month, day = map(int, found.groups())
    return date(year, month, 1).toordinal() + day
