"""The first two lines: is this mine, and will a rerun help? They hold none of the tests' text."""

from collections import Counter
from collections.abc import Sequence

from ...schemas.analysis import Origin
from ...schemas.bundle import Link
from ...schemas.triage import UNREADABLE, Reported, Triage
from ..shared.text import count
from .causes import Cause, Standing

# For one failure, and for several.
_ASIDES = {
    Standing.SETUP: ("comes from a broken setup", "come from a broken setup"),
    Standing.UNCLEAR: ("is unclear", "are unclear"),
    Standing.RACE: ("may be a race in the product", "may be races in the product"),
    Standing.FLAKY: ("looks flaky", "look flaky"),
    Standing.RETRIED: ("passed on a retry", "passed on a retry"),
    Standing.KNOWN: ("already fails on {branch}", "already fail on {branch}"),
}
_RERUNS = {
    Standing.BREAKS: "A rerun won't fix {them}.",
    Standing.SETUP: "A rerun won't fix {them}.",
    Standing.UNCLEAR: "A rerun is the quickest way to learn more.",
    Standing.RACE: "A rerun may pass, and the bug would ship.",
    Standing.FLAKY: "A rerun will likely help.",
    Standing.KNOWN: "A rerun won't fix {them}.",
}


def rerun_helps(causes: Sequence[Cause]) -> bool:
    """Whether a rerun is likely to turn the build green."""
    standings = {cause.standing for cause in causes} - {Standing.RETRIED}
    return bool(standings) and standings <= {Standing.RACE, Standing.FLAKY}


def headline(triage: Triage, causes: Sequence[Cause], branch: str) -> str:
    red = [cause for cause in causes if cause.standing is not Standing.RETRIED]
    if not red:
        return _without_failure(triage)
    if red[0].is_unexplained_exit:
        return "The test runner failed, but no report shows why. Its log will."
    leading = [cause for cause in red if cause.standing is red[0].standing]
    size = sum(len(cause.members) for cause in leading)
    rerun = _RERUNS[red[0].standing].format(them="it" if size == 1 else "them")
    if red[0].standing in (Standing.RACE, Standing.FLAKY) and not rerun_helps(red):
        rerun = "A rerun may help, but the build would stay red."
    return f"{_whose(leading, branch)}. {rerun}"


def _whose(leading: Sequence[Cause], branch: str) -> str:
    standing = leading[0].standing
    members = [member for cause in leading for member in cause.members]
    failures = count(len(members), "failure")
    if standing is Standing.BREAKS:
        sources = f" from {count(len(leading), 'cause')}" if len(members) > 1 else ""
        if all(member.entry.origin is Origin.NEW for member in members):
            return count(len(members), "new failure") + sources
        touched = any(map(_is_touched, members))
        return f"{failures}{sources}, {'likely from this' if touched else 'not traced to a'} change"
    said = f"{failures} {aside(standing, len(members), branch)}"
    if standing is Standing.KNOWN:
        return f"Not yours: {said}"
    if any(map(_is_written_here, members)):
        return f"{said}, in code that this change edits"
    if all(member.entry.origin is Origin.SEEN_INTERMITTENTLY for member in members):
        return f"{said}, seen before on {branch}"
    blameless = standing is Standing.FLAKY and not any(
        c.opinion and c.opinion.unclear for c in leading
    )
    return f"{said}, likely not yours" if blameless else said


def tally(triage: Triage, causes: Sequence[Cause], branch: str) -> str:
    """What the headline left out."""
    sizes = Counter[Standing]()
    for cause in causes:
        sizes[cause.standing] += len(cause.members)
    told = next((each for each in sizes if each is not Standing.RETRIED), Standing.RETRIED)
    parts = [
        f"{size:,} {aside(each, size, branch)}" for each, size in sizes.items() if each is not told
    ]
    if parts and told is not Standing.RETRIED:
        parts[0] = parts[0].replace(" ", " more ", 1)
    parts.append(f"{triage.totals.passed:,} passed")
    if triage.totals.skipped:
        parts.append(f"{triage.totals.skipped:,} skipped")
    return " · ".join(parts)


def aside(standing: Standing, size: int, branch: str) -> str:
    return _ASIDES[standing][size != 1].format(branch=branch)


def _without_failure(triage: Triage) -> str:
    totals = triage.totals
    if unread := sum(each.reason == UNREADABLE for each in triage.degraded):
        return f"{count(unread, 'report')} could not be read, so this run may not be green."
    if totals.flaky:
        return f"No test failed, but {totals.flaky:,} passed only on a retry. No rerun is needed."
    return "No test failed." if totals.passed else "No test ran, so this run proves nothing."


def _is_touched(member: Reported) -> bool:
    return any(each.bears_on_failure for each in (member.bundle.hunks if member.bundle else ()))


def _is_written_here(member: Reported) -> bool:
    """Whether the change edits the definition or the setup file that holds the first suspect."""
    diff = member.bundle and member.bundle.diff
    if not diff or member.entry.origin is Origin.SEEN_INTERMITTENTLY:
        return False
    return any(
        each.hunk.path == suspect.path and (each.link >= Link.REACHED or not each.definition)
        for suspect in member.entry.suspects[:1]
        for each in diff.hunks
    )
