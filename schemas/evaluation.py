"""Defines `eval.json`. Other programs read it, so fields may only be added."""

from msgspec import Struct, field

from .model import Usage


class Share(Struct, frozen=True):
    hits: int
    of: int
    interval: tuple[float, float]  # Wilson's, at 95%

    @property
    def value(self) -> float:
        return self.hits / self.of if self.of else 0.0


class Bin(Struct, frozen=True):
    """A bin is one point of the reliability curve."""

    confidence: float
    right: Share


class Miss(Struct, frozen=True):
    case: str
    truth: str
    said: str


class ModelFigures(Struct, frozen=True):
    samples: int
    self_consistency: Share  # of the cases, those where all samples agree
    invented_quotes: Share
    usage: Usage


class Scores(Struct, frozen=True, kw_only=True):
    classifier: str
    joint: Share
    owner: Share
    determinism: Share
    race_recall: Share
    race_precision: Share
    regressions_called_intermittent: Share
    steady_called_intermittent: Share
    constant_guess: Share  # right on both axes, by always giving the commonest answer
    both_answers_right: Share  # `mine` and `rerun_helps`, where the label has both
    confident: Share
    right_when_confident: Share
    first_suspect: Share
    answered: Share
    mine_given: Share
    mine_right: Share  # of those given, where the label says
    rerun_helps_given: Share
    rerun_helps_right: Share
    false_acquittals: Share
    calibration_error: float
    auroc: float | None
    threshold: float
    reliability: list[Bin]
    confusion: dict[str, dict[str, int]]  # by quadrant: the truth, then what was said
    buckets: dict[str, Share]
    applications: dict[str, Share]
    misses: list[Miss]
    ablation: dict[str, Share]  # joint accuracy, by variant
    model: ModelFigures | None = None
    # What the best constant answer scores on the same cases, by the name of the figure's field.
    constants: dict[str, Share] = field(default_factory=dict[str, Share])


class Evaluation(Struct, frozen=True, kw_only=True):
    version: int = 1
    classifiers: list[Scores]
