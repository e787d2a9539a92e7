"""Names the lines that race: the paused ones, and one that something else runs meanwhile."""

import re
from collections.abc import Iterator
from itertools import islice

from ....ecosystems.roles import role_of
from ....plumbing.sanitise import sanitise
from ....schemas.change import Role
from ....schemas.disturbance import MAIN, Disturbance, Pause
from ....schemas.proof import Side
from .search import Search

Place = tuple[str, int]

_ATTRIBUTE = re.compile(r"\b(?:self|cls|this)\.(\w+)")
_INITIALISES = re.compile(r"(?:self|this)\.\w+ = ")


def sides_of(search: Search, trigger: Disturbance) -> tuple[Side, ...]:
    """A race against the clock has only one side."""
    places = [(each.path, each.line) for each in trigger.pauses]
    if len(places) == 1:
        places += islice((e for e in _meanwhile(search, trigger.pauses[0]) if e != places[0]), 1)
    return tuple(Side(*at, sanitise(search.text(*at), 160)) for at in dict.fromkeys(places))


def _meanwhile(search: Search, pause: Pause) -> Iterator[Place]:
    """Yields the lines that may be the other side, the likeliest first.

    A thread that is held runs nothing meanwhile, so its own callers and callees are no side.
    """
    bundle, sites = search.case.bundle, search.record.sites
    there = [e.thread for e in sites if (e.path, e.line) == (pause.path, pause.line)]
    held = pause.thread or next((each for each in there if each != MAIN), MAIN)
    others = [(each.path, each.line) for each in reversed(sites) if each.thread != held]
    test_goes_on = held != MAIN or not search.pauses_block
    crash = bundle.crash and (bundle.crash.path, bundle.crash.line)
    if crash and (test_goes_on or crash in others):
        yield crash
    names = set(_ATTRIBUTE.findall(search.text(pause.path, pause.line)))
    for path, line in others:
        text = search.text(path, line) if path == pause.path else ""
        if names & set(_ATTRIBUTE.findall(text)) and (held == MAIN or not _INITIALISES.match(text)):
            yield path, line
    if not test_goes_on:
        yield from sorted(others, key=lambda at: (at[0] != pause.path, role_of(at[0]) is Role.TEST))
    elif bundle.statement:
        yield bundle.statement.path, bundle.statement.line
