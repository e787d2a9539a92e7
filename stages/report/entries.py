"""One cause, as an entry of the report."""

from dataclasses import dataclass

from ...schemas.analysis import Rerun
from ...schemas.bundle import RankedHunk
from ...schemas.calibration import Calibration
from ...schemas.change import Role
from ...schemas.history import Outcome
from ...schemas.triage import Reported
from ...schemas.verdict import Determinism, Quadrant
from ..shared.checkout.files import Checkout
from ..shared.text import count, fenced
from . import remedy
from .causes import Cause, Standing, is_only_intent_unclear
from .commands import rerun_command
from .markdown import code, place, prose, verbatim

_NEXT_STEPS = {
    Quadrant.REGRESSION: "fix the code",
    Quadrant.STALE_TEST: "update the test, if the change was meant",
    Quadrant.BROKEN_SETUP: "fix the CI setup",
    Quadrant.PRODUCT_RACE: "a rerun may pass, and the bug would ship",
    Quadrant.UNSYNCHRONISED_TEST: "rerun, then fix what the test assumes",
    Quadrant.INFRA_NOISE: "rerun",
}
_STEPS_AFTER_A_RETRY = _NEXT_STEPS | {
    Quadrant.PRODUCT_RACE: "a retry passed, so the bug would ship",
    Quadrant.UNSYNCHRONISED_TEST: "fix what the test assumes",
    Quadrant.INFRA_NOISE: "nothing to do",
}
_SQUARES = {Outcome.PASSED: "🟩", Outcome.FAILED: "🟥", Outcome.RETRIED: "🟨"}
_STRIP_LENGTH = 10
_EXCERPT_LINES = 4
_NAMED_TESTS = 3


@dataclass(frozen=True)
class Setting:
    """Where the report will be read."""

    checkout: Checkout
    branch: str = "main"
    source_url: str = ""  # to which a path is appended to link to a file
    directory: str = ""
    name: str = ""
    model: str | None = None
    calibration: Calibration | None = None


def label(cause: Cause) -> str:
    verdict = cause.opinion
    if verdict is None:
        return "Not classified"
    name = verdict.quadrant.label
    if cause.first.entry.verdict is None:
        return f"Not classified (the rules hint at: {name})"
    return f"Unclear, perhaps {name}" if verdict.unclear else name.capitalize()


def next_step(cause: Cause) -> str:
    verdict, retried = cause.opinion, cause.standing is Standing.RETRIED
    if cause.standing is Standing.KNOWN:
        return "not from this change"
    if cause.is_unexplained_exit:
        return "read the test runner's log"
    if verdict is None or cause.first.bundle is None:
        return "read the error"
    if not verdict.unclear:
        return (_STEPS_AFTER_A_RETRY if retried else _NEXT_STEPS)[verdict.quadrant]
    if is_only_intent_unclear(verdict) and blamed_hunk(cause):
        return "if the change was meant, update the test; if not, fix the code"
    if cause.standing is Standing.UNCLEAR and cause.first.bundle.analysis.rerun is Rerun.NONE:
        return "rerun once, to see whether it fails every time"
    if verdict.determinism is Determinism.DETERMINISTIC:
        return "run it on the base commit: a pass puts the cause in this change"
    return "run it alone, many times: if it never fails, something else disturbs it"


def command(reported: Reported, setting: Setting) -> str | None:
    return rerun_command(reported.failure.test, setting.checkout, setting.directory)


def error_line(reported: Reported) -> str:
    if reported.bundle:
        return reported.bundle.analysis.keys.sample
    return reported.entry.message.partition("\n")[0]


def render(number: int, cause: Cause, setting: Setting) -> str:
    first, verdict = cause.first, cause.opinion
    size = len(cause.members)
    heading = [
        f"**{number}. {label(cause)}**",
        count(size, "test") if size > 1 else code(first.entry.title, 100),
        next_step(cause),
    ]
    if verdict:
        heading.append(f"{verdict.confidence:.0%}")
    changed = blamed_hunk(cause)
    top = [" · ".join(heading), _error_and_place(first, changed, setting)]
    bottom = [
        f"Why: {prose(verdict.reasoning)}" if verdict else "",
        _tests(cause),
        _history_and_command(first, setting),
    ]
    blocks = (
        "  \n".join(filter(None, top)),
        _excerpt(changed) if changed else "",
        "  \n".join(filter(None, bottom)),
    )
    entry = ("\n" if changed else "  \n").join(filter(None, blocks))
    return "\n\n".join(filter(None, (entry, remedy.render(first.entry, setting.source_url))))


def blamed_hunk(cause: Cause) -> RankedHunk | None:
    """The hunk that holds the first suspect or, for a stale test, that made it stale."""
    bundle, suspects = cause.first.bundle, cause.first.entry.suspects
    if not bundle or not suspects:
        return None
    for each in bundle.hunks:
        if _holds(each, suspects[0].path, suspects[0].line):
            return each
    if cause.opinion and cause.opinion.quadrant is Quadrant.STALE_TEST:
        product = (each for each in bundle.hunks if each.hunk.role is Role.PRODUCT)
        return next((each for each in product if each.bears_on_failure), None)
    return None


def _holds(ranked: RankedHunk, path: str, line: int | None) -> bool:
    changed = ranked.hunk.added + ranked.hunk.removed
    return ranked.hunk.path == path and any(each.number == line for each in changed)


def _error_and_place(first: Reported, changed: RankedHunk | None, setting: Setting) -> str:
    text = error_line(first)
    line = code(text, 200) if text else "The report kept no error text."
    for suspect in first.entry.suspects[:1]:
        line += (
            f"{' at' if text else ' See'} {place(suspect.path, suspect.line, setting.source_url)}"
        )
        if changed and _holds(changed, suspect.path, suspect.line):
            line += ", a changed line"
        elif changed:
            source = place(changed.at.path, changed.at.line, setting.source_url)
            line += f", after this change to {source}"
    return line


def _excerpt(changed: RankedHunk) -> str:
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
    return fenced("\n".join(f"{line.sign} {line.text[indent:][:160]}" for line in lines), "diff")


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
    if rerun := command(first, setting):
        parts.append(verbatim(rerun) if parts else f"Run it: {verbatim(rerun)}")
    return " · ".join(parts)
