"""Writes a suite's health in short: lines for the terminal, and Markdown for the job summary."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from ....plumbing.text import count
from ....schemas.health import Health, ListedTest, Run
from ....schemas.history import Outcome
from ..entries import SQUARES
from ..markdown import code, details
from .wording import extent, headline, label, or_earlier, past, tally

_LETTERS_SHOWN, _SQUARES_SHOWN, _OWNERS_SHOWN = 20, 10, 5
LETTERS = f"P passed, F failed, R passed on a retry; up to {_LETTERS_SHOWN} runs, oldest first."

_Naming = Callable[[Run], str]


class _Item(NamedTuple):
    test: ListedTest
    fact: str  # why it is in its list

    @property
    def outcomes(self) -> str:
        """Returns the test's outcomes, without the runs that skipped or lacked it."""
        return "".join(each for each in self.test.outcomes if each in SQUARES)


def lines(health: Health) -> Iterator[tuple[str, list[str]]]:
    """Returns each list's heading and lines. An id is never wrapped, so that it can be copied."""
    width = min(len(health.runs), _LETTERS_SHOWN)
    for heading, items in _lists(health, label):
        found: list[str] = []
        for item in items:
            found.append(f"  {item.outcomes[-width:]:>{width}}  {item.test.id}")
            found.append(" " * (width + 4) + " · ".join([item.fact, *item.test.owners]))
            if item.test.trigger:
                found.append(" " * (width + 4) + f"fails on demand with {item.test.trigger}")
        yield heading, found


def markdown(health: Health) -> str:
    sections = [
        "\n".join([f"**{heading}**\n", *map(_bullet, items)])
        for heading, items in _lists(health, _linked)
    ]
    top = f"**{headline(health)}** {extent(health)} · {tally(health)}"
    folded = details("The suite's health", "\n\n".join(sections)) if sections else ""
    return f"\n---\n\n{top}\n\n{folded}\n"


def _lists(health: Health, name: _Naming) -> Iterator[tuple[str, list[_Item]]]:
    for title, listing, fact in (
        ("Flakiest", health.flaky, _flaked),
        ("Broken longest", health.broken, _broke),
        ("Recovered", health.recovered, _recovered),
        ("No longer run", health.stopped, _stopped),
    ):
        if listing.total:
            part = f" ({len(listing.tests):,} of {listing.total:,})" if listing.left_out else ""
            yield title + part, [_Item(test, fact(test, name)) for test in listing.tests]


def _flaked(test: ListedTest, _: _Naming) -> str:
    builds, retries = (test.flakes.builds, test.flakes.retries) if test.flakes else (0, 0)
    return count(builds, "red build") + (f", {retries} saved by a retry" if retries else "")


def _broke(test: ListedTest, name: _Naming) -> str:
    if not (found := test.last_break):
        return ""
    return f"red since {name(found.since)}{or_earlier(found)}, for {count(found.runs, 'run')}"


def _recovered(test: ListedTest, name: _Naming) -> str:
    return f"passing since {name(test.passing_since or test.last_ran)}, was {past(test)}"


def _stopped(test: ListedTest, name: _Naming) -> str:
    return f"last ran at {name(test.last_ran)}, was {past(test)}"


def _bullet(item: _Item) -> str:
    strip = "".join(SQUARES[Outcome(each)] for each in item.outcomes[-_SQUARES_SHOWN:])
    owners = map(code, item.test.owners[:_OWNERS_SHOWN])
    trigger = [f"fails on demand with {code(item.test.trigger)}"] if item.test.trigger else []
    return " · ".join([f"- {strip} {code(item.test.id)}", item.fact, *trigger, *owners])


def _linked(run: Run) -> str:
    url = run.commit_url or run.url
    return f"[{label(run)}]({quote(url, safe=':/?#&=%')})" if url else label(run)
