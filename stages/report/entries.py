"""One cause, as an entry of the report."""

from ...schemas.history import Outcome
from ...schemas.known import KNOWN_FILE
from ..shared.text import count
from . import remedy, wording
from .markdown import block, code, details, link, place, prose, verbatim
from .setting import Venue
from .topics import Topic

SQUARES = {Outcome.PASSED: "🟩", Outcome.FAILED: "🟥", Outcome.RETRIED: "🟨"}
_NAMED_TESTS = 3
_NAMED_CULPRITS = 5
_OFFER = f"To quarantine it, merge this into <code>{KNOWN_FILE}</code>"


def render(number: int, topic: Topic, venue: Venue) -> str:
    told, size = topic.account, len(topic.members)
    tests = count(size, "test") if size > 1 else code(topic.first.title, 100)
    title = (f"**{number}. {wording.label(topic)}**", tests, prose(told.next_step))
    top = [
        " · ".join(filter(None, title)),
        _error(topic, venue),
        *(f"Also: {code(each, 200)}" for each in told.other_errors),
        _culprits(topic, venue) or _suspect(topic, venue),
    ]
    snapshots = "each snapshot like this" if size > 1 else "the snapshot"
    bottom = [
        told.proved and f"Experiments: {prose(told.proved)}",
        told.observed and f"Observed: {prose(told.observed)}",
        told.inferred and f"Inferred: {prose(told.inferred)}",
        _known_issue(topic, venue),
        _tests(topic),
        _history_and_command(topic, venue),
        told.update_command
        and f"If the change was meant, update {snapshots}: {verbatim(told.update_command)}",
    ]
    blocks = (
        "  \n".join(filter(None, top)),
        block("\n".join(told.excerpt), "diff") if told.excerpt else "",
        "  \n".join(filter(None, bottom)),
    )
    entry = ("\n" if told.excerpt else "  \n").join(filter(None, blocks))
    offer = told.quarantine and details(_OFFER, block(told.quarantine, "toml"))
    return "\n\n".join(filter(None, (entry, remedy.render(topic.first, venue.source_url), offer)))


def _error(topic: Topic, venue: Venue) -> str:
    text, at = topic.account.error, topic.account.raised_at
    raised = f" raised at {place(at.path, at.line, venue.source_url)}" if at else ""
    return code(text, 200) + raised if text else "The report kept no error text."


def _culprits(topic: Topic, venue: Venue) -> str:
    found = topic.first.proof.culprits if topic.first.proof else ()
    places = ", ".join(place(at.path, at.line, venue.source_url) for at in found[:_NAMED_CULPRITS])
    more = f" and {len(found) - _NAMED_CULPRITS:,} more" * (len(found) > _NAMED_CULPRITS)
    return places and f"Broken by {places}{more}"


def _suspect(topic: Topic, venue: Venue) -> str:
    """The suspect's line, unless it is only the place of the error, which is already named."""
    at, is_changed = topic.account.suspect, bool(topic.account.excerpt)
    if at is None or (not is_changed and at == topic.account.raised_at):
        return ""
    return f"Suspect: {place(at.path, at.line, venue.source_url)}{', a changed line' * is_changed}"


def _known_issue(topic: Topic, venue: Venue) -> str:
    known, verdict = topic.first.known, topic.first.verdict
    if not known:
        return ""
    parts = (
        known.link
        and f"Issue: {link(known.link) if venue.links_issues else code(known.link, 200)}",
        f"The team's verdict: {verdict.quadrant.label}"
        if verdict and verdict.classifier == "team"
        else "",
    )
    return " · ".join(filter(None, parts))


def _tests(topic: Topic) -> str:
    """As many titles as fit on a line."""
    if len(topic.members) == 1:
        return ""
    titles = [code(member.title, 70) for member in topic.members[:_NAMED_TESTS]]
    while len(titles) > 1 and len("".join(titles)) > 80:
        titles.pop()
    more = len(topic.members) - len(titles)
    errors = len({member.cluster for member in topic.members})
    rest = f" and {more:,} more" if more else ""
    variety = f", with {errors:,} different errors" if errors > 1 else ""
    return f"Tests: {', '.join(titles)}{rest}{variety}"


def _history_and_command(topic: Topic, venue: Venue) -> str:
    parts: list[str] = []
    if (outcomes := topic.account.outcomes) is not None:
        strip = "".join(SQUARES.get(each, "") for each in outcomes)
        parts.append(f"On {venue.branch} {strip}" if strip else f"Never run on {venue.branch}")
    if rerun := topic.first.command:
        parts.append(verbatim(rerun) if parts else f"Run it: {verbatim(rerun)}")
    return " · ".join(parts)
