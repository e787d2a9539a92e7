"""One cause, as an entry of the report."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from ...schemas.bundle import RankedHunk
from ...schemas.calibration import Calibration
from ...schemas.change import Role
from ...schemas.history import Outcome
from ...schemas.triage import Reported
from ...schemas.verdict import Quadrant, Suspect
from ..shared.checkout.files import Checkout
from ..shared.text import count, fenced
from . import quarantine, remedy, wording
from .causes import Cause
from .commands import update_command
from .markdown import code, place, prose, verbatim

_SQUARES = {Outcome.PASSED: "🟩", Outcome.FAILED: "🟥", Outcome.RETRIED: "🟨"}
_STRIP_LENGTH = 10
_EXCERPT_LINES = 4
_NAMED_TESTS = 3
_NAMED_CULPRITS = 5


@dataclass(frozen=True)
class Setting:
    """Where the report will be read."""

    checkout: Checkout
    branch: str = "main"
    source_url: str = ""  # to which a path is appended to link to a file
    name: str = ""
    model: str | None = None
    calibration: Calibration | None = None
    is_measured_here: bool = True  # whether the calibration covers the failures' languages
    today: date = field(default_factory=lambda: datetime.now(UTC).date())


def render(number: int, cause: Cause, setting: Setting) -> str:
    first, size = cause.first, len(cause.members)
    tests = count(size, "test") if size > 1 else code(first.entry.title, 100)
    changed = blamed_hunk(cause)
    top = [
        f"**{number}. {wording.label(cause)}** · {tests} · {wording.next_step(cause)}",
        _error(first, setting),
        *(f"Also: {code(each, 200)}" for each in wording.other_errors(first)),
        _culprits(cause, setting) or _suspect(cause, changed, setting),
    ]
    observed, inferred = " ".join(wording.observed(first, setting.branch)), wording.inferred(cause)
    proved, update = " ".join(wording.proved(cause)), update_command(first)
    snapshots = "each snapshot like this" if size > 1 else "the snapshot"
    bottom = [
        proved and f"Experiments: {prose(proved)}",
        observed and f"Observed: {prose(observed)}",
        inferred and f"Inferred: {prose(inferred)}",
        quarantine.issue(first.entry),
        _tests(cause),
        _history_and_command(first, setting),
        update and f"If the change was meant, update {snapshots}: {verbatim(update)}",
    ]
    blocks = (
        "  \n".join(filter(None, top)),
        fenced("\n".join(excerpt(changed)), "diff") if changed else "",
        "  \n".join(filter(None, bottom)),
    )
    entry = ("\n" if changed else "  \n").join(filter(None, blocks))
    folded = remedy.render(first.entry, setting.source_url), quarantine.offer(cause, setting.today)
    return "\n\n".join(filter(None, (entry, *folded)))


def blamed_hunk(cause: Cause) -> RankedHunk | None:
    """The hunk that holds the first culprit or suspect or, for a stale test, that made it stale."""
    bundle, suspects = cause.first.bundle, cause.first.entry.suspects
    if not bundle or not suspects or cause.first.entry.mine is False:
        return None
    if bundle.culprits:
        held = (
            e
            for at in bundle.culprits
            for e in bundle.hunks
            if e.hunk.overlaps(at.path, at.line, at.end)
        )
        return next(held, None)
    for each in bundle.hunks:
        if _holds(each, suspects[0].path, suspects[0].line):
            return each
    if cause.opinion and cause.opinion.quadrant is Quadrant.STALE_TEST:
        product = (each for each in bundle.hunks if each.hunk.role is Role.PRODUCT)
        return next((each for each in product if each.bears_on_failure), None)
    return None


def _holds(ranked: RankedHunk, path: str, line: int | None) -> bool:
    return line is not None and ranked.hunk.overlaps(path, line, line)


def _error(first: Reported, setting: Setting) -> str:
    text, at = wording.error_line(first), wording.raised_at(first)
    raised = f" raised at {place(at.path, at.line, setting.source_url)}" if at else ""
    return code(text, 200) + raised if text else "The report kept no error text."


def _culprits(cause: Cause, setting: Setting) -> str:
    found = cause.first.bundle.culprits if cause.first.bundle else ()
    places = ", ".join(
        place(at.path, at.line, setting.source_url) for at in found[:_NAMED_CULPRITS]
    )
    more = f" and {len(found) - _NAMED_CULPRITS:,} more" * (len(found) > _NAMED_CULPRITS)
    return places and f"Broken by {places}{more}"


def _suspect(cause: Cause, changed: RankedHunk | None, setting: Setting) -> str:
    """Of the change if it has one, since the place of the error is already named."""
    at = (
        Suspect(changed.at.path, changed.at.line)
        if changed
        else next(iter(cause.first.entry.suspects), None)
    )
    if at is None or (not changed and at == wording.raised_at(cause.first)):
        return ""
    text = f"Suspect: {place(at.path, at.line, setting.source_url)}"
    return f"{text}, a changed line" if changed else text


def excerpt(changed: RankedHunk) -> list[str]:
    """A few lines of each side of a hunk, around its most telling one."""
    added = changed.hunk.added
    at = next((n for n, line in enumerate(added) if line.number == changed.at.line), 0)
    start = max(0, at - _EXCERPT_LINES + 2)
    removed = changed.hunk.removed
    removed = removed[max(0, min(start, len(removed) - _EXCERPT_LINES)) :]
    lines = [
        line
        for line in removed[:_EXCERPT_LINES] + added[start : start + _EXCERPT_LINES]
        if line.text.strip()
    ]
    indent = min((len(line.text) - len(line.text.lstrip()) for line in lines), default=0)
    return [f"{line.sign} {line.text[indent:][:160]}" for line in lines]


def _tests(cause: Cause) -> str:
    """As many titles as fit on a line."""
    if len(cause.members) == 1:
        return ""
    titles = [code(member.entry.title, 70) for member in cause.members[:_NAMED_TESTS]]
    while len(titles) > 1 and len("".join(titles)) > 80:
        titles.pop()
    more = len(cause.members) - len(titles)
    errors = len({member.entry.cluster for member in cause.members})
    rest = f" and {more:,} more" if more else ""
    variety = f", with {errors:,} different errors" if errors > 1 else ""
    return f"Tests: {', '.join(titles)}{rest}{variety}"


def _history_and_command(first: Reported, setting: Setting) -> str:
    parts: list[str] = []
    if first.bundle and first.bundle.analysis.has_history:
        strip = "".join(
            _SQUARES[Outcome(each)] for each in first.bundle.analysis.outcomes[-_STRIP_LENGTH:]
        )
        if strip or first.failure.test.names:
            parts.append(
                f"On {setting.branch} {strip}" if strip else f"Never run on {setting.branch}"
            )
    if rerun := first.entry.command:
        parts.append(verbatim(rerun) if parts else f"Run it: {verbatim(rerun)}")
    return " · ".join(parts)
