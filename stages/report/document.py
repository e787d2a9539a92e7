"""`report.md`."""

from collections.abc import Sequence

from ...schemas.fix_pack import PackedFix, Severity
from ...schemas.triage import Triage
from ..shared.text import count, fenced
from . import entries
from .causes import Cause, Standing
from .entries import Setting
from .footer import footer
from .headline import aside, headline, tally
from .markdown import code, details, prose

# GitHub refuses a comment past 65,536; the rest is room for the comment's marker.
LONGEST = 64_000
_OPEN_ENTRIES = 5
_MOST_NOTES = 12
_MOST_PROMPTS = 3


def render(
    triage: Triage, found: Sequence[Cause], setting: Setting, fixes: Sequence[PackedFix]
) -> str:
    name = f"{code(setting.name, 60)}: " if setting.name else ""
    answer = headline(triage, found, setting.branch)
    top = f"### {name}{answer}\n{tally(triage, found, setting.branch)}"
    small_print = prose(footer(triage, setting))
    bottom = [_notes(triage), small_print and f"<sub>{small_print}</sub>"]

    room = LONGEST - size(top) - sum(map(size, bottom)) - 1000
    shown: list[tuple[Cause, str]] = []
    for number, cause in enumerate(found, 1):
        text = entries.render(number, cause, setting)
        if (room := room - size(text) - 2) < 0:
            break
        shown.append((cause, text))
    parts = [
        top,
        *_sections(shown, setting),
        _left_out(found[len(shown) :]),
        _prompts(fixes, room),
        *bottom,
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def render_plainly(triage: Triage) -> str:
    """For when `render` fails: it needs nothing but counts and titles."""
    totals = triage.totals
    titles = "\n".join(f"- {code(entry.title)}" for entry in triage.failures[:100])
    return (
        f"### {totals.failed:,} failed, {totals.flaky:,} flaky, {totals.passed:,} passed.\n"
        f"whyred could not write its full report; `triage.json` has the verdicts.\n\n{titles}\n"
    )


def size(text: str) -> int:
    """In UTF-16 units, the larger of the ways in which characters are counted."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _sections(shown: Sequence[tuple[Cause, str]], setting: Setting) -> list[str]:
    pressing = [text for cause, text in shown if cause.standing < Standing.RETRIED]
    sections = pressing[:_OPEN_ENTRIES]
    if rest := pressing[_OPEN_ENTRIES:]:
        sections.append(details(f"{len(rest):,} more", "\n\n".join(rest)))
    for standing in (Standing.RETRIED, Standing.OLDER, Standing.QUARANTINED):
        if group := [(cause, text) for cause, text in shown if cause.standing is standing]:
            body = "\n\n".join(text for _, text in group)
            summary = aside([cause for cause, _ in group], setting.branch)
            is_folded = sections or len(group) > _OPEN_ENTRIES or standing is Standing.QUARANTINED
            sections.append(details(summary, body) if is_folded else body)
    return sections


def _prompts(fixes: Sequence[PackedFix], room: int) -> str:
    """Of the first few fixes for this change. Entries have the first claim to the room."""
    due = [fix for fix in fixes if fix.severity is not Severity.INFO]
    blocks = [fenced(fix.agent_prompt, "text") for fix in due[:_MOST_PROMPTS]]
    blocks += [f"`fixes.json` has all {len(fixes):,}."] * (len(fixes) > len(blocks))
    text = details("Prompt for a coding agent", "\n\n".join(blocks))
    return text if due and size(text) <= room else ""


def _left_out(rest: Sequence[Cause]) -> str:
    if not rest:
        return ""
    more = count(len(rest), "more cause")
    failures = count(sum(len(cause.members) for cause in rest), "failure")
    return f"Left out for length: {more} ({failures}). `triage.json` has them all."


def _notes(triage: Triage) -> str:
    notes = [f"> ⚠️ {prose(each.detail)}" for each in triage.degraded if each.reason != "no_key"]
    notes += [f"> {prose(each)}" for each in triage.notices]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"> And {len(notes) - _MOST_NOTES:,} more, in `triage.json`."]
    return "  \n".join(notes)
