"""Takes one case through the real pipeline."""

import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

from msgspec.structs import astuple

from ..checkout.files import Checkout
from ..history import store
from ..machine.job import Inputs, Job
from ..machine.model_client import NoModel
from ..machine.triage import triage
from ..sandbox.settings import CannotRun, ProbeSettings
from ..schemas.bundle import Bundle
from ..schemas.change import Change
from ..schemas.proof import Findings, Proof
from ..schemas.run import Status
from ..schemas.state import Triaged
from ..stages.bundle.bundler import Bundler
from ..stages.bundle.sources import Sources
from ..stages.normalise.change import ChangeSource
from ..stages.probe.session import ProbeSession
from ..stages.prompts.tools import Tools
from ..stages.triage import new_code
from ..stages.triage.rules import weigh
from ..stages.triage.weights import Weights
from .case import Case, CaseError
from .recipe import PREAMBLE, recipe_of

_SECONDS = 120


@dataclass(frozen=True)
class Judged:
    case: Case
    value: Triaged  # by the rules

    @staticmethod
    def by_rules(case: Case, bundle: Bundle, weights: Weights | None = None) -> "Judged":
        bundled = weigh(bundle, weights)
        verdict = new_code.overrule(bundled.hint, bundle)
        return Judged(case, Triaged(*astuple(bundled), verdict=verdict))


@dataclass(frozen=True)
class Trial(Judged):
    job: Job
    bundler: Bundler

    @property
    def tools(self) -> Tools:
        return Tools(self.job.checkout, self.job.change or Change(()))

    def experiment(self, settings: ProbeSettings) -> Findings:
        job, failure = self.job, self.value.failure
        try:
            with ProbeSession(
                settings, job.checkout, job.change_or_cause, job.run, job.failures
            ) as session:
                return session.study([self.value.bundle])[failure.id]
        except CannotRun as stop:
            return Findings(Proof(stopped=str(stop)))

    def knowing(self, findings: Findings) -> "Trial":
        bundle = self.bundler.with_findings(self.value.bundle, findings)
        return replace(self, value=Judged.by_rules(self.case, bundle).value)


def probed(trial: Trial, tools: Path, environment: Mapping[str, str]) -> Trial | None:
    """Adds the findings that a backtest kept, or new ones if the case has a recipe."""
    case, repo = trial.case, trial.job.checkout.root
    if findings := case.findings:
        return trial.knowing(findings)
    if (recipe := recipe_of(case)) is None:
        return None
    if trial.value.failure.test.status is not Status.FAILED:
        return trial
    try:
        recipe.install_into(repo, case, tools)
    except CalledProcessError as error:
        raise CaseError(f"{case.name}: its recipe's install failed") from error
    script = f"{PREAMBLE}\n{recipe.conditions}\n{recipe.command}"
    command = shlex.join(["bash", "-c", script, "-"]) + ' "$TMPDIR/unread-report"'
    settings = ProbeSettings(
        command=command, folder=repo, environment=environment, seconds=_SECONDS
    )
    return trial.knowing(trial.experiment(settings))


def run(case: Case, scratch: Path) -> Trial:
    case.check_out(scratch / "app")
    return in_repository(case, scratch / "app", scratch)


def without_source(case: Case) -> Judged:
    """Judges a case by its report, its diff and its history, in a folder that is empty."""
    with TemporaryDirectory() as folder:
        scratch, diff = Path(folder), case.folder / "change.diff"
        (scratch / "app").mkdir()
        source = ChangeSource(diff=diff if diff.exists() else None)
        return Judged(case, _judge(case, scratch / "app", scratch, source).value)


def in_repository(case: Case, repo: Path, scratch: Path) -> Trial:
    """Builds a trial from a repository whose HEAD is the commit under test."""
    return _judge(case, repo, scratch, ChangeSource("HEAD~1"))


def _judge(case: Case, repo: Path, scratch: Path, source: ChangeSource) -> Trial:
    checkout, history = Checkout(repo), scratch / "history.json"

    def job(report: Path, *, anonymous: bool) -> Job:
        try:  # A copy, so that no path that the pipeline sees leads to the label.
            copy = shutil.copyfile(report, scratch / f"report{report.suffix}")
        except OSError as error:
            raise CaseError(f"{report}: {error.strerror}") from error
        inputs = Inputs(
            reports=(str(copy),),
            history=history,
            source=ChangeSource() if anonymous else source,
            anonymous=anonymous,
        )
        found = Job(inputs, checkout)
        if found.unreadable:
            raise CaseError(f"{report}: {found.unreadable[0].partition(': ')[2]}")
        return found

    for name in case.label.history:
        earlier = job(case.app / "runs" / name, anonymous=True)
        store.add(history, earlier.key, earlier.run, earlier.failures)
    tested = job(case.folder / case.label.report, anonymous=False)
    (result,) = triage([tested], NoModel())
    named = [each.progress for each in result.reported if case.label.test in each.entry.title]
    if len(named) != 1 or not isinstance(named[0], Triaged):
        raise CaseError(
            f"{case.folder}: {len(named)} failures have {case.label.test!r} in their title,"
            " and exactly one must be bundled"
        )
    return Trial(case, named[0], tested, Bundler(Sources(checkout), tested.change))
