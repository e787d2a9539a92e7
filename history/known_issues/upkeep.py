"""Names the entries of `.whyred.toml` that have expired, or that the default branch outgrew."""

import re
from collections.abc import Callable, Iterator, Sequence

from ...plumbing.text import shorten
from ...schemas.history import Outcome
from ...schemas.known import KNOWN_FILE, KnownIssue
from ...schemas.run import Failure
from .register import Register, names

_FEWEST_QUIET_RUNS = 10
_RED = re.compile(f"[{Outcome.FAILED}{Outcome.RETRIED}]+")


def notices(
    register: Register, failures: Sequence[Failure], rows_of: Callable[[str], list[str]]
) -> Iterator[str]:
    """`rows_of` gives the default branch's outcomes for each test whose id has a given part."""
    yield from register.notices
    for issue in register.issues:
        if issue.until < register.today:
            yield f"{_entry(issue)} expired on {issue.until}, and excuses nothing."
        elif not any(names(issue, each.test) for each in failures) and (
            why := _needless(rows_of(issue.test))
        ):
            yield f"{_entry(issue)} is no longer needed: {why}."


def _needless(rows: list[str]) -> str:
    """Say why an entry can go, given its tests' outcomes, or return "" if it may be needed.

    A test that the history never had may be another package's, so nothing is said of it.
    """
    current = [row for row in rows if not row.endswith(Outcome.ABSENT * _FEWEST_QUIET_RUNS)]
    if not current:
        return "the default branch has ceased to run that test" if rows else ""
    quiet: list[int] = []
    for row in current:
        gaps = [gap.count(Outcome.PASSED) for gap in _RED.split(row)]
        # A rare flake is quiet for long, and has only gone once it is far quieter than it was.
        if gaps[-1] < max(_FEWEST_QUIET_RUNS, 2 * max(gaps[1:-1], default=0)):
            return ""
        quiet.append(gaps[-1])
    return f"it passed in its last {min(quiet)} runs on the default branch"


def _entry(issue: KnownIssue) -> str:
    return f"The entry for `{shorten(issue.test, 120).replace('`', chr(39))}` in `{KNOWN_FILE}`"
