"""The one primitive: run these tests, in this version of the copy, and read each outcome."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from ...schemas.proof import Experiment
from ...schemas.run import Launch, Status, TestResult
from ..shared.checkout.files import Checkout
from ..shared.checkout.janitor import MARK, end_processes
from ..shared.checkout.scratch import Content, Scratch
from ..shared.formats.log import completed
from ..shared.runners.hooks import HASH_SEED, Hooks
from .outcomes import HUNG, Seen, is_whole_run, seen_in
from .permit import Permit, Stop

_LONGEST_LOG = 4_000_000
_SLACK = 5  # seconds, beyond three times the longest run, after which a run is taken to hang


@dataclass(frozen=True)
class Version:
    name: str = "with the change"
    edits: Mapping[str, Content | None] = field(default_factory=dict[str, Content | None])


@dataclass(frozen=True)
class Setup:
    """How the tests in question are run."""

    before: Sequence[TestResult] = ()
    collects_all: bool = False  # Loading other files of tests can have effects.
    runs_all: bool = False
    hash_seed: int = 1
    watches: bool = False  # what code runs, which slows it down


class Bench:
    def __init__(self, permit: Permit, checkout: Checkout, folder: Path, deadline: float) -> None:
        self.permit, self.checkout, self._folder, self._deadline = (
            permit,
            checkout,
            folder,
            deadline,
        )
        self.scratch = Scratch(checkout, folder, permit.inventory)
        self._hooks = Hooks(folder, permit.environment)
        self.varies_hash_seed = not permit.environment.get(HASH_SEED, "").isdecimal()
        self._was_interrupted = False
        self.is_hooked = False  # whether a runner has followed a plan
        self.ran: dict[str, list[str]] = {}  # in the latest run that was watched
        self.experiments: list[Experiment] = []
        self._took: dict[object, list[float]] = {}
        (folder / "t").mkdir()  # A short name, since sockets' paths have a limit.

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
        planned = [] if setup.runs_all or is_whole_run(tests[0]) else [*setup.before, *tests]
        root, copy, started = self.checkout.root, self.scratch.root, monotonic()
        environment = self._hooks.plan(
            root,
            copy,
            planned,
            tests[0].launch or Launch(),
            collects_all=setup.collects_all,
            watches=setup.watches,
        )
        environment |= {HASH_SEED: str(setup.hash_seed)} if self.varies_hash_seed else {}
        took = self._took.setdefault((tests[0].id, len(planned), setup.collects_all), [])
        patience = (
            3 * max(took) + _SLACK
            if took
            else self.seconds_left / (4 if tests[0].is_unfinished else 1)
        )
        limit = min(patience, self.seconds_left)
        status, log = self._execute(environment, limit)
        seconds = monotonic() - started
        self.is_hooked |= self._hooks.were_loaded
        if setup.watches:
            self.ran = self._hooks.ran(copy)
        if status is None:
            seen = [HUNG for _ in tests]
        else:
            took.append(seconds)
            reports = self._hooks.reports(self.checkout.paths, root, copy)
            reports = completed(
                reports, status, log.replace(str(copy), str(root)), self.checkout.paths
            )
            results = [test for report in reports for test in report.tests]
            seen = [seen_in(results, test, status, self._line) for test in tests]
        is_cut = status is None and self.seconds_left <= 0
        outcome = "stopped" if is_cut else ", ".join(dict.fromkeys(map(_word, seen)))
        self.experiments.append(
            Experiment(purpose, version.name, len(planned), outcome, round(seconds, 2))
        )
        if is_cut:
            raise self.out_of_time()
        return seen

    def _execute(self, environment: dict[str, str], limit: float) -> tuple[int | None, str]:
        """The exit status, or None after `limit` seconds; and the output."""
        root, copy = self.checkout.root, self.scratch.root
        folder = copy / self.permit.folder.relative_to(root)
        into_copy = re.compile(rf"(?<![\w./-]){re.escape(str(root))}(?![\w.-])")

        def moved(text: str) -> str:
            return into_copy.sub(lambda _: str(copy), text)

        environment = {
            name: value if name.startswith("WHYRED_HOOK_") or name == "PATH" else moved(value)
            for name, value in environment.items()
        }
        environment |= {
            MARK: str(self._folder),
            "PWD": str(folder),
            "TMPDIR": str(self._folder / "t"),
        }
        log = self._folder / "log"
        with log.open("w+b") as output:
            process = subprocess.Popen(
                moved(self.permit.command),
                shell=True,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                status = process.wait(limit)
            except subprocess.TimeoutExpired:
                status = None
            except KeyboardInterrupt:  # What was shown so far is still reported.
                status, self._deadline, self._was_interrupted = None, 0, True
            finally:
                end_processes(self._folder)
                process.kill()
                process.wait()
            output.seek(max(output.seek(0, 2) - _LONGEST_LOG, 0))
            return status, output.read().decode(errors="replace")

    def _line(self, path: str, number: int) -> str:
        file = self.scratch.root / path
        lines = file.read_bytes().splitlines() if file.is_file() else []
        return b"".join(lines[number - 1 : number]).decode(errors="replace").strip()

    def out_of_time(self) -> Stop:
        if self._was_interrupted:
            return Stop("whyred was interrupted")
        return Stop(f"the {self.permit.seconds:g} seconds of `--probe-seconds` ran out")


def _word(seen: Seen) -> str:
    if seen.status is Status.FAILED:
        return f"failed: {seen.sample[:100]}"
    return "passed" if seen.status else "did not run"
