"""One case, taken through the real pipeline."""

import shlex
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from subprocess import CalledProcessError

from ..machine.consultant import NoModel
from ..machine.job import Inputs, Job
from ..machine.triage import triage
from ..schemas.change import Change
from ..schemas.state import Triaged
from ..stages.analyse import store
from ..stages.bundle.bundler import Bundler
from ..stages.probe.permit import Permit
from ..stages.shared.checkout.change import ChangeSource
from ..stages.shared.checkout.files import Checkout
from ..stages.shared.prompts.tools import Tools
from .case import Case, CaseError
from .recipe import PREAMBLE, recipe_of

_SECONDS = 120


@dataclass(frozen=True)
class Trial:
    case: Case
    value: Triaged  # by the rules
    tools: Tools
    bundler: Bundler


def probed(case: Case, scratch: Path, tools: Path, environment: Mapping[str, str]) -> Trial | None:
    """With experiments, if the case has a recipe."""
    if (recipe := recipe_of(case)) is None:
        return None

    def permit(repo: Path) -> Permit:
        try:
            recipe.install_into(repo, case, tools)
        except CalledProcessError as error:
            raise CaseError(f"{case.name}: its recipe's install failed") from error
        script = f"{PREAMBLE}\n{recipe.conditions}\n{recipe.command}"
        command = shlex.join(["bash", "-c", script, "-", str(scratch / "unread-report")])
        return Permit(
            command=command, folder=repo.resolve(), environment=environment, seconds=_SECONDS
        )

    return run(case, scratch, permit)


def run(case: Case, scratch: Path, permit_for: Callable[[Path], Permit] | None = None) -> Trial:
    repo, history = scratch / "app", scratch / "history.json"
    case.check_out(repo)
    permit = permit_for(repo) if permit_for else None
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
                permit=permit,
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
