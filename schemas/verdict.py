"""Defines the taxonomy of failures, and the verdicts that classifiers give in its terms."""

from enum import Enum, StrEnum

from msgspec import Struct

UNCLEAR_BELOW = 0.5


class Owner(StrEnum):
    APP_CODE = "app_code"
    TEST_CODE = "test_code"
    ENVIRONMENT = "environment"


class Determinism(StrEnum):
    DETERMINISTIC = "deterministic"
    INTERMITTENT = "intermittent"


class Quadrant(Enum):
    REGRESSION = Owner.APP_CODE, Determinism.DETERMINISTIC
    STALE_TEST = Owner.TEST_CODE, Determinism.DETERMINISTIC
    BROKEN_SETUP = Owner.ENVIRONMENT, Determinism.DETERMINISTIC
    PRODUCT_RACE = Owner.APP_CODE, Determinism.INTERMITTENT
    UNSYNCHRONISED_TEST = Owner.TEST_CODE, Determinism.INTERMITTENT
    INFRA_NOISE = Owner.ENVIRONMENT, Determinism.INTERMITTENT

    def __init__(self, owner: Owner, determinism: Determinism) -> None:
        self.owner = owner
        self.determinism = determinism
        self.label = self.name.lower().replace("_", " ")


# Users type these names.
QUADRANTS = {each.label.replace(" ", "-"): each for each in Quadrant}
_BY_AXES = {(each.owner, each.determinism): each for each in Quadrant}


class Verdict(Struct, frozen=True):
    owner: Owner
    determinism: Determinism
    confidence: float
    reasoning: str
    evidence: tuple[str, ...]
    classifier: str
    dropped_quotes: int = 0  # that a model gave, but were not in its input
    determinism_confidence: float | None = None  # in that axis alone; only the rules give it

    @property
    def quadrant(self) -> Quadrant:
        return _BY_AXES[self.owner, self.determinism]

    @property
    def unclear(self) -> bool:
        return self.confidence < UNCLEAR_BELOW


class Suspect(Struct, frozen=True):
    path: str
    line: int | None
