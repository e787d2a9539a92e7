"""Defines `calibration.json`. Users store it, so a new required field needs a new version."""

from msgspec import Struct

CALIBRATION_VERSION = 1
UNCALIBRATED_THRESHOLD = 0.7


class Calibration(Struct, frozen=True, omit_defaults=True):
    classifier: str
    fingerprint: str  # of the rules, or of the model's prompt, that were measured
    cases: int
    accuracy: float
    interval: tuple[float, float]
    threshold: float  # the confidence from which a root cause is worth asking for
    unseen: bool = False  # set on reading the shipped file, whose projects the fit never saw
    languages: tuple[str, ...] = ()  # of the cases' tests; empty where that is not known


class CalibrationFile(Struct, frozen=True):
    version: int
    classifiers: list[Calibration]
