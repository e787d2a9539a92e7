"""The programs that `make runners` installs. They follow the machine's own on the PATH."""

import os
import shutil

import pytest
from project import ROOT

os.environ["PATH"] += f"{os.pathsep}{ROOT / 'tests/runners/tools/bin'}"


def needs(*programs):
    missing = [each for each in programs if not shutil.which(each)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")
