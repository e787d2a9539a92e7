"""Finds the `whyred` of this checkout, and builds those of earlier releases from its history."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
CURRENT = Path(sys.executable).with_name("whyred")
FIRST, SECOND = "57c193a", "ffbf7fc"


def build(commit, folder):
    """Installs a release with the packages that it pinned, unless the folder already has it."""
    source = folder / commit
    programs = source / ".venv/bin"
    if not (programs / "whyred").exists():
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        pins = ["--constraint", "constraints.txt"] if (source / "constraints.txt").exists() else []
        subprocess.run([programs / "pip", "install", "--quiet", *pins, "."], cwd=source, check=True)
    return programs / "whyred"
