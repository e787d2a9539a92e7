"""The first two lines: is this mine, and will a rerun help? They hold none of the tests' text."""

from collections import Counter
from collections.abc import Sequence

from ...schemas.analysis import Origin
from ...schemas.bundle import Link
from ...schemas.triage import Reported, Triage
from ..text import count
from .causes import Cause, Standing

UNREADABLE = "unreadable_report"

# For one failure, and for several.
_ASIDES = {
    Standing.SETUP: ("comes from a broken setup", "come from a broken setup"),
    Standing.UNCLEAR: ("is unclear", "are unclear"),
    Standing.RACE: ("may be a race in the product", "may be races in the product"),
    Standing.FLAKY: ("looks flaky", "look flaky"),
    Standing.RETRIED: ("passed on a retry", "passed on a retry"),
    Standing.KNOWN: ("already fails on {branch}", "already fail on {branch}"),
}


def rerun_helps(causes: Sequence[Cause]) -> bool:
    """Whether a rerun is likely to turn the build green."""
    standings = {cause.standing for cause in causes} - {Standing.RETRIED}
    return bool(standings) and standings <= {Standing.RACE, Standing.FLAKY}


def headline(triage: Triage, causes: Sequence[Cause], branch: str) -> str:
    red = [cause for cause in causes if cause.standing is not Standing.RETRIED]
    if not red:
        return _without_failure(triage)
    leading = [cause for cause in red if cause.standing is red[0].standing]
    members = [member for cause in leading for member in cause.members]
    number, one = len(members), len(members) == 1
    failures, them = count(number, "failure"), "it" if one else "them"
    s = "s" if one else ""
    known = red[-1].standing is Standing.KNOWN
    stays_red = "the build stays red" if known else ""
    match red[0].standing:
        case Standing.BREAKS:
            sources = "" if one else f" from {count(len(leading), 'cause')}"
            if all(member.entry.origin is Origin.NEW for member in members):
                return f"{count(number, 'new failure')}{sources}. A rerun won't fix {them}."
            whose = (
                "likely from this change"
                if any(map(_is_touched, members))
                else "not traced to a change"
            )
            return f"{failures}{sources}, {whose}. A rerun won't fix {them}."
        case Standing.SETUP:
            return f"{failures} from a broken setup, not from the code. A rerun won't fix {them}."
        case Standing.UNCLEAR:
            return f"{failures} of unclear cause. One rerun would tell if {'it' if one else 'they'} repeat{s}."
        case Standing.RACE:
            races = "a race" if one else "races"
            return f"{failures} may be {races} in the product. A rerun may pass, {f'but {stays_red}' if known else 'and the bug would ship'}."
        case Standing.FLAKY:
            whose = (
                "from this change"
                if any(map(_is_written_here, members))
                else "not from this change"
            )
            return f"{failures} look{s} flaky, likely {whose}. A rerun {f'may fix {them}, but {stays_red}' if known else 'will likely help'}."
        case _:
            return f"Not yours: {failures} already fail{s} on {branch}. A rerun won't fix {them}."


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
    diff = member.bundle and member.bundle.diff
    return bool(diff) and any(each.link >= Link.REACHED or each.score >= 3 for each in diff.hunks)


def _is_written_here(member: Reported) -> bool:
    diff = member.bundle and member.bundle.diff
    edited = (each for each in diff.hunks if each.link >= Link.ON_STACK) if diff else ()
    return any(each.hunk.path == member.entry.file for each in edited)
