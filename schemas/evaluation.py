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


class OverKinds(Struct, frozen=True):
    """This is one figure for each kind of case, and their mean, in which each kind counts alike."""

    mean: float
    kinds: dict[str, Share]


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
    # The same figures by kind, for the classifier and for the constant answer with the best mean.
    over_kinds: dict[str, OverKinds] = field(default_factory=dict[str, OverKinds])
    constants_over_kinds: dict[str, OverKinds] = field(default_factory=dict[str, OverKinds])

    def recall(self, verdict: str) -> tuple[int, int]:
        """Counts the cases of one verdict that were judged rightly, and all cases of it."""
        said = self.confusion[verdict]
        return said.get(verdict, 0), sum(said.values())


class Evaluation(Struct, frozen=True, kw_only=True):
    version: int = 1
    classifiers: list[Scores]
    without_source: Scores | None = None  # of the rules, given only the report, diff and history

    @property
    def columns(self) -> list[Scores]:
        """Lists all scores in the order of the tables, which have the best informed last."""
        baseline, *others = self.classifiers
        return [baseline, *filter(None, [self.without_source]), *others]
