"""The runners that tests need. Those of `make runners` follow the machine's own on the PATH."""

import os
import shutil
from pathlib import Path

import pytest
from project import ROOT

os.environ["PATH"] += f"{os.pathsep}{ROOT / 'tests/runners/tools/bin'}"


def require(*wanted):
    """Each is a program's name, or the Path of something that must be installed."""
    for each in wanted:
        if not (each.exists() if isinstance(each, Path) else shutil.which(each)):
            lack(each)


def lack(runner):
    """Skip the test or, where all runners are required, fail it."""
    end = pytest.fail if os.environ.get("REQUIRE_RUNNERS") else pytest.skip
    end(f"{runner} is not installed: see `make runners` and tests/runners/debian.txt")


def needs(*wanted):
    return pytest.mark.needs(*wanted)
