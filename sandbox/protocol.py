"""What experiments need from a sandbox. `local.py` has the real one, and the tests simulate one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ..schemas.coverage import Covered
from ..schemas.disturbance import Record
from ..schemas.run import TestResult
from .conditions import Conditions
from .content import Content


@dataclass(frozen=True)
class Trial:
    """One run that is asked for."""

    tests: Sequence[TestResult]
    conditions: Conditions
    seconds: float  # after which it is taken to hang
    watches: bool = False  # which of the project's code runs
    is_audited: bool = False  # Even a look at a file outside the copy is recorded.
    may_fork: bool = False  # It may be forked from a runner that has already started.


class Outside(NamedTuple):
    """What a run did beyond its copy."""

    needs: tuple[str, ...] = ()  # what it was refused, each as a value for `--probe-allow`
    inputs: tuple[str, ...] = ()  # the servers and files that it used, or tried to
    recent_inputs: tuple[str, ...] = ()  # the files among those that the first run may have left
    home_entries: tuple[str, ...] = ()  # the parts of the home folder that hold some of them
    is_shared: bool = False  # It used a port or a path that a run beside it would use too.
    installed: tuple[str, ...] = ()  # the files that it read, which are mostly packages


@dataclass(frozen=True)
class Observation:
    """All that the sandbox saw of one run."""

    results: Sequence[TestResult] = ()
    status: int | None = None  # None if it did not end in time
    seconds: float = 0
    waited: float = 0  # seconds, for the trials before it
    was_forked: bool = False
    was_steered: bool = False  # A runner followed the plan.
    ran: Mapping[str, Sequence[str]] = field(default_factory=dict[str, Sequence[str]])
    outside: Outside | None = None  # None where the system can't watch a process
    log: str = ""  # unredacted, and only of a command that the conditions name
    record: Record = field(default_factory=Record)  # if the disturbance asked for one
    written: Mapping[str, Content | None] = field(default_factory=dict[str, Content | None])
    coverage: Sequence[Covered] = ()  # if the conditions name files to cover


class Leftovers(NamedTuple):
    """What the first run may have left behind, which a rerun in CI would not find."""

    files: Mapping[str, Content | None]  # each as it likely was before
    home_entries: tuple[str, ...]


class Sandbox(Protocol):
    @property
    def width(self) -> int:
        """How many trials are worth asking for at once."""
        ...

    @property
    def folder(self) -> str:
        """The folder in which the command runs, from the checkout's root."""
        ...

    @property
    def ignored_files(self) -> Sequence[str]:
        """The files that git ignores, and that the copy has."""
        ...

    @property
    def left_out(self) -> Sequence[str]:
        """The ignored files and folders that were too large to copy."""
        ...

    def read(self, path: str) -> Content | None:
        """Returns a file of the copy as it is without any edit."""
        ...

    def leftovers(self) -> Leftovers: ...

    def run(self, trials: Sequence[Trial], seconds: float) -> list[Observation]:
        """Runs the trials, side by side where it can. After `seconds`, it stops all of them."""
        ...
