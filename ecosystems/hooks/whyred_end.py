"""Holds an experiment still once its tests are reported, so that no later step of the command runs.

The sandbox then sees the mark, and ends every process. `end.cjs` does the same in Node.
"""

from __future__ import annotations

import json
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


class Launch:
    """One start of a runner, as it was before any test could change its folder or variables."""

    def __init__(self, runner: str, arguments: Sequence[str]) -> None:
        self._runner = runner
        self._name = json.dumps([os.getcwd(), *arguments])
        self._variables = {f"{name}={value}" for name, value in os.environ.items()}
        self._mark = os.environ.get("WHYRED_HOOK_END", "")
        self._venv = os.environ.get("WHYRED_HOOK_VENV", "")
        self._awaited: list[Any] = []
        if self._mark:
            with open(os.environ["WHYRED_HOOK_PLAN"], encoding="utf-8") as stream:
                self._awaited = json.load(stream)["awaited"]

    def hold_if_reported(self, status: int, places: list[list[str]], words: Sequence[str]) -> None:
        """Never return if this launch has reported the last of the tests in question.

        Each place is that of a result. A short one, such as a file's error, stands for all in it.
        """
        for each in (each for each in self._awaited if each["venv"] in ("", self._venv)):
            fits = self._variables.union(words).issuperset(each["traits"])
            name = f"{self._name} {fits}"
            if each["launch"] == name or ((fits or status) and self._has(each, status, places)):
                with open(each["note"], "w", encoding="utf-8") as stream:
                    stream.write(name)
        if self._mark and all(os.path.exists(each["note"]) for each in self._awaited):
            sys.stdout.flush()
            sys.stderr.flush()
            with open(self._mark + ".part", "w", encoding="utf-8") as stream:
                stream.write(str(status))
            os.replace(self._mark + ".part", self._mark)
            while True:
                time.sleep(3600)

    def _has(self, awaited: Any, status: int, places: list[list[str]]) -> bool:
        place = awaited["place"]
        if place is None:
            return status != 0
        is_its_runner = awaited["runner"] in (self._runner, "unknown")
        return is_its_runner and any(each[: len(place)] == place[: len(each)] for each in places)
