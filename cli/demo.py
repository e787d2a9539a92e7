"""`whyred demo`: a real pytest run of a small shop, triaged as any other run would be."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..checkout.files import Checkout
from ..ecosystems.hooking import Hooks
from ..forges.forge import Forge
from ..golden.case import git
from ..machine.job import Inputs, Job
from ..sandbox.processes import why_unconfined
from ..sandbox.snapshot import take_snapshot
from ..schemas.disturbance import Disturbance, Pause
from .environment import everything, variable
from .jobs import record
from .options import Terms, Triaging
from .run import Tested, run
from .terminal import WRONG_INPUT, say, warn

_DEMO = Path(__file__).with_name("sample")
# The shop's race would show once in many runs, so its first run gets that bad luck.
_BAD_LUCK = Disturbance((Pause("shop/stock.py", 8, 0.1),))


def demo(out: Path, *, probes: bool) -> int:
    if probes and not shutil.which("git"):
        warn("`--probe` needs git.")
        return WRONG_INPUT
    with TemporaryDirectory() as scratch:
        # A copy, so that a repository around our own installation is not taken for the shop's.
        repo = Path(shutil.copytree(_DEMO / "shop", Path(scratch, "shop")))
        history, terms = Path(scratch, "history.json"), Terms(out, offline=True)
        for earlier in sorted(_DEMO.glob("main-*.xml")):
            record(Job(Inputs(reports=(str(earlier),), history=history, repo=repo, anonymous=True)))
        options = Triaging(repo=repo, history=history, write_history=False)
        if probes:
            say(
                "A small shop's pull request, its tests run just now, and experiments on them:\n",
                dim=True,
            )
            # The shop is ours and harmless, so it may run where nothing can confine it.
            options = replace(
                options, base="HEAD", probe_allow=["all"] if why_unconfined() else None
            )
            return run(_tested_now(repo), options, terms, host=Forge(variable))
        say(
            "A small shop's pull request, its red pytest run, and six earlier runs on main:\n",
            dim=True,
        )
        tested = Tested(reports=(str(_DEMO / "report.xml"),))
        return run(
            tested, replace(options, diff=_DEMO / "change.diff"), terms, host=Forge(variable)
        )


def _tested_now(repo: Path) -> Tested:
    """Make the shop a repository whose change is not yet committed, and run its tests."""
    git(repo, "init")
    git(repo, "apply", "--reverse", str(_DEMO / "change.diff"))
    (repo / ".gitignore").write_text("__pycache__\n.pytest_cache\n")
    git(repo, "add", "--all")
    git(repo, "commit", "--message=Open the shop")
    git(repo, "apply", str(_DEMO / "change.diff"))
    # Most of the demo's time goes to starting pytest, and the shop needs none of the plugins here.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    command, report = f"{shlex.quote(sys.executable)} -m pytest", repo.with_name("report.xml")
    before = take_snapshot(Checkout(repo))
    subprocess.run(
        [*shlex.split(command), f"--junitxml={report}"],
        cwd=repo,
        env=Hooks(repo.parent, repo.resolve(), everything()).disturbing(_BAD_LUCK),
        capture_output=True,
        check=False,
    )
    return Tested(reports=(str(report),), command=command, folder=repo, snapshot=before)
