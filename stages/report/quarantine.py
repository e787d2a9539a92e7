"""Writes the entry of `.whyred.toml` that would make a flake a known issue."""

import json
from datetime import date, timedelta

from ...plumbing.same_error import steady_parts
from ...schemas.analysis import Course, Rerun
from ...schemas.run import Status
from ...schemas.triage import Reported
from .grouping import FailureGroup

_TERM = timedelta(days=30)
_MOST_ENTRIES = 5
_LONGEST_ERROR = 120
_FEWEST_WORDS = 4


def offer(group: FailureGroup, today: date) -> str:
    """Write an entry for each observed flake. It names the error, or it would excuse any."""
    wanted = dict.fromkeys(
        (each.failure.test.id, _steady_part(message))
        for each in group.members
        if _is_observed_flake(each)
        for message in each.failure.test.messages
    )
    if not 0 < len(wanted) <= _MOST_ENTRIES:
        return ""
    entries = (
        f"[[known]]\ntest = {_quoted(test)}\nerror = {_quoted(error)}\n"
        f'link = ""  # the issue that tracks it\nuntil = {today + _TERM}'
        for test, error in wanted
    )
    return "\n\n".join(entries)


def _is_observed_flake(reported: Reported) -> bool:
    entry, bundle = reported.entry, reported.bundle
    if entry.known or entry.mine or not (bundle and reported.failure.test.names):
        return False
    trigger = entry.proof and entry.proof.trigger
    if trigger and trigger.race and trigger.race.is_in_the_product:  # That would hide a real bug.
        return False
    head = entry.proof.head if entry.proof else None
    return (
        entry.status is Status.FLAKY
        or bundle.analysis.precedent.course is Course.ON_AND_OFF
        or bundle.analysis.rerun is Rerun.PASSED
        or bool(head and 0 < head.failed < head.of)
    )


def _steady_part(message: str) -> str:
    """Return the longest steady part of the first line, or the whole line if that is too short."""
    line = message.strip().partition("\n")[0][:_LONGEST_ERROR]
    longest = max(steady_parts(line), key=len).strip()
    return longest if len(longest.split()) >= _FEWEST_WORDS else line


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # JSON's strings are TOML's too.
