"""`whyred eval`."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import json

from ..budget.storage import write_atomically
from ..golden import case, classifiers, curve, tables, trial
from ..machine.consultant import Consultant
from ..schemas.calibration import CALIBRATION_VERSION, Calibration, CalibrationFile
from ..schemas.evaluation import Evaluation, Scores
from ..stages.shared.text import count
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
        with TemporaryDirectory() as scratch, consulting(settings) as consultant:
            trials = [trial.run(each, Path(scratch, str(n))) for n, each in enumerate(cases)]
            every = [classifiers.of_baseline(trials), classifiers.of_rules(trials, ablate=ablate)]
            if probe:
                every += _with_probes(trials, Path(scratch))
            if isinstance(consultant, Consultant):
                every.append(
                    classifiers.of_model(trials, consultant, samples=samples, ablate=ablate)
                )
            elif settings.model:
                warn(f"{consultant.reason}, so no model is scored.")
        _write(Evaluation(classifiers=every), out)
    except (case.CaseError, OSError) as error:
        warn(str(error))
        return WRONG_INPUT
    table(
        count(len(cases), "case"),
        ["", *(each.classifier for each in every)],
        tables.headline_rows(every),
    )
    if every[-1].answered.value < 1:
        warn(
            f"{every[-1].classifier} left cases unanswered, and is not calibrated."
            " Raise the budget, or run again to resume."
        )
    say(f"Report: {out / 'eval.md'}. `whyred run` states what is in calibration.json.", dim=True)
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
    return [classifiers.of_probes(probed)] if probed else []


def _write(evaluation: Evaluation, out: Path) -> None:
    write_atomically(out / "eval.json", json.format(json.encode(evaluation), indent=1) + b"\n")
    write_atomically(out / "eval.md", tables.render(evaluation).encode())
    write_atomically(out / "reliability.svg", curve.render(evaluation.classifiers).encode())
    file = out / "calibration.json"
    measured = [
        _calibration(e)
        for e in evaluation.classifiers[1:]
        if e.answered.value == 1 and e.classifier != classifiers.WITH_PROBES
    ]
    try:
        merged = {each.classifier: each for each in (*calibration.read(file), *measured)}
    except calibration.Unreadable as error:
        warn(f"{error}, and is left alone. Move it away to get a new one.")
        return
    stored = CalibrationFile(CALIBRATION_VERSION, [*merged.values()])
    write_atomically(file, json.format(json.encode(stored)) + b"\n")


def _calibration(scores: Scores) -> Calibration:
    name, joint = scores.classifier, scores.joint
    return Calibration(
        name,
        calibration.fingerprint(name),
        joint.of,
        round(joint.value, 3),
        joint.interval,
        scores.threshold,
    )
