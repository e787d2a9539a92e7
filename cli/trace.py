"""`whyred trace`."""

from collections import defaultdict
from pathlib import Path

import msgspec

from ..machine import outputs
from ..machine.diagram import mermaid
from ..schemas.state import DEGRADED, State, Transition
from ..stages import bundle_text
from .terminal import say, warn

WRONG_USAGE = 2


def trace(out: Path, test: str | None, state: State | None, *, diagram: bool) -> int:
    try:
        walks = _walks(outputs.read_trace(out), test, state)
        bundles = (
            {b.failure.id: b for b in outputs.read_bundles(out) if b.failure.id in walks}
            if test
            else {}
        )
    except (OSError, msgspec.DecodeError) as error:
        warn(f"{out} holds no readable trace ({error}). Run `whyred run` first, or pass `--out`.")
        return WRONG_USAGE
    if diagram:
        say(mermaid(step for steps in walks.values() for step in steps))
    elif not walks:
        say("No walk matches." if test or state else "The last run had no failure.")
    for failure, steps in () if diagram else walks.items():
        say(failure, bold=True)
        for step in steps:
            edge = f"{step.source} → {step.dest}"
            say(
                f"  {edge:<32}{step.ms:>8.1f} ms  {step.reason}",
                "yellow" if step.dest in DEGRADED else None,
            )
        if bundle := bundles.get(failure):
            say(f"\n{bundle_text.render(bundle)}")
        say()
    return 0


def _walks(
    steps: list[Transition], test: str | None, state: State | None
) -> dict[str, list[Transition]]:
    walks: defaultdict[str, list[Transition]] = defaultdict(list)
    for step in steps:
        walks[step.failure].append(step)
    if test in walks:
        return {test: walks[test]}
    return {
        failure: walk
        for failure, walk in walks.items()
        if (test or "").casefold() in failure.casefold()
        and (state is None or any(state in (step.source, step.dest) for step in walk))
    }
