"""`whyred trace`."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from ..machine import outputs
from ..machine.diagram import mermaid
from ..schemas.model import Question
from ..schemas.run import TITLE_SEPARATOR
from ..schemas.state import DEGRADED, Bundled, State, Transition
from ..schemas.triage import Entry
from ..stages import fix, root_cause
from ..stages.triage import model
from .terminal import WRONG_INPUT, say, warn


def trace(out: Path, test: str | None, state: State | None, *, diagram: bool) -> int:
    try:
        entries = {each.id: each for each in outputs.read_triage(out).failures}
        walks = _walks(outputs.read_trace(out), _named(entries, test or ""), state)
        bundles = (
            {b.failure.id: b for b in outputs.read_bundles(out) if b.failure.id in walks}
            if test
            else {}
        )
    except (OSError, msgspec.DecodeError) as error:
        warn(f"{out} holds no readable trace ({error}). Run `whyred run` first, or pass `--out`.")
        return WRONG_INPUT
    if diagram:
        say(mermaid(step for steps in walks.values() for step in steps))
        return 0
    if not walks:
        say("No walk matches." if test or state else "The last run had no failure.")
    for failure, steps in walks.items():
        say(failure, bold=True)
        for step in steps:
            say(_line(step), "yellow" if step.dest in DEGRADED else None)
            for each in step.experiments:
                say(
                    f"    {each.seconds:>6.1f} s  {each.purpose} · {each.version} · {each.outcome}",
                    dim=True,
                )
        if bundle := bundles.get(failure):
            _show_prompts(bundle, entries[failure], steps)
        say()
    return 0


def _named(entries: dict[str, Entry], test: str) -> set[str]:
    """By a part of the id, of the title, or of the name that the rerun command gives."""
    if test in entries:
        return {test}
    return {
        failure
        for failure, each in entries.items()
        for name in (
            failure,
            each.title,
            f"{each.file}::{each.title.replace(TITLE_SEPARATOR, '::')}",
        )
        if test.casefold() in name.casefold()
    }


def _walks(
    steps: list[Transition], wanted: set[str], state: State | None
) -> dict[str, list[Transition]]:
    walks: defaultdict[str, list[Transition]] = defaultdict(list)
    for step in steps:
        walks[step.failure].append(step)
    return {
        failure: walk
        for failure, walk in walks.items()
        if failure in wanted
        and (state is None or any(state in (step.source, step.dest) for step in walk))
    }


def _line(step: Transition) -> str:
    edge = f"{step.source} → {step.dest}"
    cost = f" · {step.tokens:,} tokens" if step.tokens else ""
    shared = f" · shared with {step.shared_with}" if step.shared_with else ""
    return f"  {edge:<32}{step.ms:>8.1f} ms  {step.reason}{cost}{shared}"


def _show_prompts(bundle: Bundled, entry: Entry, steps: list[Transition]) -> None:
    questions: list[Question[Any]] = [model.question(bundle)]
    if entry.verdict and any(
        step.source is State.TRIAGED and step.dest not in (State.REPORTED, State.FIXED)
        for step in steps
    ):
        questions.append(root_cause.question(bundle, entry.verdict))
    if entry.root_cause:
        questions.append(fix.question(bundle, entry.root_cause))
    if entry.root_cause and entry.fix and entry.fix.first_try:
        questions.append(fix.question(bundle, entry.root_cause, entry.fix.first_try))
    if State.NO_KEY in entry.states:
        say("\nNothing was sent. With a key, the prompt would be this one.", dim=True)
    elif any(step.shared_with for step in steps):
        say("\nThese were not sent: the failure named above stood for this one.", dim=True)
    for question in questions:
        for role, text in (("system", question.system), ("user", question.text)):
            say(f"\n──── {question.prompt}: {role} ────", "cyan")
            say(text)
