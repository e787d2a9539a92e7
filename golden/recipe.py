"""Installs and runs a case's tests. A recipe holds shell commands, so trust the case first."""

import shutil
import subprocess
from pathlib import Path

import msgspec
from msgspec import Struct

from .case import Case

PREAMBLE = 'export CI=true REPORT="$1" PYTHONDONTWRITEBYTECODE=1'
_INSTALLED = ("node_modules", ".venv")


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    """This is an application's `recipe.json`. A case's own overrides it field by field."""

    install: str
    command: str  # writes the report to $REPORT
    conditions: str = ""  # shell that comes first at the commit under test: the state of the runner
    earlier_conditions: str = ""  # likewise, for the runs on main
    history: str = "PPPPP"  # what the labelled test did on main: passed, or failed at least once

    def install_into(self, repo: Path, case: Case, tools: Path) -> None:
        """Install once, in `tools`, and link the result."""
        if not (tools / "installed").exists():
            shutil.copytree(case.app / "base", tools, dirs_exist_ok=True)
            subprocess.run(["bash", "-ec", self.install], cwd=tools, check=True)
            (tools / "installed").touch()
        for name in (name for name in _INSTALLED if (tools / name).exists()):
            (repo / name).symlink_to(tools / name)
            (repo / ".git/info").mkdir(exist_ok=True)
            with (repo / ".git/info/exclude").open("a") as excluded:
                excluded.write(f"/{name}\n")


def recipe_of(case: Case) -> Recipe | None:
    files = (case.app / "recipe.json", case.folder / "recipe.json")
    fields = [msgspec.json.decode(file.read_bytes()) for file in files if file.exists()]
    return (
        msgspec.convert({k: v for each in fields for k, v in each.items()}, Recipe)
        if fields
        else None
    )
