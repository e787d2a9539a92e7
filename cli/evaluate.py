"""`whyred eval`."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import json

from ..golden import case, classifiers, publishing, tables, trial
from ..machine.model_client import ModelClient
from ..plumbing.storage import write_atomically
from ..plumbing.text import count
from ..schemas.evaluation import Evaluation, Scores
from ..stages.triage import calibration
from .environment import everything
from .models import ModelSettings, consulting
from .terminal import WRONG_INPUT, progress_shown, say, show_progress, table, warn


def evaluate(
    folders: Sequence[Path], settings: ModelSettings, *, samples: int, ablate: bool, probe: bool
) -> int:
    try:
        if cases := [each for folder in folders for each in case.find(folder)]:
            return score(cases, settings, samples=samples, ablate=ablate, probe=probe)
        warn(f"{folders[0]} holds no <app>/cases/<id>/case.json")
    except case.CaseError as error:
        warn(str(error))
    return WRONG_INPUT


def score(
    cases: Sequence[case.Case],
    settings: ModelSettings,
    *,
    samples: int = 1,
    ablate: bool = False,
    probe: bool,
) -> int:
    out = settings.terms.out
    try:
        with TemporaryDirectory() as scratch, consulting(settings) as client:
            trials = [trial.run(each, Path(scratch, str(n))) for n, each in enumerate(cases)]
            every = [classifiers.of_baseline(trials), classifiers.of_rules(trials, ablate=ablate)]
            if probe:
                every += _with_probes(trials, Path(scratch))
            if isinstance(client, ModelClient):
                every.append(classifiers.of_model(trials, client, samples=samples, ablate=ablate))
            elif settings.model:
                warn(f"{client.reason}, so no model is scored.")
        alone = [trial.without_source(each) for each in cases]
        evaluation = Evaluation(
            classifiers=every,
            without_source=classifiers.of_verdicts(classifiers.WITHOUT_SOURCE, alone),
        )
        _write(evaluation, trials, out)
    except (case.CaseError, OSError) as error:
        warn(str(error))
        return WRONG_INPUT
    header, rows = tables.headline(evaluation.columns[1:])  # The baseline is only in the file.
    table(count(len(cases), "case"), header, [row for row in rows if set(row[1:]) != {"-"}])
    say(f"{every[-1].classifier.capitalize()}: {tables.summary(every[-1])}")
    if every[-1].answered.value < 1:
        warn(
            f"{every[-1].classifier} left cases unanswered, and is not calibrated."
            " Raise the budget, or run again to resume."
        )
    stated = f"With `--calibration {out / 'calibration.json'}`, reports state this accuracy."
    say(f"Report: {out / 'eval.md'}. {stated}", dim=True)
    return 0


def _with_probes(trials: Sequence[trial.Trial], scratch: Path) -> list[Scores]:
    probed: list[trial.Trial] = []
    apps = list(dict.fromkeys(each.case.app for each in trials))
    with progress_shown():
        for number, each in enumerate(trials, 1):
            if not each.case.findings:
                show_progress(f"probing {each.case.name} ({number} of {len(trials)})")
            tools = scratch / f"tools-{apps.index(each.case.app)}"
            probed += filter(None, [trial.probed(each, tools, everything())])
    if not probed:
        warn("no case has a recipe.json or a findings.json, so none was probed.")
    return [classifiers.of_verdicts(classifiers.WITH_PROBES, probed)] if probed else []


def _write(evaluation: Evaluation, trials: Sequence[trial.Trial], out: Path) -> None:
    write_atomically(out / "eval.json", json.format(json.encode(evaluation), indent=1) + b"\n")
    publishing.write_tables(evaluation, out)
    measured = [
        publishing.calibration_of(each, trials)
        for each in evaluation.classifiers[1:]
        if each.answered.value == 1 and each.classifier != classifiers.WITH_PROBES
    ]
    try:
        publishing.write_calibration(measured, out / "calibration.json")
    except calibration.Unreadable as error:
        warn(f"{error}, and is left alone. Move it away to get a new one.")
