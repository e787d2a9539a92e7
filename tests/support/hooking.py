"""Runs a command with and without whyred's hooks, and with none of the triage around it."""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from project import ROOT
from toolchains import needs

from whyred.checkout.files import Checkout
from whyred.ecosystems.hooking import Hooks
from whyred.schemas.run import Launch

INSTALLED = ROOT / "tests/runners"
PYTEST = f"{shlex.quote(sys.executable)} -m pytest -q -p no:cacheprovider"
needs_runners = needs(INSTALLED / "node_modules")


@dataclass
class Ran:
    status: int
    output: str
    tests: list

    @property
    def results(self):
        return {" ".join(test.names): test.status.value for test in self.tests}

    @property
    def failures(self):
        return [test for test in self.tests if test.errors]


def bare(command, variables=None, **options):
    done = subprocess.run(
        ["bash", "-c", command],
        env=variables or os.environ,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
        **options,
    )
    return Ran(done.returncode, done.stdout, [])


def hooked(command, plan=None, **options):
    """With a plan, which is a list of tests, the command runs as in an experiment."""
    root = Path.cwd()
    folder = Path(mkdtemp(dir=root.parent))
    hooks = Hooks(folder, root, os.environ)
    if plan is None:
        variables = hooks.environment()
    else:
        variables = hooks.plan(
            folder / "checkout", root, plan, Launch(), collects_all=False, watches=False
        )
        del variables["PYTHONPYCACHEPREFIX"]  # An empty cache would have pytest compiled anew.
    ran = bare(command, variables, **options)
    reports = hooks.reports(Checkout(root).paths, root)
    return Ran(ran.status, ran.output, [test for report in reports for test in report.tests])
