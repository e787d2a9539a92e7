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

MARK, PLAN = os.environ.get("WHYRED_HOOK_END"), os.environ.get("WHYRED_HOOK_PLAN")


def name_of_launch(words: Sequence[str]) -> str:
    return json.dumps([os.getcwd(), *words])


def hold_if_reported(runner: str, launch: str, status: int, places: list[list[str]]) -> None:
    """Never return if this launch has reported the last of the tests in question.

    Each place is that of a result. A short one, such as a file's error, stands for all inside it.
    """
    if not (MARK and PLAN):
        return
    with open(PLAN, encoding="utf-8") as stream:
        awaited: list[Any] = json.load(stream)["awaited"]
    for each in awaited:
        if each["launch"] == launch or is_reported(each, runner, status, places):
            with open(each["note"], "w", encoding="utf-8") as stream:
                stream.write(launch)
    if all(os.path.exists(each["note"]) for each in awaited):
        sys.stdout.flush()
        sys.stderr.flush()
        with open(MARK + ".part", "w", encoding="utf-8") as stream:
            stream.write(str(status))
        os.replace(MARK + ".part", MARK)
        while True:
            time.sleep(3600)


def is_reported(awaited: Any, runner: str, status: int, places: list[list[str]]) -> bool:
    place = awaited["place"]
    if place is None:
        return status != 0
    is_its_runner = awaited["runner"] in (runner, "unknown")
    return is_its_runner and any(each[: len(place)] == place[: len(each)] for each in places)
