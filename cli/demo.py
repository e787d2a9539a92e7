"""`whyred demo`: a real pytest run of a small shop, triaged as any other run would be."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ..machine.job import Inputs, Job
from ..stages.publish.forge import Forge
from ..stages.shared.checkout.change import ChangeSource
from .environment import variable
from .jobs import record
from .models import ModelSettings
from .options import Terms
from .run import Delivery, run
from .terminal import say

_DEMO = Path(__file__).with_name("sample")


def demo(out: Path) -> int:
    say(
        "A small shop's pull request, its red pytest run, and six earlier runs on main:\n", dim=True
    )
    with TemporaryDirectory() as scratch:
        # A copy, so that a repository around our own installation is not taken for the shop's.
        repo = Path(shutil.copytree(_DEMO / "shop", Path(scratch, "shop")))
        history = Path(scratch, "history.json")
        for earlier in sorted(_DEMO.glob("main-*.xml")):
            record(Job(Inputs(reports=(str(earlier),), history=history, repo=repo, anonymous=True)))
        inputs = Inputs(
            reports=(str(_DEMO / "report.xml"),),
            history=history,
            repo=repo,
            source=ChangeSource(diff=_DEMO / "change.diff"),
        )
        return run(
            inputs,
            ModelSettings(Terms(out, offline=True)),
            Delivery(out=out, forge=Forge(variable)),
        )
