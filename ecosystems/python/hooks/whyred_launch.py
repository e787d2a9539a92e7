"""Describes how a Python runner was started, so that whyred can print a command like it."""

from __future__ import annotations

import json
import os
import re
import sys

from whyred_imports import Start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

# The interpreter's own flags that can decide a test, each with its value.
_PYTHON_FLAGS = re.compile(r"(?:\0(?:-[WX]\0?[^\0]+|-[bBdOPqsuv]+(?![^\0])))*")
_QUIET_FLAGS = re.compile(r"\0-[Bdquv]+(?![^\0])")


def describe(environment: Mapping[str, str], folder: str) -> dict[str, Any]:
    """The fields of a `Launch` that do not depend on the runner."""
    way_in = _way_into_venv(environment, folder)
    return {
        "environment": {k: v for k, v in environment.items() if k not in way_in.get("sets", ())},
        "folder": folder,
        "prefix": sys.prefix,
        "runtime": "Python " + sys.version.partition(" ")[0],
        "venv": environment.get("WHYRED_HOOK_VENV", ""),
        "before": way_in.get("before", []),
    }


def program(words: Sequence[str], environment: Mapping[str, str], folder: str) -> list[str]:
    """The words that start a program of this Python's: by the user's wrapper, or by its path."""
    name, *arguments = words
    home = os.path.dirname(sys.executable)
    flags = without(_QUIET_FLAGS, _python_flags())
    if name == "python":
        has_alias = os.path.exists(os.path.join(home, name)) or os.name != "posix"
        name, arguments = name if has_alias else os.path.basename(sys.executable), flags + arguments
    way_in = _way_into_venv(environment, folder)
    if way_in:
        return [*way_in["enter"], name, *arguments]
    if "UV_RUN_RECURSION_DEPTH" in environment:
        return ["uv", "run", "--no-sync", name, *arguments]
    if "WHYRED_HOOK_WRAPPER" in environment:
        return [environment["WHYRED_HOOK_WRAPPER"], "run", name, *arguments]
    if home.startswith(folder + os.sep) and home not in os.get_exec_path(environment):
        name = os.path.join(os.path.relpath(home, folder), name)
    return [name, *arguments]


def without(flags: re.Pattern[str], words: Sequence[str]) -> list[str]:
    """Drop the words that a pattern finds. It sees a null character before each word."""
    return flags.sub("", "\0".join(["", *words])).split("\0")[1:]


def by_activation(environment: Mapping[str, str]) -> dict[str, str]:
    """An environment for which commands activate a managed one, since they must set a variable."""
    note = json.loads(environment.get("WHYRED_HOOK_WAY_IN", "{}"))
    return {**environment, "WHYRED_HOOK_WAY_IN": json.dumps(note and {**note, "enter": []})}


def _python_flags() -> list[str]:
    found = _PYTHON_FLAGS.match("\0".join(["", *Start.line[1:]]))
    return found.group().split("\0")[1:] if found else []


def _way_into_venv(environment: Mapping[str, str], folder: str) -> dict[str, Any]:
    """Read the note of `whyred_venvs.py`. A script that left the manager's folder must activate."""
    note = json.loads(environment.get("WHYRED_HOOK_WAY_IN", "{}"))
    if not note:
        return {}

    def from_here(words: list[str]) -> list[str]:
        home = os.path.join(note["home"], "")
        return [os.path.relpath(each, folder) if each.startswith(home) else each for each in words]

    before = [from_here(note["prepare"])] if note["prepare"] else []
    if note["enter"] and os.path.realpath(note["folder"]) == os.path.realpath(folder):
        return {"before": before, "enter": from_here(note["enter"]), "sets": note["sets"]}
    script = os.path.join(note["path"], "bin", "activate")
    if note["path"] and os.path.exists(script):
        before.append(from_here([".", script]))
    return {"before": before, "enter": []}
