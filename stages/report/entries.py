"""Writes one cause as an entry of the report."""

from collections.abc import Iterable, Sequence

from ...plumbing.text import count
from ...schemas.history import Outcome
from ...schemas.known import KNOWN_FILE
from ...schemas.triage import Entry
from . import remedy
from .causes import Cause, rest_of
from .checks import first_line, more_lines
from .context import Links
from .markdown import block, code, commit, details, link, place, prose, verbatim

SQUARES = {Outcome.PASSED: "🟩", Outcome.FAILED: "🟥", Outcome.RETRIED: "🟨"}
_NAMED_TESTS = 3
_NAMED_CULPRITS = 5
_OPEN_FINDINGS = 3
_LISTED_FINDINGS = 50
_OFFER = f"To quarantine it, merge this into <code>{KNOWN_FILE}</code>"


def render(number: int, cause: Cause, links: Links) -> str:
    if cause.first.check:
        return _findings(number, cause, cause.first.check.tool, links)
    text, size = cause.text, len(cause.members)
    tests = count(size, cause.noun) if size > 1 else code(cause.title, 100)
    title = (f"**{number}. {cause.label}**", tests, prose(text.next_step))
    opening = [" · ".join(filter(None, title)), _error(cause, links)]
    top = [
        *(f"Also: {code(each, 200)}" for each in text.other_errors),
        text.assertion and f"The test: {code(text.assertion.text, 200)}",
        *(_causes(cause, links) or [_suspect(cause, links)]),
    ]
    snapshots = "each snapshot like this" if size > 1 else "the snapshot"
    bottom = [
        text.proved and f"Experiments: {prose(text.proved)}",
        *_ranked(cause, links),
        text.observed and f"Observed: {prose(text.observed)}",
        text.inferred and f"Inferred: {prose(text.inferred)}",
        _known_issue(cause, links),
        _tests(cause),
        _history_and_command(cause, links),
        text.update_command
        and f"If the change was meant, update {snapshots}: {verbatim(text.update_command)}",
    ]
    if text.difference:
        rest = _around_excerpt(top, text.excerpt, bottom)
        entry = _around_excerpt(opening, text.difference, [rest])
    else:
        entry = _around_excerpt([*opening, *top], text.excerpt, bottom)
    printed = block("\n".join(text.printed), "text") if text.printed else ""
    offer = text.quarantine and details(_OFFER, block(text.quarantine, "toml"))
    parts = entry, printed, remedy.render(cause, links.source_url), offer
    return "\n\n".join(filter(None, parts))


def _findings(number: int, cause: Cause, tool: str, links: Links) -> str:
    """Writes the findings of one rule. The first stands in the title, and the rest follow it."""
    text, size, command = cause.text, len(cause.members), cause.first.command
    first, *rest = (_finding(each, links) for each in cause.members[:_LISTED_FINDINGS])
    if size > _LISTED_FINDINGS:
        rest.append(f"And {size - _LISTED_FINDINGS:,} more, in `triage.json`.")
    is_folded = len(rest) > _OPEN_FINDINGS
    title = (f"**{number}. {cause.label}**", code(tool, 40), first, prose(text.next_step))
    printed = more_lines(cause.first)
    heading = " · ".join(filter(None, title))
    top = [
        "" if printed else heading,
        *([] if is_folded else rest),
        *_causes(cause, links),
    ]
    bottom = [
        text.proved and f"Experiments: {prose(text.proved)}",
        text.observed and f"Observed: {prose(text.observed)}",
        _known_issue(cause, links),
        cause.fix_command and f"Fix it: {verbatim(cause.fix_command)}",
        command and f"Run it: {verbatim(command)}",
    ]
    others = details(f"{size - 1:,} more like it", "  \n".join(rest)) if is_folded else ""
    opening = heading + "\n" + block("\n".join(printed), "text") + "\n" if printed else ""
    entry = opening + _around_excerpt(top, text.excerpt, bottom)
    return "\n\n".join(filter(None, (entry, others, remedy.render(cause, links.source_url))))


def _finding(entry: Entry, links: Links) -> str:
    at = entry.file and place(entry.file, entry.check and entry.check.line, links.source_url)
    return f"{at} {code(first_line(entry), 300)}".strip()


def _around_excerpt(
    top: Iterable[str | None], excerpt: Sequence[str], bottom: Iterable[str | None]
) -> str:
    blocks = (
        "  \n".join(filter(None, top)),
        block("\n".join(excerpt), "diff") if excerpt else "",
        "  \n".join(filter(None, bottom)),
    )
    return ("\n" if excerpt else "  \n").join(filter(None, blocks))


def _error(cause: Cause, links: Links) -> str:
    text, at = cause.text.error, cause.text.raised_at
    raised = f" raised at {place(at.path, at.line, links.source_url)}" if at else ""
    return code(text, 200) + raised if text else "The report kept no error text."


def _causes(cause: Cause, links: Links) -> list[str]:
    """Names the change's lines and the default branch's commit, where experiments found them."""
    main = cause.on_main
    hunks = [each for each in main.hunks if each not in cause.culprits]
    places = ", ".join(place(at.path, at.line, links.source_url) for at in hunks[:_NAMED_CULPRITS])
    name = cause.commit and commit(cause.commit, links.source_url)
    origin = cause.origin(links.branch, name, code(main.subject, 100), places)
    return [*filter(None, (_culprits(cause, links), origin))]


def _culprits(cause: Cause, links: Links) -> str:
    found = cause.culprits
    named = found[:_NAMED_CULPRITS]
    places = ", ".join(place(at.path, at.line, links.source_url) + rest_of(at) for at in named)
    more = f" and {len(found) - _NAMED_CULPRITS:,} more" if len(found) > _NAMED_CULPRITS else ""
    return places and f"Broken by {places}{more}"


def _suspect(cause: Cause, links: Links) -> str:
    """Names the suspect's line, unless it is only the place of the error, which is shown."""
    at, is_changed = cause.text.suspect, any(e[:1] in ("+", "-") for e in cause.text.excerpt)
    if at is None or cause.ranked or (not is_changed and at == cause.text.raised_at):
        return ""
    if cause.first.proof and cause.first.proof.packages:
        return f"Asked for at {place(at.path, at.line, links.source_url)}"
    suspect = f"Suspect: {place(at.path, at.line, links.source_url)}"
    return f"{suspect}, a changed line" if is_changed else suspect


def _ranked(cause: Cause, links: Links) -> list[str]:
    lines = [
        f"{place(at.path, at.line, links.source_url)} {code(at.text, 160)} · {prose(reason)}"
        for at, reason in cause.ranked
    ]
    return ["Likeliest lines, ranked and not proved:", *lines] if lines else []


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
    titles = [*dict.fromkeys(code(member.title, 70) for member in cause.members[:_NAMED_TESTS])]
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
