"""The short summary of a run, for the terminal."""

from collections.abc import Sequence
from pathlib import Path

from ..schemas.proof import Culprit
from ..schemas.state import State
from ..schemas.triage import UNREADABLE, Triage
from ..schemas.verdict import Suspect
from ..stages.report import quarantine, wording
from ..stages.report.causes import Cause, Standing
from ..stages.report.commands import update_command
from ..stages.report.footer import footer
from ..stages.report.headline import headline, tally
from ..stages.report.setting import Setting
from ..stages.shared.text import count, shorten
from .terminal import say

_MOST_CAUSES = 5
_COLOURS = {Standing.MINE: "red", Standing.OLDER: "blue", Standing.QUARANTINED: "blue"}


def show(triage: Triage, found: Sequence[Cause], setting: Setting, out: Path | None) -> None:
    say(headline(triage, setting.branch), bold=True)
    say(tally(triage, setting.branch))
    found = [cause for cause in found if cause.standing is not Standing.QUARANTINED] or found
    for number, cause in enumerate(found[:_MOST_CAUSES], 1):
        first, size = cause.first, len(cause.members)
        tests = count(size, "test") if size > 1 else shorten(first.entry.title, 60)
        say()
        say(
            f"{number}. {wording.label(cause)} · {tests} · {wording.next_step(cause)}",
            _COLOURS.get(cause.standing, "yellow"),
        )
        if error := wording.error_line(first):
            say(f"   {shorten(error, 140)}")
        if at := wording.raised_at(first):
            say(f"   raised at {_place(at)}", dim=True)
        for other in wording.other_errors(first):
            say(f"   also: {shorten(other, 140)}")
        if first.bundle and first.bundle.culprits:
            say(
                f"   broken by {', '.join(map(_place, first.bundle.culprits[:_MOST_CAUSES]))}",
                "cyan",
            )
            for line in wording.excerpt(cause):
                say(f"     {line}", "green" if line.startswith("+") else "red")
        elif first.entry.mine is not False and first.entry.suspects[:1] not in ((), (at,)):
            say(f"   suspect: {_place(first.entry.suspects[0])}", "cyan")
        for sentences in (wording.proved(cause), wording.observed(first, setting.branch)):
            if text := " ".join(sentences):
                say(f"   {text}")
        if first.entry.known and first.entry.known.link:
            say(f"   {first.entry.known.link}")
        if quarantine.offer(cause, setting.today):
            say("   The report has an entry that would quarantine it.", dim=True)
        if first.entry.command:
            say(f"   $ {first.entry.command}", dim=True)
        if update := update_command(first):
            say(f"   if the change was meant: {update}", dim=True)
    say()
    if len(found) > _MOST_CAUSES:
        say(f"And {count(len(found) - _MOST_CAUSES, 'more cause')}.")
    for each in triage.degraded:
        if each.reason not in (UNREADABLE, State.NO_KEY):  # for standard error, and the footer
            say(each.detail, dim=True)
    for notice in triage.notices:
        say(notice, dim=True)
    if small_print := footer(triage, setting):
        say(small_print, dim=True)
    if out:
        say(f"Report: {out / 'report.md'}", dim=True)


def _place(at: Suspect | Culprit) -> str:
    return f"{at.path}:{at.line}" if at.line else at.path
