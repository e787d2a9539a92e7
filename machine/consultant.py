"""The model that a run consults, and on what terms."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..schemas.calibration import UNCALIBRATED_THRESHOLD

if TYPE_CHECKING:
    from ..budget.dispatcher import Dispatcher


@dataclass(frozen=True)
class Consultant:
    model: str
    dispatcher: "Dispatcher"
    threshold: float = UNCALIBRATED_THRESHOLD
    all_owners: bool = False
