"""What was measured about a classifier, if it was measured as it now is."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ...budget.storage import version_of
from ...schemas.answers import TriageAnswer
from ...schemas.calibration import CALIBRATION_VERSION, Calibration, CalibrationFile
from .. import prompts
from ..text import decode
from .model import PROMPT
from .weights import RULES_FILE

_FOLDER = Path(__file__).parent
SHIPPED = _FOLDER / "calibration.json"


def fingerprint(classifier: str) -> str:
    if classifier == "rules":
        files = [
            RULES_FILE,
            _FOLDER / "rules.py",
            _FOLDER / "weights.py",
            *_FOLDER.glob("signals/*.py"),
        ]
        parts = [file.read_text(encoding="utf-8") for file in sorted(files, key=Path.as_posix)]
    else:
        parts = [classifier, PROMPT, prompts.system(PROMPT, TriageAnswer)]
    return sha256("\0".join(parts).encode()).hexdigest()[:16]


def find(classifier: str, file: Path) -> Calibration | None:
    """The user's own measurement, else the one that whyred ships."""
    shipped = (replace(each, unseen=True) for each in read(SHIPPED))
    named = [each for each in (*read(file), *shipped) if each.classifier == classifier]
    return next((each for each in named if each.fingerprint == fingerprint(classifier)), None)


def read(file: Path) -> list[Calibration]:
    with suppress(OSError, msgspec.DecodeError):
        stored = msgspec.json.decode(decode(file.read_bytes()) or "", type=CalibrationFile)
        return stored.classifiers if stored.version == CALIBRATION_VERSION else []
    return []


def is_newer(file: Path) -> bool:
    with suppress(OSError, msgspec.DecodeError):
        return version_of(decode(file.read_bytes()) or "") > CALIBRATION_VERSION
    return False
