"""A simulated project, with planted causes, behind the sandbox's protocol. No process is started."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from msgspec.structs import replace

from whyred.checkout.paths import PathMap
from whyred.sandbox.content import Content
from whyred.sandbox.protocol import Leftovers, Observation, Outside
from whyred.sandbox.settings import ProbeSettings
from whyred.schemas.bundle import Bundle, Comparison
from whyred.schemas.disturbance import Disturbance, Record
from whyred.schemas.run import Error, Failure, Launch, Status, TestResult
from whyred.stages.probe.case import Case
from whyred.stages.probe.experiments import Experiments, Subject
from whyred.stages.probe.findings import findings_of
from whyred.stages.probe.hunks import CutChange, File, Hunk
from whyred.stages.probe.questions import investigate
from whyred.stages.probe.time_budget import TimeBudget

OLD, NEW = b"STEP = 1\n", b"STEP = 2\n"
LAUNCH = Launch(has_fixed_order=True)


def _test(name, status=Status.PASSED, message=""):
    errors = (Error(message),) if message else ()
    file = "tests/test_it.py"
    return TestResult(
        f"{file}::{name}", file, (name,), status, "pytest", errors=errors, launch=LAUNCH
    )


FAILED = _test("test_it", Status.FAILED, "AssertionError: wrong total")
NO_HINTS = Bundle(
    Failure(FAILED.id, FAILED),
    None,
    (),
    False,
    Comparison(),
    None,
    None,
    None,
    None,
    (),
    (),
    (),
    None,
)


@dataclass(frozen=True)
class World:
    """What one simulated run can depend on."""

    undone: set[int]  # the hunks, by their numbers
    earlier: set[int]  # the tests that ran first, likewise
    variables: dict[str, str]
    number: int  # of this run
    chance: float  # drawn anew for each run, from 0 to 1
    is_fork: bool
    disturbance: Disturbance

    def pause_at(self, line, thread):
        """The seconds for which a thread is held at a line."""
        pauses = self.disturbance.pauses
        return sum(e.seconds for e in pauses if e.line == line and e.thread in ("", thread))


@dataclass
class SimulatedProject:
    fails: Callable[[World], bool]
    hunks: int = 12
    earlier: int = 0
    seed: int = 0
    width: int = 1
    record: Record = field(default_factory=Record)  # of the test, if a run asks for one
    error: str = FAILED.error.message
    bundle: Bundle = NO_HINTS
    runner: str = "pytest"
    ignored_files = left_out = ()

    def __post_init__(self):
        self.runs = 0
        self._failed = replace(_test("test_it", Status.FAILED, self.error), runner=self.runner)
        self._random = Random(self.seed)
        self._paths = [f"app/m{n}.py" for n in range(self.hunks)]

    def investigate(self, seconds=10_000):
        """Asks every question about the failure. Each run takes one simulated second."""
        files = [File(path, path, Content(OLD), Content(NEW)) for path in self._paths]
        hunks = [Hunk(file, range(1), OLD, NEW) for file in files]
        change = CutChange("base", hunks, PathMap(frozenset(self._paths)), since=None)
        experiments = Experiments(self, TimeBudget(seconds), random=Random(self.seed + 1))
        case = Case(
            Subject(FAILED.id, self._failed),
            self.bundle,
            [_test(f"test_{n}") for n in range(self.earlier)],
            lambda: change,
            ProbeSettings(command="pytest", folder=Path(), environment={}),
            experiments,
        )
        return findings_of(investigate(case), experiments.log)

    def read(self, path):
        return Content(NEW) if path in self._paths else None

    def leftovers(self):
        return Leftovers({}, ())

    def run(self, trials, seconds):
        return [
            self._observe(each) if seconds >= 1 else Observation(seconds=seconds) for each in trials
        ]

    def _observe(self, trial):
        self.runs += 1
        conditions = trial.conditions
        texts = {self._paths.index(path): each.data for path, each in conditions.edits.items()}
        earlier = {int(each.names[0].removeprefix("test_")) for each in conditions.earlier}
        world = World(
            {n for n, text in texts.items() if text == OLD},
            set(range(self.earlier)) if conditions.runs_all else earlier,
            dict(conditions.variables),
            self.runs,
            self._random.random(),
            trial.may_fork,
            conditions.disturbance,
        )
        if set(texts.values()) - {OLD, NEW}:
            result = _test("test_it", Status.FAILED, "SyntaxError: unmatched ')'")
        else:
            result = self._failed if self.fails(world) else _test("test_it")
        status = int(result.status is Status.FAILED)
        return Observation(
            [result],
            status,
            1,
            was_forked=trial.may_fork,
            was_steered=True,
            outside=Outside(),
            record=self.record if conditions.disturbance.records else Record(),
        )
