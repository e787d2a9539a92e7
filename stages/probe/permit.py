"""What the user allowed whyred to run, and the end of it."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

INTERRUPTED = "whyred was interrupted"


class Stop(Exception):
    """The experiments can't go on. Its text says why."""


@dataclass(frozen=True, kw_only=True)
class Permit:
    command: str  # for a shell
    folder: Path  # in which it ran
    environment: Mapping[str, str]
    seconds: float
    installed_from: Path | None = None  # the real checkout, where the one under test is a copy
    outputs: Sequence[Path] = ()  # that runs leave in the checkout
    inventory: Set[str] | None = None  # of the checkout, before the first run
    first_run_seconds: float | None = None
    progress: Callable[[str], None] = lambda _: None
