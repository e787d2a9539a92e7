"""One case, taken through the real pipeline."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from ..machine.context import Context
from ..machine.job import Inputs, Job
from ..machine.walker import Walker
from ..schemas.bundle import Bundle
from ..schemas.change import Change
from ..schemas.verdict import Verdict
from ..stages.shared.checkout.change import ChangeSource
from ..stages.shared.checkout.files import Checkout
from ..stages.shared.prompts.tools import Tools
from .case import Case, CaseError


@dataclass(frozen=True)
class Trial:
    case: Case
    bundle: Bundle
    verdict: Verdict | None  # the rules'
    tools: Tools
    context: Context


def run(case: Case, scratch: Path) -> Trial:
    repo, history = scratch / "app", scratch / "history.json"
    case.check_out(repo)
    checkout = Checkout(repo)

    def job(report: Path, *, anonymous: bool) -> Job:
        try:  # A copy, so that no path that the pipeline sees leads to the label.
            copy = shutil.copyfile(report, scratch / f"report{report.suffix}")
        except OSError as error:
            raise CaseError(f"{report}: {error.strerror}") from error
        found = Job(
            Inputs(
                reports=(str(copy),),
                history=history,
                source=ChangeSource("HEAD~1"),
                anonymous=anonymous,
            ),
            checkout,
        )
        if found.unreadable:
            raise CaseError(f"{report}: {found.unreadable[0].partition(': ')[2]}")
        return found

    for name in case.label.history:
        job(case.app / "runs" / name, anonymous=True).record()
    tested = job(case.folder / case.label.report, anonymous=False)
    walks = tested.walks("Offline")
    Walker().run(walks)
    named = [e for e in tested.result(walks).reported if case.label.test in e.entry.title]
    if len(named) != 1 or (bundle := named[0].bundle) is None:
        raise CaseError(
            f"{case.folder}: {len(named)} failures have {case.label.test!r} in their title,"
            " and exactly one must be bundled"
        )
    return Trial(
        case,
        bundle,
        named[0].entry.verdict,
        Tools(checkout, tested.change or Change(())),
        walks[0].context,
    )
