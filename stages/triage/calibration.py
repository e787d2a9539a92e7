"""Finds the measured accuracy of a classifier, if it was measured as it now behaves."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ...ecosystems.languages import language_of
from ...plumbing.storage import version_of
from ...plumbing.text import decode
from ...schemas.answers import TriageAnswer
from ...schemas.calibration import CALIBRATION_VERSION, Calibration, CalibrationFile
from ...schemas.run import TestResult
from .. import prompts
from .model import PROMPT

_FOLDER = Path(__file__).parent
SHIPPED = _FOLDER / "calibration.json"
BEHAVIOUR = _FOLDER / "behaviour.json"  # `make fingerprint` writes it, and a test checks it.


class Unreadable(Exception):
    pass


def fingerprint(classifier: str) -> str:
    """Hash what the rules say about the golden cases, or what a model is asked."""
    if classifier == "rules":
        record = msgspec.json.decode(BEHAVIOUR.read_bytes(), type=dict[str, str])
        # Each line ends with the signals, which bear on accuracy only through what precedes them.
        parts = [f"{name} {line.rpartition(';')[0]}" for name, line in record.items()]
    else:
        parts = [classifier, PROMPT, prompts.system(PROMPT, TriageAnswer)]
    return sha256("\0".join(parts).encode()).hexdigest()[:16]


def find(classifier: str, own: Sequence[Calibration]) -> Calibration | None:
    """Returns the user's own measurement, or else the one that whyred ships."""
    shipped = (replace(each, unseen=True) for each in read(SHIPPED))
    theirs = (replace(each, unseen=False) for each in own)
    named = [each for each in (*theirs, *shipped) if each.classifier == classifier]
    return next((each for each in named if each.fingerprint == fingerprint(classifier)), None)


def language(test: TestResult) -> str:
    """Names a test's language, or returns an empty name if the report does not show it."""
    found = language_of(test.file)
    return type(found).__name__ if found.suffixes else ""


def covers(calibration: Calibration, tests: Iterable[TestResult]) -> bool:
    """Says whether the classifier was measured in each language that these tests are in."""
    spoken = {language(test) for test in tests if test.names or test.file}
    return not calibration.languages or spoken <= {*calibration.languages}


def read(file: Path) -> list[Calibration]:
    """Reads a file of calibrations. An absent file holds none."""
    try:
        text = decode(file.read_bytes())
        if version_of(text) > CALIBRATION_VERSION:
            raise Unreadable(f"{file} is from a newer whyred")
        return msgspec.json.decode(text, type=CalibrationFile).classifiers
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, msgspec.DecodeError) as error:
        raise Unreadable(f"{file} can't be read ({error})") from error
