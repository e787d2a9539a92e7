"""`whyred history`."""

from collections.abc import Sequence
from pathlib import Path

from ..machine.job import Inputs, Job
from ..stages.analyse import store
from ..stages.analyse.outcomes import decided, flakiness, streak
from ..stages.analyse.timeline import Timeline
from ..stages.shared.checkout.files import Checkout
from ..stages.shared.text import count
from .jobs import announce, record
from .terminal import say, table, warn

_SHOWN_RUNS = 20


def add(reports: Sequence[str], file: Path, repo: Path) -> int:
    checkout = Checkout(repo)
    added: set[str] = set()
    status = 0
    for report in reports:
        job = Job(Inputs(reports=(report,), history=file, anonymous=True), checkout)
        status = max(status, announce(job))
        if job.run.reports and record(job):
            added.add(job.run.digest)
    say(f"Recorded {count(len(added), 'run')} in {file}.")
    return status


def show(file: Path, limit: int) -> None:
    try:
        history = store.load(file)
    except store.NoHistory as error:
        warn(f"{error}.")
        return
    say(f"{count(len(history.runs), 'run')}, {count(len(history.tests), 'test')}.", bold=True)
    order, size = Timeline(history.runs, Checkout(Path())).order, len(history.runs)
    stored = (
        (test, row.rjust(size, "-")) for test, row in history.tests.items() if row.strip("P-S")
    )
    ordered = {test: "".join(row[n] for n in order) for test, row in stored}
    troubled = {test: decided(row) for test, row in ordered.items()}
    if not troubled:
        say("No test has failed.")
        return
    say("P passed, F failed, R passed on a retry; oldest first.\n", dim=True)
    flaky = {test: flakiness(row) for test, row in troubled.items() if "R" in row or "FP" in row}
    broken = {
        test: streak(row)
        for test, row in troubled.items()
        if not ordered[test].endswith(("-", "S")) and (test not in flaky or row.endswith("FFF"))
    }

    def since(test: str) -> str:
        ran = [n for n, outcome in zip(order, ordered[test], strict=True) if decided(outcome)]
        return history.runs[ran[-broken[test]]].key.commit[:7] if broken.get(test) else ""

    for title, column, scores in (("Flakiest", "Score", flaky), ("Broken longest", "Runs", broken)):
        worst = sorted(filter(scores.__getitem__, scores), key=lambda test: -scores[test])[:limit]
        rows = [
            (f"{scores[test]:.2g}", troubled[test][-_SHOWN_RUNS:], since(test), test)
            for test in worst
        ]
        if rows:
            table(title, (column, "Outcomes", "Red since", "Test"), rows)
