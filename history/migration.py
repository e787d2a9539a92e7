"""Brings a history that an earlier release wrote up to date, and gives its tests today's ids."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from ..plumbing.sanitise import clean, identity, sanitise
from ..plumbing.secrets import REDACTED
from ..schemas.history import History, Outcome
from .outcomes import WORST_LAST

_ID_DIGEST = re.compile(r" #[0-9a-f]{8}$")
LOST_LETTER = "\N{REPLACEMENT CHARACTER}"


def migrated(history: History) -> History:
    """Hide the secrets that an earlier release missed, and mark the errors that it read roughly."""
    hidden = ((old, sanitise(old) if REDACTED in old else identity(old)) for old in history.tests)
    history = _renamed(history, {old: new for old, new in hidden if old != new})
    # Every later release records a run's time or its reports.
    first_release = {run.number for run in history.runs if not (run.time or run.reports)}
    errors = {
        test: [
            replace(
                error,
                sample=sanitise(error.sample),
                is_rough=error.is_rough or first_release.issuperset(error.runs),
            )
            for error in stored
        ]
        for test, stored in history.errors.items()
    }
    return replace(history, errors=errors)


def with_todays_ids(history: History, present: Iterable[str]) -> History:
    """Rename the tests that were stored under another redaction, or another decoding, of an id.

    `present` are a run's ids as reported. A stored id that fits several of them stays, since
    nothing says which of them failed.
    """
    reported = set(present)
    undecoded = [test for test in reported if LOST_LETTER in test]
    names: dict[str, str] = {}
    for stored in history.tests.keys() - reported:
        if REDACTED in stored and not _ID_DIGEST.search(stored):
            pattern = re.compile(".+".join(map(re.escape, stored.split(REDACTED))), re.DOTALL)
            fitting = [test for test in reported if pattern.fullmatch(clean(test))]
        elif stored.isascii() or LOST_LETTER in stored:
            continue
        else:
            fitting = [test for test in undecoded if ascii_outline(test) == ascii_outline(stored)]
        if len(fitting) == 1:
            names[stored] = identity(fitting[0])
    return _renamed(history, names)


def _renamed(history: History, names: Mapping[str, str]) -> History:
    """Move each test's past to its new id. Where that has a past too, the worse outcome counts."""
    if not names:
        return history
    rows, errors = dict(history.tests), dict(history.errors)
    for old, new in names.items():
        both = rows.pop(old), rows.get(new, "")
        columns = zip(
            *(row.rjust(max(map(len, both)), Outcome.ABSENT) for row in both), strict=True
        )
        rows[new] = "".join(max(letters, key=WORST_LAST.index) for letters in columns)
        if old in errors:
            errors[new] = [*errors.pop(old), *errors.get(new, ())]
    return replace(history, tests=rows, errors=errors)


def ascii_outline(text: str) -> str:
    """Return what is the same in a text whichever way its other letters were decoded."""
    return re.sub(r"[^\x00-\x7f]+", LOST_LETTER, text)
