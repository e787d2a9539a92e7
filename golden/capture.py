"""Runs a case for real, measures its reruns, and writes its reports.

    python -m whyred.golden.capture WORK_FOLDER CASE_FOLDER...

It runs the shell commands of `recipe.json`, so use it only on cases that you trust.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..checkout.paths import PathMap
from ..plumbing.storage import write_atomically
from ..schemas.run import RED, Status
from ..schemas.verdict import Determinism
from ..stages.normalise.files import read_run
from .case import HOSTED_CHECKOUT, Case, CaseError, Reruns
from .leaks import leaks
from .recipe import PREAMBLE, recipe_of

_FEWEST_RERUNS = 5
_MOST_RUNS = 25


class CaseRecorder:
    def __init__(self, folder: Path, case: Case) -> None:
        self._case = case
        self._folder = folder.resolve()
        self._repo = self._folder / "app"
        if (recipe := recipe_of(case)) is None:
            raise CaseError(f"{case.name} has no recipe.json")
        self._recipe = recipe

    def capture(self) -> Case:
        case = self._case
        if found := list(leaks(case)):
            raise CaseError("\n".join(found))
        history = tuple(self._history())
        report, reruns = self._measure()
        (case.folder / case.label.report).write_text(report, encoding="utf-8")
        label = replace(case.label, history=history, reruns=reruns)
        (case.folder / "case.json").write_bytes(
            msgspec.json.format(msgspec.json.encode(label)) + b"\n"
        )
        return Case(case.folder, label)

    def _measure(self) -> tuple[str, Reruns]:
        """Returns the first red report, and how often the test failed."""
        steady = self._case.label.determinism is Determinism.DETERMINISTIC
        red: list[str] = []
        passed = False
        for number, report in enumerate(self._runs(self._recipe.conditions, changed=True), 1):
            status = self._status(report)
            if status is None or (steady and status is not Status.FAILED):
                was = status or "absent, or one of several"
                raise CaseError(f"{self._case.name}: the test was {was} in run {number}")
            passed |= status is not Status.FAILED
            red += [report] if status in RED else []
            if red and number >= _FEWEST_RERUNS and (steady or passed):
                return red[0], Reruns(len(red), number)
        raise CaseError(f"{self._case.name}: the test was red in {len(red)} of {_MOST_RUNS} runs")

    def _history(self) -> Iterator[str]:
        """Records runs of the default branch. Cases with the same default branch share them."""
        case, recipe = self._case, self._recipe
        setup = case.folder / "setup.diff"
        main = (setup.read_text() if setup.exists() else "") + recipe.command
        stem = _digest(main + recipe.earlier_conditions)
        stored = (file.read_text("utf-8") for file in sorted(case.app.glob(f"runs/{stem}-*")))
        reports = chain(stored, self._runs(recipe.earlier_conditions, changed=False))
        spare: dict[str, list[str]] = {"P": [], "F": []}
        for wanted in recipe.history:
            while not spare[wanted]:
                if not (report := next(reports, "")):
                    raise CaseError(f"{case.name}: main never gave a {wanted} for the history")
                spare["F" if self._status(report) in RED else "P"].append(report)
            report = spare[wanted].pop(0)
            file = case.app / "runs" / f"{stem}-{_digest(report)}{Path(case.label.report).suffix}"
            write_atomically(file, report.encode())
            yield file.name

    def _runs(self, conditions: str, *, changed: bool) -> Iterator[str]:
        shutil.rmtree(self._repo, ignore_errors=True)
        self._case.check_out(self._repo, changed=changed)
        self._recipe.install_into(self._repo, self._case, self._folder / "tools")
        report, log = self._folder / "report", self._folder / "log"
        for _ in range(_MOST_RUNS):
            report.unlink(missing_ok=True)
            script = f"{PREAMBLE}\n{conditions}\n{self._recipe.command}"
            with log.open("wb") as output:
                command = ["timeout", "300", "bash", "-c", script, "-", report]
                subprocess.run(command, cwd=self._repo, stdout=output, stderr=output, check=False)
            if not report.exists():
                raise CaseError(f"{self._case.name}: the runner wrote no report; see {log}")
            yield self._as_on_a_hosted_runner(report.read_text(encoding="utf-8"))

    def _as_on_a_hosted_runner(self, report: str) -> str:
        places = {
            self._repo: HOSTED_CHECKOUT,
            self._folder / "tools": HOSTED_CHECKOUT,
            self._folder: "/home/runner/work/_temp",
            Path(sys.base_prefix): "/opt/hostedtoolcache/Python/3.11/x64",
            Path.home(): "/home/runner",
        }
        for here, there in places.items():
            report = re.sub(rf"{re.escape(str(here))}\b", there, report)
        report = re.sub(r"\bpytest-of-\w+", "pytest-of-runner", report)
        return re.sub(r' hostname="[^"]+"', ' hostname="runner"', report)

    def _status(self, report: str) -> Status | None:
        """Returns the status of the one test that the label names."""
        file = self._folder / "read"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(report, encoding="utf-8")
        tests = (
            test
            for each in read_run([str(file)], PathMap(frozenset())).reports
            for test in each.tests
        )
        named = [test.status for test in tests if self._case.label.test in test.title]
        return named[0] if len(named) == 1 else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def main(work: str, *folders: str) -> int:
    failed = 0
    for folder in folders:
        try:
            case = CaseRecorder(Path(work), Case.read(Path(folder).resolve())).capture()
            print(case.name, case.label.reruns, flush=True)
        except CaseError as error:
            print(error, file=sys.stderr)
            failed = 1
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
