"""`whyred history`."""

from collections.abc import Sequence
from pathlib import Path

from .. import forges
from ..checkout.files import Checkout
from ..forges.sites import site_of
from ..history import store
from ..history.health import health_of
from ..machine.job import Inputs, Job
from ..plumbing.text import count
from ..schemas.ci import Ci
from ..schemas.health import Health
from ..schemas.history import History
from ..stages.report.context import Links
from ..stages.report.health import short, wording
from ..stages.report.markdown import bare
from . import environment
from .jobs import announce, record
from .terminal import WRONG_INPUT, say, warn

_IN_THE_SUMMARY, _IN_THE_TERMINAL, _ON_THE_PAGE = 5, 10, 500  # tests in each list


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


def show(file: Path, name: str, limit: int | None, html: Path | None) -> int:
    try:
        history = store.load(file)
    except store.NoHistory as error:
        warn(f"{error}.{' No page was written.' if html else ''}")
        return 0
    limit = limit or (_ON_THE_PAGE if html else _IN_THE_TERMINAL)
    health = _health(history, Checkout(Path()), forges.detect(environment.variable).ci, limit)
    say(wording.headline(health), bold=True)
    say(f"{wording.extent(health)}. {wording.tally(health)}")
    if html:
        return _write_page(health, name, html, file)
    lists = [*short.lines(health)]
    for heading, lines in lists:
        say(f"\n{heading}", bold=True)
        say("\n".join(lines))
    if lists:
        say(f"\n{short.LETTERS}", dim=True)
    return 0


def job_summary(file: Path, checkout: Checkout, ci: Ci) -> str:
    """Markdown, to follow the report of a run on the default branch."""
    return short.markdown(_health(store.load(file), checkout, ci, _IN_THE_SUMMARY))


def _health(history: History, checkout: Checkout, ci: Ci | None, limit: int) -> Health:
    from ..forges.codeowners import CodeOwners  # wcmatch is slow to import.

    site = site_of([*(run.url for run in reversed(history.runs)), ci.run_url if ci else ""])
    branch = bare(ci.default_branch) if ci and ci.default_branch else Links.branch
    owners = CodeOwners(checkout, site).of
    return health_of(history, checkout, site, owners, branch=branch, limit=limit)


def _write_page(health: Health, name: str, html: Path, history: Path) -> int:
    from ..stages.report.health.page import page  # Jinja is slow to import.

    try:
        if html.exists() and html.samefile(history):
            warn(f"{html} is the history itself. Give `--html` another file.")
            return WRONG_INPUT
        html.parent.mkdir(parents=True, exist_ok=True)
        html.write_bytes(page(health, name).encode(errors="replace"))
    except OSError as error:
        warn(f"the page could not be written to {html} ({error.strerror}).")
        return WRONG_INPUT
    say(f"Page: {html}", dim=True)
    return 0
