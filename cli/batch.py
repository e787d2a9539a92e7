"""`whyred batch`."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from msgspec import json, structs

from ..budget.prices import list_price
from ..checkout.files import Checkout
from ..machine import batch, outputs
from ..machine.job import Job
from ..machine.model_client import ModelClient
from ..machine.triage import triage
from ..machine.walker import OnProgress, Walker
from ..plumbing.storage import write_atomically
from ..plumbing.text import count, shorten, slug
from ..schemas.batch import BatchSummary
from ..schemas.state import State
from ..stages.report import batch_summary
from ..stages.report.footer import spending
from .jobs import announce, context_of, rendered
from .models import ModelSettings, consulting, endpoint_for
from .terminal import INTERRUPTED, WRONG_INPUT, say, table, warn

_TASKS = {State.TRIAGED: "Triage", State.ROOT_CAUSED: "Root cause and fix"}


def run_batch(
    runs: Sequence[str],
    repo: Path,
    history: Path,
    settings: ModelSettings,
    *,
    dry_run: bool,
) -> int:
    endpoint, out = endpoint_for(settings.name), settings.terms.out
    if settings.batch_state and endpoint and endpoint.api != "anthropic":
        warn("`--message-batches` needs a model of Anthropic's, and its key.")
        return WRONG_INPUT
    checkout = Checkout(repo)
    jobs = {run: batch.job(run, history, checkout) for run in runs}
    status = max(map(announce, jobs.values()))
    if dry_run:
        _estimate(list(jobs.values()), settings)
        return status
    for folder in out.glob("runs/*"):
        outputs.clear(folder)
    for name in ("summary.json", "summary.md"):
        with suppress(OSError):
            (out / name).unlink()
    try:
        with consulting(settings) as client, _progress_bar() as progress:
            triaged = triage(list(jobs.values()), client, Walker(progress=progress))
    except KeyboardInterrupt:
        warn("interrupted. The answers so far are recorded: run the same command to resume.")
        return INTERRUPTED

    results = dict(zip(jobs, triaged, strict=True))
    folders = {run: f"runs/{slug(run)}" for run in jobs}
    context = context_of(checkout, settings)
    summary = batch.summarise(results, folders)
    _show(summary, settings)
    try:
        for run, result in results.items():
            outputs.write(out / folders[run], rendered(jobs[run], result, context))
        write_atomically(out / "summary.json", json.encode(summary))
        write_atomically(out / "summary.md", batch_summary.render(summary).encode())
        say(f"Summary: {out / 'summary.md'}", dim=True)
    except OSError as error:
        warn(f"the outputs could not be written to {out} ({error.strerror})")
    return status


def _estimate(jobs: list[Job], settings: ModelSettings) -> None:
    terms = replace(settings.terms, offline=False, replay_only=True)
    with consulting(replace(settings, terms=terms)) as client:
        assert isinstance(client, ModelClient)
        found = batch.estimate(jobs, client)
    price = settings.price or list_price(settings.name)
    price = price.halved() if price and settings.batch_state else price
    usage = structs.replace(
        found.usage, usd=price and price.of(found.usage.input_tokens, found.usage.output_tokens)
    )
    questions, limits = count(found.questions, "question"), settings.limits
    say(f"{count(len(jobs), 'run')}, {questions}, {found.recorded:,} already answered.", bold=True)
    say(
        f"Still to pay for: verdicts {found.verdicts:,}, root causes {found.root_causes:,},"
        f" fixes {found.fixes:,}."
    )
    say(f"With {settings.name}, about {spending(usage)}.")
    say(f"Nothing was sent. The limits are {limits.tokens:,} tokens and ${limits.usd:g}.")


@contextmanager
def _progress_bar() -> Generator[OnProgress]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    tasks: dict[State, TaskID] = {}
    with Progress(
        *Progress.get_default_columns()[:2], MofNCompleteColumn(), console=Console(stderr=True)
    ) as bar:

        def advance(state: State, done: int, total: int) -> None:
            if state not in _TASKS:
                return
            if state not in tasks:
                tasks[state] = bar.add_task(_TASKS[state], total=total)
            bar.update(tasks[state], completed=done)

        yield advance


def _show(summary: BatchSummary, settings: ModelSettings) -> None:
    rows = [
        (
            str(len(c.runs)),
            str(c.failures),
            batch_summary.label(c),
            shorten(c.error or c.example, 80),
        )
        for c in summary.causes[:10]
    ]
    say(batch_summary.headline(summary), bold=True)
    if rows:
        table("", ("Runs", "Failures", "Verdict", "Error"), rows)
    say(
        f"{settings.no_model.reason}: verdicts come from rules."
        if settings.no_model
        else batch_summary.closing(summary)
    )
