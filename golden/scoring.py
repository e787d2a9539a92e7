"""Scores one classifier's verdicts against the labels."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..schemas.calibration import UNCALIBRATED_THRESHOLD
from ..schemas.evaluation import Miss, Scores, Share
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


def joint(trials: Sequence[Judged], verdicts: Sequence[Verdict | None]) -> Share:
    return share(_Outcome(*pair).right for pair in zip(trials, verdicts, strict=True))


def score(classifier: str, trials: Sequence[Judged], verdicts: Sequence[Verdict | None]) -> Scores:
    """Scores the verdicts. A missing verdict counts as a wrong one."""
    every = [_Outcome(*pair) for pair in zip(trials, verdicts, strict=True)]
    given = [(each, each.verdict) for each in every if each.verdict]
    scored = [(verdict.confidence, each.right) for each, verdict in given]
    bins = statistics.reliability(scored)
    race = Quadrant.PRODUCT_RACE
    return Scores(
        classifier=classifier,
        joint=share(each.right for each in every),
        owner=share(bool(e.verdict and e.verdict.owner is e.truth.owner) for e in every),
        determinism=share(
            bool(e.verdict and e.verdict.determinism is e.truth.determinism) for e in every
        ),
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
        constant_guess=_commonest([each.truth for each in every]),
        both_answers_right=share(
            each.answers == each.true_answers for each in every if None not in each.true_answers
        ),
        confident=share(bool(e.verdict and e.verdict.confidence >= CONFIDENT) for e in every),
        right_when_confident=share(
            right for confidence, right in scored if confidence >= CONFIDENT
        ),
        first_suspect=share(each.found_culprit for each in every if each.trial.case.label.culprit),
        answered=share(each.verdict is not None for each in every),
        mine_given=share(each.answers[0] is not None for each in every),
        mine_right=_right(every, 0),
        rerun_helps_given=share(each.answers[1] is not None for each in every),
        rerun_helps_right=_right(every, 1),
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
        constants=_constants(every),
    )


def _constants(every: list[_Outcome]) -> dict[str, Share]:
    """Scores the best constant answer to each question, which is always the commonest truth."""
    answers = [each.true_answers for each in every]
    return {
        "mine_right": _commonest([mine for mine, _ in answers if mine is not None]),
        "rerun_helps_right": _commonest([helps for _, helps in answers]),
        "both_answers_right": _commonest([each for each in answers if None not in each]),
        "joint": _commonest([each.truth for each in every]),
        "owner": _commonest([each.truth.owner for each in every]),
        "determinism": _commonest([each.truth.determinism for each in every]),
        "race_precision": share(each.truth is Quadrant.PRODUCT_RACE for each in every),
    }


def _commonest(truths: Sequence[object]) -> Share:
    best = max(truths, key=truths.count, default=None)
    return share(each == best for each in truths)


def _right(every: list[_Outcome], answer: int) -> Share:
    pairs = ((each.answers[answer], each.true_answers[answer]) for each in every)
    return share(said == truth for said, truth in pairs if said is not None and truth is not None)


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
