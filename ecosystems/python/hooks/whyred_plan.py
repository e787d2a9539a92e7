"""An experiment's plan, as the hook of any Python runner follows it."""

from __future__ import annotations

import json
import os
import sys

from whyred_coverage import Coverage
from whyred_end import Launch
from whyred_fork import list_preloads
from whyred_watch import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from whyred_log import Log


class Plan:
    """Says which tests to run, watches them if it is asked to, and ends the experiment."""

    def __init__(self, runner: str, log: Log, foreign: str = "") -> None:
        """The planned tests of the `foreign` runner are left to that one."""
        with open(os.environ["WHYRED_HOOK_PLAN"], encoding="utf-8") as stream:
            plan = json.load(stream)
        self._log, self._launch = log, Launch(runner, sys.argv)
        self._preloads = os.path.join(os.environ["WHYRED_HOOK_REPORTS"], "preloads")
        self._venv = os.environ.get("WHYRED_HOOK_VENV", "")
        self.seeds: dict[str, Any] = plan["seeds"]
        self.is_narrow = bool(plan["tests"])  # Otherwise all tests run.
        self.tests: list[Any] = [  # in their order; none if they are all another launch's
            each
            for each in plan["tests"]
            if each["venv"] in ("", self._venv) and each["runner"] != foreign
        ]
        self.files = list({os.path.realpath(each["file"]) for each in self.tests if each["file"]})
        names_files = bool(plan["files"]) and all(plan["files"])
        self.loads_all = not self.is_narrow or (bool(self.tests) and not names_files)
        self._watch = Watch() if plan["watches"] else None
        wanted = plan["coverage"]
        self._coverage = wanted and Coverage(wanted["files"], wanted["folder"])

    def switch_to(self, file: str = "", title: str = "") -> None:
        """Say which test runs from now on. By default that is none."""
        if self._coverage:
            with self._log:
                self._coverage.switch_to(file, title)

    def loads(self, path: str) -> bool:
        """Whether the runner should look for tests in this file or folder."""
        inside = os.path.join(os.path.realpath(path), "")
        return self.loads_all or any((file + os.sep).startswith(inside) for file in self.files)

    def finish(self, forker: str) -> None:
        """Write what was watched. `forker` names this launch, if later runs may fork from it.

        None may behind tox or its like, which writes to the copy at each start.
        """
        self.switch_to()
        if self._watch:
            with self._log:
                self._log.write_beside(".ran", self._watch.stop())
                if forker and not self._venv:
                    list_preloads(self._preloads, forker)

    def hold_if_reported(self, status: int, places: list[list[str]], words: Sequence[str]) -> None:
        if self._log.is_in_own_process():
            self._launch.hold_if_reported(status, places, words)


def stand_in(test: Any, name: str, rows: Sequence[str]) -> int | None:
    """Find the row that has a planned test's position, where no row has its name any more."""
    row, count = test["position"] or (0, 0)
    return row - 1 if row and count == len(rows) and name not in rows else None
