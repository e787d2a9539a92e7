"""The one primitive: run these tests, in this version of the copy, and read each outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic

from ...schemas.proof import Experiment
from ...schemas.run import Status, TestResult
from ..shared.checkout.files import Checkout
from ..shared.checkout.scratch import Content
from .outcomes import HUNG, Seen, is_whole_run, seen_in
from .permit import INTERRUPTED, Permit, Stop
from .rig import Rig, Setup

_SLACK = 5  # seconds, beyond three times the longest run, after which a run is taken to hang


@dataclass(frozen=True)
class Version:
    name: str = "with the change"
    edits: Mapping[str, Content | None] = field(default_factory=dict[str, Content | None])


class Bench:
    def __init__(self, permit: Permit, checkout: Checkout, folder: Path, deadline: float) -> None:
        self.permit, self.checkout, self._deadline = permit, checkout, deadline
        self._rig = Rig(permit, checkout, folder)
        self.scratch, self.varies_hash_seed = self._rig.scratch, self._rig.varies_hash_seed
        self._was_interrupted = False
        self.is_hooked = False  # whether a runner has followed a plan
        self.ran: dict[str, list[str]] = {}  # in the latest run that was watched
        self.experiments: list[Experiment] = []
        self._took: dict[object, list[float]] = {}

    @property
    def seconds_left(self) -> float:
        return self._deadline - monotonic()

    def affords(self, runs: float) -> bool:
        """Whether there is time for so many more runs like the latest."""
        latest = [each.seconds for each in self.experiments[-3:]]
        return self.seconds_left > runs * sum(latest) / max(len(latest), 1)

    def run(
        self, purpose: str, tests: Sequence[TestResult], version: Version, setup: Setup
    ) -> list[Seen]:
        if self.seconds_left <= 0:
            raise self.out_of_time()
        if version.edits.get(tests[0].file, ()) is None and len(tests) == 1:
            return [Seen(None)]
        self.permit.progress(f"{tests[0].title}: {purpose} ({version.name})")
        self.scratch.show(version.edits)
        setup = replace(setup, runs_all=setup.runs_all or is_whole_run(tests[0]))
        planned = 0 if setup.runs_all else len(setup.before) + len(tests)
        took = self._took.setdefault((tests[0].id, planned, setup.collects_all), [])
        patience = (
            3 * max(took) + _SLACK
            if took
            else self.seconds_left / (4 if tests[0].is_unfinished else 1)
        )
        started = monotonic()
        try:
            ended = self._rig.run(
                tests, setup, self.checkout.paths, min(patience, self.seconds_left)
            )
        except KeyboardInterrupt:  # What was shown so far is still reported.
            ended, self._deadline, self._was_interrupted = None, 0, True
        seconds = monotonic() - started
        self.is_hooked |= self._rig.hooks.were_loaded
        if setup.watches:
            self.ran = self._rig.hooks.ran(self.scratch.root)
        if ended is None:
            seen = [HUNG for _ in tests]
        else:
            took.append(seconds)
            seen = [seen_in(ended.results, test, ended.status, self._line) for test in tests]
        is_cut = ended is None and self.seconds_left <= 0
        outcome = "stopped" if is_cut else ", ".join(dict.fromkeys(map(_word, seen)))
        self.experiments.append(
            Experiment(purpose, version.name, planned, outcome, round(seconds, 2))
        )
        if is_cut:
            raise self.out_of_time()
        return seen

    def _line(self, path: str, number: int) -> str:
        file = self.scratch.root / path
        lines = file.read_bytes().splitlines() if file.is_file() else []
        return b"".join(lines[number - 1 : number]).decode(errors="replace").strip()

    def out_of_time(self) -> Stop:
        if self._was_interrupted:
            return Stop(INTERRUPTED)
        return Stop(f"the {self.permit.seconds:g} seconds of `--probe-seconds` ran out")


def _word(seen: Seen) -> str:
    if seen.status is Status.FAILED:
        return f"failed: {seen.sample[:100]}"
    return "passed" if seen.status else "did not run"
