"""Tells the hooks which tests an experiment waits for, so that it ends once they are reported."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ...plumbing.secrets import REDACTED
from ...schemas.run import TestResult

_BY_SCOPE = ("go", "jvm")  # These runners report a package or a class, and not a file.
_Key = tuple[str, str, tuple[str, ...] | None]  # a runner, a virtual environment and a place


class Awaited(Struct):
    """One test, as `whyred_end.py` and `end.cjs` look for it among a runner's results."""

    runner: str
    venv: str
    place: tuple[str, ...] | None  # from the outside in; None stands for a failure of the whole run
    traits: list[str]  # the variables and flags of the launch in which it failed
    note: str  # the file into which a launch that reports the test writes its own name
    launch: str  # the name of the launch that reported it in an earlier experiment


class Ending:
    """Remembers which step of the command reported each test, from one experiment to the next."""

    def __init__(self) -> None:
        self._launches: dict[_Key, str] = {}
        self._awaited: list[Awaited] = []

    def remember(self) -> None:
        """Read the notes of the experiment that has just run."""
        for each in self._awaited:
            if (note := Path(each.note)).exists():
                self._launches[each.runner, each.venv, each.place] = note.read_text(
                    encoding="utf-8"
                )

    def awaited(self, subjects: Sequence[TestResult], copy: Path, reports: Path) -> list[Awaited]:
        named = [each for each in subjects if each.file or each.scope]
        traits = {(each.runner, each.venv, _place(each, copy)): _traits(each) for each in named}
        whole_run: dict[_Key, list[str]] = {("unknown", "", None): []}
        self._awaited = [
            Awaited(*key, its, str(reports / f"{n}.reported"), self._launches.get(key, ""))
            for n, (key, its) in enumerate((traits or whole_run).items())
        ]
        return self._awaited


def _traits(test: TestResult) -> list[str]:
    """A command may run one test in several ways, and a pass in another way must not end it.

    Paths are left out, since they differ in a copy.
    """
    if not test.launch:
        return []
    variables = [f"{name}={value}" for name, value in test.launch.environment.items()]
    flags = [] if test.runner == "jvm" else [w for w in test.launch.words if w.startswith("-")]
    return [each for each in (*variables, *flags) if "/" not in each and REDACTED not in each]


def _place(test: TestResult, copy: Path) -> tuple[str, ...]:
    if test.runner not in _BY_SCOPE:
        return (*(copy / test.file).as_posix().split("/"), *test.names)
    if test.runner == "go" and test.names:
        return (test.scope, "".join(test.names))
    return (test.scope,) if test.scope else ()
