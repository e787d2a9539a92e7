"""Reads the user's command without running it, to tell what a red run leaves unexplained.

`unfolding` turns a command into the tree that `steps` defines, with `shell`, `make`,
`package_scripts`, `tox` and `coverage` for what it leads to. `course` lays the run's reports over
that tree, `checks` gives each finding in the log to its step, and `gaps` says what is unexplained.
To see through a new wrapper, add it to `programs`. To teach a runner's habits, add to `endings`.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple


class Invocation(NamedTuple):
    """This is how whyred ran the user's command, and what the command printed."""

    words: tuple[str, ...]
    folder: Path
    variables: Mapping[str, str]
    log: str
    started_a_runner: bool = True  # It is False only where no hook was loaded.
