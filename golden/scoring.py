"""Scores one classifier's verdicts against the labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..schemas.calibration import UNCALIBRATED_THRESHOLD
from ..schemas.evaluation import Miss, OverKinds, Scores, Share
from ..schemas.verdict import Determinism, Owner, Quadrant, Verdict
from ..stages.triage.advice import advise
from ..stages.triage.suspects import suspects
from . import baseline, statistics
from .statistics import share
from .trial import Judged

CONFIDENT = 0.8
NO_VERDICT = "no verdict"
_FEWEST_FOR_A_THRESHOLD = 10


@dataclass(frozen=True)
class _Outcome:
    trial: Judged
    verdict: Verdict | None

    @property
    def truth(self) -> Quadrant:
        return self.trial.case.label.quadrant

    @property
    def kind(self) -> str:
        return self.trial.case.label.kind

    @property
    def said(self) -> str:
        return self.verdict.quadrant.label if self.verdict else NO_VERDICT

    @property
    def right(self) -> bool:
        return self.said == self.truth.label

    @cached_property
    def answers(self) -> tuple[bool | None, bool | None]:
        """Scores the two answers, `mine` and `rerun_helps`."""
        if self.verdict and self.verdict.classifier == baseline.NAME:
            return None, None
        advice = advise(self.trial.value, self.verdict or self.trial.value.hint)
        return advice.mine and advice.mine.value, advice.rerun_helps and advice.rerun_helps.value

    @property
    def true_answers(self) -> tuple[bool | None, bool]:
        return self.trial.case.label.mine, self.truth.determinism is Determinism.INTERMITTENT

    @property
    def acquits_falsely(self) -> bool:
        (mine, helps), (truly_mine, truly_helps) = self.answers, self.true_answers
        return bool((mine is False and truly_mine) or (helps and not truly_helps))

    @property
    def found_culprit(self) -> bool:
        first = suspects(self.trial.value, self.verdict.quadrant)[:1] if self.verdict else ()
        return [each.path for each in first] == [self.trial.case.label.culprit]


@dataclass(frozen=True)
class _Question:
    """A question has a true answer, which a label may lack, so a constant answer can be scored."""

    said: Callable[[_Outcome], object]
    truth: Callable[[_Outcome], object]
    may_be_left_open: bool = False  # Then only the answers that were given are scored.

    def results(self, every: list[_Outcome]) -> list[tuple[str, bool]]:
        """Returns the kind of each case that counts, and whether its answer was right."""
        return [
            (each.kind, self.said(each) == self.truth(each))
            for each in every
            if self.truth(each) is not None
            and not (self.may_be_left_open and self.said(each) is None)
        ]


_QUESTIONS = {  # by their fields in `Scores`
    "mine_right": _Question(lambda e: e.answers[0], lambda e: e.true_answers[0], True),
    "rerun_helps_right": _Question(lambda e: e.answers[1], lambda e: e.true_answers[1], True),
    "both_answers_right": _Question(
        lambda e: e.answers, lambda e: None if None in e.true_answers else e.true_answers
    ),
    "joint": _Question(lambda e: e.said, lambda e: e.truth.label),
    "owner": _Question(lambda e: e.verdict and e.verdict.owner, lambda e: e.truth.owner),
    "determinism": _Question(
        lambda e: e.verdict and e.verdict.determinism, lambda e: e.truth.determinism
    ),
}


def joint(trials: Sequence[Judged], verdicts: Sequence[Verdict | None]) -> Share:
    return share(_Outcome(*pair).right for pair in zip(trials, verdicts, strict=True))


def score(classifier: str, trials: Sequence[Judged], verdicts: Sequence[Verdict | None]) -> Scores:
    """Scores the verdicts. A missing verdict counts as a wrong one."""
    every = [_Outcome(*pair) for pair in zip(trials, verdicts, strict=True)]
    given = [(each, each.verdict) for each in every if each.verdict]
    scored = [(verdict.confidence, each.right) for each, verdict in given]
    bins = statistics.reliability(scored)
    race = Quadrant.PRODUCT_RACE
    results = {name: question.results(every) for name, question in _QUESTIONS.items()}
    right = {name: share(is_right for _, is_right in each) for name, each in results.items()}
    constants = {name: _commonest(map(each.truth, every)) for name, each in _QUESTIONS.items()}
    return Scores(
        classifier=classifier,
        joint=right["joint"],
        owner=right["owner"],
        determinism=right["determinism"],
        race_recall=share(each.right for each in every if each.truth is race),
        race_precision=share(each.right for each in every if each.said == race.label),
        regressions_called_intermittent=share(
            bool(each.verdict and each.verdict.determinism is Determinism.INTERMITTENT)
            for each in every
            if each.truth is Quadrant.REGRESSION
        ),
        steady_called_intermittent=share(
            bool(each.verdict and each.verdict.determinism is Determinism.INTERMITTENT)
            for each in every
            if each.truth.determinism is Determinism.DETERMINISTIC
        ),
        constant_guess=constants["joint"],
        both_answers_right=right["both_answers_right"],
        confident=share(bool(e.verdict and e.verdict.confidence >= CONFIDENT) for e in every),
        right_when_confident=share(hit for confidence, hit in scored if confidence >= CONFIDENT),
        first_suspect=share(each.found_culprit for each in every if each.trial.case.label.culprit),
        answered=share(each.verdict is not None for each in every),
        mine_given=share(each.answers[0] is not None for each in every),
        mine_right=right["mine_right"],
        rerun_helps_given=share(each.answers[1] is not None for each in every),
        rerun_helps_right=right["rerun_helps_right"],
        false_acquittals=share(each.acquits_falsely for each in every),
        calibration_error=statistics.calibration_error(bins),
        auroc=statistics.auroc(scored),
        threshold=_threshold(
            [
                (v.confidence, e.truth.owner is v.owner)
                for e, v in given
                if v.owner is Owner.APP_CODE
            ]
        ),
        reliability=bins,
        confusion={
            q.label: dict(sorted(Counter(e.said for e in every if e.truth is q).items()))
            for q in Quadrant
        },
        buckets=_by(every, lambda each: each.trial.case.label.bucket),
        applications=_by(every, lambda each: each.trial.case.project),
        misses=[Miss(e.trial.case.name, e.truth.label, e.said) for e in every if not e.right],
        ablation={},
        constants=constants | {"race_precision": share(each.truth is race for each in every)},
        over_kinds={name: statistics.over_kinds(each) for name, each in results.items()},
        constants_over_kinds={
            name: _best_constant_over_kinds(every, each) for name, each in _QUESTIONS.items()
        },
    )


def _commonest(truths: Iterable[object]) -> Share:
    """Scores the best constant answer, which is always the commonest truth."""
    known = [each for each in truths if each is not None]
    best = max(known, key=known.count, default=None)
    return share(each == best for each in known)


def _best_constant_over_kinds(every: list[_Outcome], question: _Question) -> OverKinds:
    """Finds the constant answer with the best mean over kinds, which need not be the commonest."""
    truths = [(each.kind, question.truth(each)) for each in every]
    known = [(kind, truth) for kind, truth in truths if truth is not None]
    scores = (
        statistics.over_kinds((kind, truth == answer) for kind, truth in known)
        for answer in dict.fromkeys(truth for _, truth in known)
    )
    return max(scores, key=lambda each: each.mean, default=statistics.over_kinds(()))


def _threshold(blamed_on_the_app: statistics.Scored) -> float:
    """Finds the confidence from which the product is at fault often enough to ask why."""
    if len(blamed_on_the_app) < _FEWEST_FOR_A_THRESHOLD:
        return UNCALIBRATED_THRESHOLD
    found = statistics.threshold(blamed_on_the_app)
    return 1.0 if found is None else found


def _by(every: list[_Outcome], key: Callable[[_Outcome], str]) -> dict[str, Share]:
    return {
        name: share(e.right for e in every if key(e) == name)
        for name in sorted(set(map(key, every)))
        if name
    }
