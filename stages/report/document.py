"""Writes `report.md` from `triage.json` alone."""

from collections.abc import Sequence

from ...plumbing.text import count
from ...schemas.narrative import Narrative
from ...schemas.triage import Triage
from . import entries, remedy
from .causes import Blame, Cause, causes, degradations
from .context import Links
from .headline import count_failures, headline, tally
from .markdown import block, code, details, prose

# GitHub refuses a comment past 65,536; the rest is room for the comment's marker.
LONGEST = 64_000
_OPEN_ENTRIES = 5
_MOST_NOTES = 12


def render(triage: Triage, links: Links) -> str:
    """Writes the report. Every string of the triage stays text, since a fork may choose it."""
    found = causes(triage)
    title = heading(triage.report.name, headline(triage, links.branch))
    top = f"{title}\n{tally(triage, links.branch)}".rstrip()
    small_print = prose(triage.report.footer)
    bottom = [
        prose(remedy.how_to_apply(triage)),
        _notes(triage),
        small_print and f"<sub>{small_print}</sub>",
    ]

    room = LONGEST - size(top) - sum(map(size, bottom)) - 1000
    shown: list[tuple[Cause, str]] = []
    for number, cause in enumerate(found, 1):
        text = entries.render(number, cause, links)
        if (room := room - size(text) - 2) < 0:
            break
        shown.append((cause, text))
    parts = [
        top,
        *_sections(shown, links),
        _left_out(found[len(shown) :]),
        _prompts(triage.report, room),
        *bottom,
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def heading(name: str, answer: str) -> str:
    return f"### {code(name, 60)}: {answer}" if name else f"### {answer}"


def render_plainly(triage: Triage) -> str:
    """Writes a report from counts and titles alone, for when `render` fails."""
    totals = triage.totals
    failed = totals.failed + totals.findings
    titles = "\n".join(f"- {code(entry.title)}" for entry in triage.failures[:100])
    return (
        f"### {failed:,} failed, {totals.flaky:,} flaky, {totals.passed:,} passed.\n"
        f"whyred could not write its full report; `triage.json` has the verdicts.\n\n{titles}\n"
    )


def size(text: str) -> int:
    """Measures a text in UTF-16 units, which is the larger of the ways to count characters."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _sections(shown: Sequence[tuple[Cause, str]], links: Links) -> list[str]:
    pressing = [text for cause, text in shown if cause.blame < Blame.RETRIED]
    sections = pressing[:_OPEN_ENTRIES]
    if rest := pressing[_OPEN_ENTRIES:]:
        sections.append(details(f"{len(rest):,} more", "\n\n".join(rest)))
    for blame in (Blame.RETRIED, Blame.OLDER, Blame.QUARANTINED):
        if group := [(cause, text) for cause, text in shown if cause.blame is blame]:
            body = "\n\n".join(text for _, text in group)
            summary = count_failures([cause for cause, _ in group], links.branch)
            is_folded = sections or len(group) > _OPEN_ENTRIES or blame is Blame.QUARANTINED
            sections.append(details(summary, body) if is_folded else body)
    return sections


def _prompts(narrative: Narrative, room: int) -> str:
    """Folds the prompts for a coding agent, if they fit in the room that the entries left."""
    blocks = [block(prompt, "text") for prompt in narrative.prompts]
    if narrative.fixes > len(blocks):
        blocks.append(f"`fixes.json` has all {narrative.fixes:,}.")
    text = details("Prompt for a coding agent", "\n\n".join(blocks))
    return text if narrative.prompts and size(text) <= room else ""


def _left_out(rest: Sequence[Cause]) -> str:
    if not rest:
        return ""
    more = count(len(rest), "more cause")
    failures = count(sum(len(cause.members) for cause in rest), "failure")
    return f"Left out for length: {more} ({failures}). `triage.json` has them all."


def _notes(triage: Triage) -> str:
    notes = [f"> ⚠️ {prose(each.detail)}" for each in degradations(triage)]
    notes += [f"> {prose(each)}" for each in triage.notices]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"> And {len(notes) - _MOST_NOTES:,} more, in `triage.json`."]
    return "  \n".join(notes)
