"""Says which model a run asks, and which verdicts are worth further questions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..schemas.calibration import UNCALIBRATED_THRESHOLD
from ..schemas.verdict import Owner, Verdict

if TYPE_CHECKING:
    from ..budget.dispatcher import Dispatcher


@dataclass(frozen=True)
class ModelClient:
    model: str
    dispatcher: "Dispatcher"
    threshold: float = UNCALIBRATED_THRESHOLD
    all_owners: bool = False

    def looks_into(self, verdict: Verdict) -> bool:
        """Tell whether a failure with this verdict is worth a root cause."""
        wanted = self.all_owners or verdict.owner is Owner.APP_CODE
        return wanted and verdict.confidence >= self.threshold


@dataclass(frozen=True)
class NoModel:
    reason: str = "Offline"
