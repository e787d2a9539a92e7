"""Writes one cause as an entry of the report."""

from ...plumbing.text import count
from ...schemas.history import Outcome
from ...schemas.known import KNOWN_FILE
from . import remedy
from .causes import Cause
from .context import Links
from .markdown import block, code, details, link, place, prose, verbatim

SQUARES = {Outcome.PASSED: "🟩", Outcome.FAILED: "🟥", Outcome.RETRIED: "🟨"}
_NAMED_TESTS = 3
_NAMED_CULPRITS = 5
_OFFER = f"To quarantine it, merge this into <code>{KNOWN_FILE}</code>"


def render(number: int, cause: Cause, links: Links) -> str:
    text, size = cause.text, len(cause.members)
    tests = count(size, "test") if size > 1 else code(cause.first.title, 100)
    title = (f"**{number}. {cause.label}**", tests, prose(text.next_step))
    top = [
        " · ".join(filter(None, title)),
        _error(cause, links),
        *(f"Also: {code(each, 200)}" for each in text.other_errors),
        _culprits(cause, links) or _suspect(cause, links),
    ]
    snapshots = "each snapshot like this" if size > 1 else "the snapshot"
    bottom = [
        text.proved and f"Experiments: {prose(text.proved)}",
        text.observed and f"Observed: {prose(text.observed)}",
        text.inferred and f"Inferred: {prose(text.inferred)}",
        _known_issue(cause, links),
        _tests(cause),
        _history_and_command(cause, links),
        text.update_command
        and f"If the change was meant, update {snapshots}: {verbatim(text.update_command)}",
    ]
    blocks = (
        "  \n".join(filter(None, top)),
        block("\n".join(text.excerpt), "diff") if text.excerpt else "",
        "  \n".join(filter(None, bottom)),
    )
    entry = ("\n" if text.excerpt else "  \n").join(filter(None, blocks))
    offer = text.quarantine and details(_OFFER, block(text.quarantine, "toml"))
    return "\n\n".join(filter(None, (entry, remedy.render(cause.first, links.source_url), offer)))


def _error(cause: Cause, links: Links) -> str:
    text, at = cause.text.error, cause.text.raised_at
    raised = f" raised at {place(at.path, at.line, links.source_url)}" if at else ""
    return code(text, 200) + raised if text else "The report kept no error text."


def _culprits(cause: Cause, links: Links) -> str:
    found = cause.culprits
    places = ", ".join(place(at.path, at.line, links.source_url) for at in found[:_NAMED_CULPRITS])
    more = f" and {len(found) - _NAMED_CULPRITS:,} more" if len(found) > _NAMED_CULPRITS else ""
    return places and f"Broken by {places}{more}"


def _suspect(cause: Cause, links: Links) -> str:
    """Names the suspect's line, unless it is only the place of the error, which is shown."""
    at, is_changed = cause.text.suspect, bool(cause.text.excerpt)
    if at is None or (not is_changed and at == cause.text.raised_at):
        return ""
    suspect = f"Suspect: {place(at.path, at.line, links.source_url)}"
    return f"{suspect}, a changed line" if is_changed else suspect


def _known_issue(cause: Cause, links: Links) -> str:
    known, verdict = cause.first.known, cause.first.verdict
    if not known:
        return ""
    parts = (
        known.link
        and f"Issue: {link(known.link) if links.links_issues else code(known.link, 200)}",
        f"The team's verdict: {verdict.quadrant.label}"
        if verdict and verdict.classifier == "team"
        else "",
    )
    return " · ".join(filter(None, parts))


def _tests(cause: Cause) -> str:
    """Names as many of a cause's tests as fit on a line."""
    if len(cause.members) == 1:
        return ""
    titles = [code(member.title, 70) for member in cause.members[:_NAMED_TESTS]]
    while len(titles) > 1 and len("".join(titles)) > 80:
        titles.pop()
    more = len(cause.members) - len(titles)
    errors = len({member.cluster for member in cause.members})
    rest = f" and {more:,} more" if more else ""
    variety = f", with {errors:,} different errors" if errors > 1 else ""
    return f"Tests: {', '.join(titles)}{rest}{variety}"


def _history_and_command(cause: Cause, links: Links) -> str:
    parts: list[str] = []
    if (outcomes := cause.text.outcomes) is not None:
        strip = "".join(SQUARES.get(each, "") for each in outcomes)
        parts.append(f"On {links.branch} {strip}" if strip else f"Never run on {links.branch}")
    if rerun := cause.first.command:
        parts.append(verbatim(rerun) if parts else f"Run it: {verbatim(rerun)}")
    return " · ".join(parts)
