"""One failure on its way through the machine."""

from dataclasses import dataclass, field
from typing import Any

from ..schemas.model import Usage
from ..schemas.state import State, Transition
from .context import Context


@dataclass(slots=True, eq=False)
class Walk:
    failure: str
    context: Context
    value: Any  # The rows vouch for its type in each state.
    state: str = State.NORMALISED.value
    trace: list[Transition] = field(default_factory=list[Transition])
    usage: Usage = field(default_factory=Usage)
