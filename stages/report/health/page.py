"""Writes the health page, as one file that loads nothing and runs no script but its own."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ....plumbing.sanitise import sanitise
from ....plumbing.text import count
from ....schemas.health import Health, Run
from ....schemas.history import Outcome
from . import wording

_TEMPLATES = Path(__file__).with_name("templates")
_WINDOW = 10  # runs, over which the share of green ones is taken
# Outcomes differ in height, so that a strip can be read without colour.
_HEIGHTS = {Outcome.SKIPPED: 1, Outcome.PASSED: 5, Outcome.RETRIED: 11, Outcome.FAILED: 18}


def page(health: Health, name: str) -> str:
    """Writes the page. `name` is the suite's name, in a project that has several."""
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    lists = (health.broken, health.flaky, health.recovered, health.stopped)
    return templates.get_template("page.html").render(
        health=health,
        name=sanitise(name),
        digest=_digest,
        owners=sorted({owner for each in lists for test in each.tests for owner in test.owners}),
        window=_WINDOW,
        curve=_curve(health.runs),
        flaked=sum(0 < run.failed == run.flakes for run in health.runs),
        words=wording,
        count=count,
        bars=cache(_bars),
        day=_day,
    )


def _digest(text: str) -> str:
    """Returns the hash by which the page's policy allows its own style or script."""
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def _bars(outcomes: str) -> dict[Outcome, str]:
    """Draws an SVG path for each kind of outcome in a strip. A run is one unit wide."""
    return {
        outcome: "".join(f"M{n}.5 18v-{height}" for n, e in enumerate(outcomes) if e == outcome)
        for outcome, height in _HEIGHTS.items()
        if outcome in outcomes
    }


def _curve(runs: Sequence[Run]) -> str:
    """Returns SVG points for the moving share of green runs. The top of the chart is at 0."""
    windows = (runs[max(0, end - _WINDOW) : end] for end in range(1, len(runs) + 1))
    heights = [100 - 100 * sum(run.is_green for run in each) // len(each) for each in windows]
    points = [f"{n}.5,{height}" for n, height in enumerate(heights)]
    return " ".join([f"0,{heights[0]}", *points, f"{len(runs)},{heights[-1]}"]) if runs else ""


def _day(time: datetime | None) -> str:
    return f"{(utc := time.astimezone(UTC)).day} {utc:%b %Y}" if time else ""
