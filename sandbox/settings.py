"""What the user asked whyred to run, and on which terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .allowances import Allowances
from .snapshot import Snapshot


class CannotRun(Exception):
    """No experiment can run at all. The text says why."""


@dataclass(frozen=True, kw_only=True)
class ProbeSettings:
    command: str  # for a shell
    folder: Path  # in which it ran
    environment: Mapping[str, str]
    seconds: float | None = None  # for all runs together; None lets it grow with a run's cost
    setup: str = ""  # a command that builds what the tests need, run before each version
    allowances: Allowances = field(default_factory=Allowances)
    may_fetch: bool = False  # other versions of packages, from the project's registries
    installed_from: Path | None = None  # the real checkout, where the one under test is a copy
    prefixes: tuple[str, ...] = ()  # of the interpreters that ran the tests, but for those of tox
    outputs: Sequence[Path] = ()  # that whyred and the runner leave in the checkout
    snapshot: Snapshot | None = None  # of the checkout before the first run, if whyred started it
    first_run_seconds: float | None = None
    progress: Callable[[str], None] = lambda _: None
