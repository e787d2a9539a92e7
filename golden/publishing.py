"""Writes an evaluation's files."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import json

from ..plumbing.storage import write_atomically
from ..schemas.calibration import CALIBRATION_VERSION, Calibration, CalibrationFile
from ..schemas.evaluation import Evaluation, Scores
from ..stages.triage import calibration
from . import curve, tables
from .trial import Judged


def write_tables(evaluation: Evaluation, out: Path) -> None:
    write_atomically(out / "eval.md", tables.render(evaluation).encode())
    write_atomically(out / "reliability.svg", curve.render(evaluation.columns).encode())


def write_calibration(measured: Sequence[Calibration], file: Path) -> None:
    """Adds a calibration to the file, and keeps those of other classifiers.

    It raises Unreadable if it can't read the file, and then leaves it alone.
    """
    merged = {each.classifier: each for each in (*calibration.read(file), *measured)}
    stored = CalibrationFile(CALIBRATION_VERSION, [*merged.values()])
    write_atomically(file, json.format(json.encode(stored)) + b"\n")


def calibration_of(scores: Scores, judged: Sequence[Judged]) -> Calibration:
    name, joint = scores.classifier, scores.joint
    return Calibration(
        name,
        calibration.fingerprint(name),
        joint.of,
        round(joint.value, 3),
        joint.interval,
        scores.threshold,
        languages=tuple(
            sorted({calibration.language(e.value.failure.test) for e in judged} - {""})
        ),
    )
