"""Draws the machine as Mermaid."""

from collections import Counter
from collections.abc import Iterable

from ..schemas.state import State, Transition
from .engine import Edge, Engine
from .table import TABLE


def mermaid(trace: Iterable[Transition] = ()) -> str:
    """Label each edge with its condition, and with the number of walks that took it."""
    taken = Counter((step.source, step.dest, _is_reply(step)) for step in trace)
    lines = ["stateDiagram-v2", f"[*] --> {State.NORMALISED}"]
    drawn = set[tuple[State, State, bool]]()
    for edge in Engine(TABLE).edges():
        key = edge.source, edge.dest, edge.is_reply
        is_unused_error = edge.dest is State.INTERNAL_ERROR and not taken[key]
        # A trace does not tell the two ways out of `internal_error` apart, so they share an edge.
        if key not in drawn and not is_unused_error:
            drawn.add(key)
            lines.append(_line(edge, taken[key]))
    return "\n    ".join([*lines, f"{State.REPORTED} --> [*]"])


def _is_reply(step: Transition) -> bool:
    return step.tokens is not None or step.shared_with is not None


def _line(edge: Edge, walks: int) -> str:
    label = edge.condition
    if walks:
        label = f"{walks} ({label})" if label else str(walks)
    return f"{edge.source} --> {edge.dest}: {label}".removesuffix(": ")
