"""Draws the table as Mermaid."""

from collections import Counter
from collections.abc import Iterable

from ..schemas.state import State, Transition
from .table import edges


def mermaid(trace: Iterable[Transition] = ()) -> str:
    """Each edge bears the number of its walks. Unused edges to `internal_error` are left out."""
    taken = Counter((step.source, step.dest) for step in trace)
    lines = [
        f"{source} --> {dest}" + (f": {taken[source, dest]}" if taken[source, dest] else "")
        for source, dest in edges()
        if dest is not State.INTERNAL_ERROR or taken[source, dest]
    ]
    return "\n    ".join(
        ["stateDiagram-v2", f"[*] --> {State.NORMALISED}", *lines, f"{State.REPORTED} --> [*]"]
    )
