"""Runs the user's command in a scratch copy, steered to some tests, and collects its reports."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...schemas.run import Launch, TestResult
from ..shared.checkout.files import Checkout
from ..shared.checkout.janitor import MARK, end_processes
from ..shared.checkout.paths import PathMap
from ..shared.checkout.scratch import Scratch
from ..shared.checkout.sealed_source import results_without_sealed
from ..shared.formats.log import completed
from ..shared.runners.hooks import HASH_SEED, Hooks
from ..shared.text.late_secrets import learn_from_results
from ..shared.text.sanitise import learn
from .permit import Permit

_LONGEST_LOG = 4_000_000
_UPWARDS = re.compile(r"(?<![^\s=])\.\./[\w./-]+")


@dataclass(frozen=True)
class Setup:
    """How the tests in question are run."""

    before: Sequence[TestResult] = ()
    collects_all: bool = False  # Loading other files of tests can have effects.
    runs_all: bool = False
    hash_seed: int = 1
    watches: bool = False  # what code runs, which slows it down


class Ended(NamedTuple):
    status: int
    results: list[TestResult]


class Rig:
    def __init__(self, permit: Permit, checkout: Checkout, folder: Path) -> None:
        self._permit, self._folder, self._root = permit, folder, checkout.root
        self._checkout = checkout
        self._installed = permit.installed_from or checkout.root
        self.scratch = Scratch(checkout, folder, permit.inventory)
        self.hooks = Hooks(folder, checkout.root, permit.environment)
        self.varies_hash_seed = not permit.environment.get(HASH_SEED, "").isdecimal()
        (folder / "t").mkdir()  # A short name, since sockets' paths have a limit.

    def run(
        self, tests: Sequence[TestResult], setup: Setup, paths: PathMap, seconds: float
    ) -> Ended | None:
        """In the copy as it now is. No tests means all, and None that it did not end in time."""
        copy = self.scratch.root
        environment = self.hooks.plan(
            self._installed,
            copy,
            [] if setup.runs_all else [*setup.before, *tests],
            next((each.launch for each in tests if each.launch), Launch()),
            collects_all=setup.collects_all,
            watches=setup.watches,
        )
        environment |= {HASH_SEED: str(setup.hash_seed)} if self.varies_hash_seed else {}
        log = self._folder / "log"
        if (status := self._execute(environment, log, seconds)) is None:
            return None
        with log.open("rb") as output:
            output.seek(max(log.stat().st_size - _LONGEST_LOG, 0))
            text = output.read().decode(errors="replace").replace(str(copy), str(self._root))
        reports = completed(self.hooks.reports(paths, self._root, copy), status, text, paths)
        results = [test for report in reports for test in report.tests]
        learn_from_results(results)
        learn(text)
        return Ended(status, results_without_sealed(results, self._checkout))

    def _execute(self, environment: Mapping[str, str], log: Path, seconds: float) -> int | None:
        copy = self.scratch.root
        folder = copy / self._permit.folder.relative_to(self._root)
        into_copy = re.compile(rf"(?<![\w./-]){re.escape(str(self._installed))}(?![\w.-])")

        def moved(text: str) -> str:
            return into_copy.sub(lambda _: str(copy), text)

        def beside(found: re.Match[str]) -> str:
            """The copy lacks the checkout's neighbours, such as `../venv`."""
            there = self._installed / self._permit.folder.relative_to(self._root) / found[0]
            place = Path(os.path.normpath(there))
            is_outside = place.exists() and not place.is_relative_to(self._installed)
            return shlex.quote(str(place)) if is_outside else found[0]

        environment = {
            name: value if name.startswith("WHYRED_HOOK_") or name == "PATH" else moved(value)
            for name, value in environment.items()
        } | {MARK: str(self._folder), "PWD": str(folder), "TMPDIR": str(self._folder / "t")}
        folder.mkdir(parents=True, exist_ok=True)  # An older version may lack it.
        with log.open("wb") as output:
            process = subprocess.Popen(
                self.hooks.kept_in(_UPWARDS.sub(beside, moved(self._permit.command))),
                shell=True,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                return process.wait(seconds)
            except subprocess.TimeoutExpired:
                return None
            finally:
                end_processes(self._folder)
                process.kill()
                process.wait()
