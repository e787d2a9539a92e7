"""The short form: tables for the terminal, and Markdown for the job summary."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from ....schemas.health import Health, ListedTest, Listing, Run
from ....schemas.history import Outcome
from ...shared.text import count
from ..entries import SQUARES
from ..markdown import code, details
from .wording import extent, harm, headline, label, or_earlier, past, tally

LETTERS = "P passed, F failed, R passed on a retry; oldest first."
_LETTERS_SHOWN, _SQUARES_SHOWN = 20, 10


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


class _List(NamedTuple):
    title: str
    column: str  # names what `fact` gives
    listing: Listing
    fact: Callable[[ListedTest], str]

    @property
    def heading(self) -> str:
        shown, total = len(self.listing.tests), self.listing.total
        return f"{self.title} ({shown:,} of {total:,})" if shown < total else self.title


def tables(health: Health) -> list[Table]:
    found: list[Table] = []
    for each in _lists(health, label):
        columns = [each.column, "Outcomes", "Test", "Owner"]
        rows = [
            [each.fact(test), _outcomes(test)[-_LETTERS_SHOWN:], test.id, " ".join(test.owners)]
            for test in each.listing.tests
        ]
        width = len(columns) if any(row[-1] for row in rows) else -1
        found.append(Table(each.heading, columns[:width], [row[:width] for row in rows]))
    return found


def markdown(health: Health) -> str:
    sections = [
        "\n".join([f"**{each.heading}**\n", *(_item(each, test) for test in each.listing.tests)])
        for each in _lists(health, _linked)
    ]
    top = f"**{headline(health)}** {extent(health)} · {tally(health)}"
    folded = details("The suite's health", "\n\n".join(sections)) if sections else ""
    return f"\n---\n\n{top}\n\n{folded}\n"


def _lists(health: Health, name: Callable[[Run], str]) -> list[_List]:
    def flaked(test: ListedTest) -> str:
        return harm(test.flakes) if test.flakes else ""

    def broke(test: ListedTest) -> str:
        if not (found := test.last_break):
            return ""
        return f"{name(found.since)}{or_earlier(found)}, {count(found.runs, 'run')}"

    def recovered(test: ListedTest) -> str:
        return f"{name(test.passing_since or test.last_ran)}, was {past(test)}"

    def stopped(test: ListedTest) -> str:
        return f"{name(test.last_ran)}, was {past(test)}"

    lists = (
        _List("Flakiest", "Caused", health.flaky, flaked),
        _List("Broken longest", "Red since", health.broken, broke),
        _List("Recovered", "Passing since", health.recovered, recovered),
        _List("No longer run", "Last ran at", health.stopped, stopped),
    )
    return [each for each in lists if each.listing.total]


def _item(within: _List, test: ListedTest) -> str:
    strip = "".join(SQUARES[Outcome(each)] for each in _outcomes(test)[-_SQUARES_SHOWN:])
    owners = " ".join(map(code, test.owners[:5]))
    parts = [f"{strip} {code(test.id)}", f"{within.column.lower()} {within.fact(test)}", owners]
    return f"- {' · '.join(filter(None, parts))}"


def _outcomes(test: ListedTest) -> str:
    """Of the runs in which it ran."""
    return "".join(each for each in test.outcomes if each in SQUARES)


def _linked(run: Run) -> str:
    url = run.commit_url or run.url
    return f"[{label(run)}]({quote(url, safe=':/?#&=%')})" if url else label(run)
