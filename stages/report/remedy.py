"""Writes a model's root cause and fix as part of an entry."""

from ...plumbing.text import count
from ...schemas.remedy import Fix, RootCause
from ...schemas.triage import Entry
from .markdown import block, details, place, prose


def render(entry: Entry, source_url: str) -> str:
    parts = (
        _root_cause(entry.root_cause, source_url) if entry.root_cause else "",
        _fix(entry.fix) if entry.fix else "",
        _dropped(entry),
    )
    return "\n\n".join(filter(None, parts))


def _root_cause(cause: RootCause, source_url: str) -> str:
    places = ", ".join(place(each.path, each.line, source_url) for each in cause.files[:3])
    kind = f"{cause.mechanism.replace('_', ' ')}, {cause.confidence:.0%}"
    text = f"Root cause ({kind}): {prose(cause.hypothesis)} {places}".rstrip()
    return f"{text}  \nOr else: {prose(cause.alternative)}" if cause.alternative else text


def _fix(fix: Fix) -> str:
    parts = (
        f"Change: {prose(fix.summary)} {prose(fix.approach)}",
        block(fix.patch.strip("\n"), "diff") if fix.patch.strip() else "",
        "Risks: " + " ".join(prose(risk) for risk in fix.risks) if fix.risks else "",
        f"Test gap: {prose(fix.test_gap)}" if fix.test_gap.strip() else "",
    )
    return details("Suggested fix (not applied, not tested)", "\n\n".join(filter(None, parts)))


def _dropped(entry: Entry) -> str:
    quotes = entry.verdict.dropped_quotes if entry.verdict else 0
    citations = sum(each.dropped_citations for each in (entry.root_cause, entry.fix) if each)
    found = [
        count(number, noun)
        for number, noun in ((quotes, "quote"), (citations, "citation"))
        if number
    ]
    return f"<sub>Dropped as invented: {' and '.join(found)}.</sub>" if found else ""
