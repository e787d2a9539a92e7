"""Holds what a report needs to know beside the triage itself."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from ...checkout.files import Checkout
from ...schemas.calibration import Calibration
from .commands import Verify


@dataclass(frozen=True, kw_only=True)
class Links:
    """These say where the report's links lead. Rendering trusts nothing else."""

    branch: str = "main"
    source_url: str = ""  # to which a path is appended to link to a file
    links_issues: bool = True  # whether the addresses of known issues are surely the team's


@dataclass(frozen=True)
class ReportContext(Links):
    """The links, together with what only the job that triaged the run knows."""

    checkout: Checkout
    name: str = ""
    model: str | None = None
    verify: Verify = field(default_factory=Verify)
    patch_file: str = ""
    calibration: Calibration | None = None
    is_measured_here: bool = True  # whether the calibration covers the failures' languages
    today: date = field(default_factory=lambda: datetime.now(UTC).date())
