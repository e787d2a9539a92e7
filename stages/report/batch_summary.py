"""Writes `summary.md` of a batch."""

from ...plumbing.text import count
from ...schemas.batch import BatchCause, BatchSummary
from .footer import spending
from .markdown import code, prose

_MOST_CAUSES = 100


def headline(summary: BatchSummary) -> str:
    red = sum(bool(run.totals.failed) for run in summary.runs)
    runs, causes = count(len(summary.runs), "run"), count(len(summary.causes), "cause")
    empty = sum(not run.totals.tests for run in summary.runs)
    silent = f" {empty:,} gave no results." if empty else ""
    return f"{red:,} of {runs} failed, from {causes}.{silent}"


def label(cause: BatchCause) -> str:
    if cause.verdict:
        return f"{cause.verdict.quadrant.label}, {cause.verdict.confidence:.0%}"
    return f"not classified (hint: {cause.hint.quadrant.label})" if cause.hint else "not classified"


def closing(summary: BatchSummary) -> str:
    left = (
        f" The model left {count(summary.unfinished, 'failure')} unfinished: run again to resume."
    )
    return f"{spending(summary.usage)}.{left if summary.unfinished else ''}"


def render(summary: BatchSummary) -> str:
    entries = [
        f"{number}. **{count(len(cause.runs), 'run')}** · {count(cause.failures, 'failure')}"
        f" · {label(cause)}  \n"
        f"   {code(cause.error or 'no error text')} in {code(cause.example, 80)}"
        + (f"  \n   Broke {code(', '.join(cause.runs))}" if cause.runs else "")
        for number, cause in enumerate(summary.causes[:_MOST_CAUSES], 1)
    ]
    rest = len(summary.causes) - len(entries)
    more = f"And {count(rest, 'more cause')}, in `summary.json`." if rest else ""
    parts = (f"### {headline(summary)}", "\n".join(entries), more, prose(closing(summary)))
    return "\n\n".join(filter(None, parts)) + "\n"
