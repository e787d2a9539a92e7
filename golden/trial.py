"""One case, taken through the real pipeline."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from ..machine.job import Inputs, Job
from ..machine.runner import Runner
from ..schemas.bundle import Bundle
from ..schemas.change import Change
from ..schemas.verdict import Verdict
from ..stages.checkout.change import ChangeSource
from ..stages.checkout.files import Checkout
from ..stages.tools import Tools
from .case import Case, CaseError


@dataclass(frozen=True)
class Trial:
    case: Case
    bundle: Bundle
    verdict: Verdict | None  # the rules'
    tools: Tools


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
    Runner().run(walks)
    reported = next(
        (each for each in tested.result(walks).reported if case.label.test in each.entry.title),
        None,
    )
    if reported is None or reported.bundle is None:
        raise CaseError(
            f"{case.folder}: no failure with {case.label.test!r} in its title was bundled"
        )
    return Trial(
        case, reported.bundle, reported.entry.verdict, Tools(checkout, tested.change or Change(()))
    )
