"""One case, taken through the real pipeline."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from ..machine.consultant import NoModel
from ..machine.job import Inputs, Job
from ..machine.triage import triage
from ..schemas.change import Change
from ..schemas.state import Triaged
from ..stages.analyse import store
from ..stages.bundle.bundler import Bundler
from ..stages.shared.checkout.change import ChangeSource
from ..stages.shared.checkout.files import Checkout
from ..stages.shared.prompts.tools import Tools
from .case import Case, CaseError


@dataclass(frozen=True)
class Trial:
    case: Case
    value: Triaged  # by the rules
    tools: Tools
    bundler: Bundler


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
        earlier = job(case.app / "runs" / name, anonymous=True)
        store.add(history, earlier.key, earlier.run, earlier.failures)
    tested = job(case.folder / case.label.report, anonymous=False)
    (result,) = triage([tested], NoModel())
    named = [each.won for each in result.reported if case.label.test in each.entry.title]
    if len(named) != 1 or not isinstance(named[0], Triaged):
        raise CaseError(
            f"{case.folder}: {len(named)} failures have {case.label.test!r} in their title,"
            " and exactly one must be bundled"
        )
    tools = Tools(checkout, tested.change or Change(()))
    return Trial(case, named[0], tools, Bundler(checkout, tested.change))
