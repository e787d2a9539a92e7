"""Prints a short summary of a run in the terminal."""

from itertools import zip_longest
from pathlib import Path

from ..plumbing.text import count, excerpt, shorten
from ..schemas.proof import Culprit
from ..schemas.triage import UNREADABLE, Triage
from ..schemas.verdict import Suspect
from ..stages.report import remedy
from ..stages.report.causes import Blame, Cause, causes, degradations, rest_of
from ..stages.report.checks import first_line, more_lines, place_of
from ..stages.report.headline import headline, tally
from .terminal import say

_MOST_CAUSES = 5
_MOST_CULPRITS = 5
_MOST_FINDINGS = 3
_MOST_PATCH_LINES = 14
_COLOURS = {Blame.MINE: "red", Blame.OLDER: "blue", Blame.QUARANTINED: "blue"}


def show(triage: Triage, branch: str, out: Path | None) -> None:
    say(headline(triage, branch), bold=True)
    if counts := tally(triage, branch):
        say(counts)
    found = causes(triage)
    found = [cause for cause in found if cause.blame is not Blame.QUARANTINED] or found
    for number, cause in enumerate(found[:_MOST_CAUSES], 1):
        say()
        _show_title(number, cause)
        (_show_findings if cause.first.check else _show_error)(cause)
        _show_suspects(cause, branch)
        _show_ranked(cause)
        _show_evidence(cause)
        _show_commands(cause)
        _show_fixes(cause)
    say()
    if len(found) > _MOST_CAUSES:
        say(f"And {count(len(found) - _MOST_CAUSES, 'more cause')}.")
    if sentence := remedy.how_to_apply(triage):
        say(sentence, "green")
    _show_small_print(triage)
    if out:
        say(f"Report: {out / 'report.md'}", dim=True)


def _show_title(number: int, cause: Cause) -> None:
    size = len(cause.members)
    tests = count(size, cause.noun) if size > 1 else shorten(cause.title, 100)
    if check := cause.first.check:
        tests = shorten(check.tool, 40) + (f", {size:,} findings" if size > 1 else "")
    title = " · ".join(filter(None, (cause.label, tests, cause.text.next_step)))
    say(f"{number}. {title}", _COLOURS.get(cause.blame, "yellow"))


def _show_findings(cause: Cause) -> None:
    shown = cause.members[:_MOST_FINDINGS]
    for each, following in zip_longest(shown, map(more_lines, shown[1:])):
        say(f"   {shorten(': '.join(filter(None, (place_of(each), first_line(each)))), 200)}")
        for line in more_lines(each) if more_lines(each) != following else ():
            say(f"     {line}", dim=True)
    if len(cause.members) > _MOST_FINDINGS:
        say(f"   and {len(cause.members) - _MOST_FINDINGS:,} more")


def _show_error(cause: Cause) -> None:
    if cause.text.error:
        say(f"   {excerpt(cause.text.error, 140)}")
    for line in (*cause.text.difference, *cause.text.printed):
        say(f"     {line}", dim=True)
    if cause.text.raised_at:
        say(f"   raised at {_place(cause.text.raised_at)}", dim=True)
    for other in cause.text.other_errors:
        say(f"   also: {excerpt(other, 140)}")


def _show_suspects(cause: Cause, branch: str) -> None:
    suspect = None if cause.first.check else next(iter(cause.first.suspects), None)
    trigger = cause.first.proof and cause.first.proof.trigger
    main = cause.on_main
    places = ", ".join(_place(e) for e in main.hunks[:_MOST_CULPRITS] if e not in cause.culprits)
    origin = cause.origin(branch, cause.commit[:7], f'"{shorten(main.subject, 70)}"', places)
    if cause.culprits or origin:
        if cause.culprits:
            say(f"   broken by {', '.join(map(_span, cause.culprits[:_MOST_CULPRITS]))}", "cyan")
        if origin:
            say(f"   {origin[:1].lower()}{origin[1:]}", "cyan")
        for line in cause.text.excerpt:
            say(f"     {line}", "green" if line.startswith("+") else "red")
    elif trigger and trigger.sides:
        for side in trigger.sides:
            say(f"     {side.path}:{side.line}  {side.text}", "cyan")
    elif (
        suspect
        and suspect != cause.text.raised_at
        and cause.first.mine is not False
        and not cause.ranked
    ):
        say(f"   suspect: {_place(suspect)}", "cyan")


def _show_ranked(cause: Cause) -> None:
    if at := cause.text.assertion:
        say(f"   the test: {shorten(at.text, 140)}")
    if cause.ranked:
        say("   likeliest lines, ranked and not proved:", "cyan")
    for at, reason in cause.ranked:
        say(f"     {at.path}:{at.line}  {at.text}", "cyan")
        say(f"       {reason}", dim=True)


def _show_evidence(cause: Cause) -> None:
    issue = cause.first.known and cause.first.known.link
    for line in filter(None, (cause.text.proved, cause.text.observed, issue)):
        say(f"   {line}")
    if cause.text.quarantine:
        say("   The report has an entry that would quarantine it.", dim=True)


def _show_commands(cause: Cause) -> None:
    if cause.first.command:
        say(f"   $ {cause.first.command}", dim=True)
    if cause.fix_command:
        say(f"   to fix it: {cause.fix_command}", dim=True)
    if cause.text.update_command:
        say(f"   if the change was meant: {cause.text.update_command}", dim=True)


def _show_fixes(cause: Cause) -> None:
    for fix in cause.fixes:
        say(f"   {remedy.standing(fix)}: {shorten(fix.summary, 200)}", bold=bool(fix.verified))
        lines = remedy.lines_of(fix) if fix.verified else []
        for line in lines[:_MOST_PATCH_LINES]:
            say(f"     {line[:200]}", {"+": "green", "-": "red"}.get(line[:1]))
        if len(lines) > _MOST_PATCH_LINES:
            say(f"     and {count(len(lines) - _MOST_PATCH_LINES, 'more line')}", dim=True)
        say(f"   {shorten(remedy.outcome(fix), 700)}")


def _show_small_print(triage: Triage) -> None:
    # An unreadable report is named on standard error, and a missing key in the footer.
    notes = [e.detail for e in degradations(triage) if e.reason != UNREADABLE]
    for line in filter(None, (*notes, *triage.notices, triage.report.footer)):
        say(line, dim=True)


def _span(at: Culprit) -> str:
    return _place(at) + rest_of(at)


def _place(at: Suspect | Culprit) -> str:
    return f"{at.path}:{at.line}" if at.line else at.path
