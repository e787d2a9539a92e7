"""Puts the trials to each classifier."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..budget.conversation import Conversation, converse
from ..machine.consultant import Consultant
from ..schemas.bundle import Bundle
from ..schemas.evaluation import ModelFigures, Scores
from ..schemas.model import Answer, Tooling, Usage
from ..schemas.verdict import Verdict
from ..stages.tools import TOOLING
from ..stages.triage import model, rules
from . import ablation, baseline
from .scoring import joint, score
from .statistics import share
from .trial import Trial


def of_baseline(trials: Sequence[Trial]) -> Scores:
    return score("baseline", trials, [baseline.judge(trial.bundle) for trial in trials])


def of_rules(trials: Sequence[Trial], *, ablate: bool) -> Scores:
    variants = {
        f"without {part}": joint(
            trials, [rules.judge(ablation.without(part, each.bundle)) for each in trials]
        )
        for part in (ablation.PARTS if ablate else ())
    }
    return replace(score("rules", trials, [trial.verdict for trial in trials]), ablation=variants)


def of_model(
    trials: Sequence[Trial], consultant: Consultant, *, samples: int, ablate: bool
) -> Scores:
    """The first sample is the one that is scored, and comes first in the budget."""
    usage = Usage()

    def ask(
        bundles: Sequence[Bundle], sample: int = 0, tooling: Tooling | None = None
    ) -> list[Verdict | None]:
        nonlocal usage
        questions = (
            replace(model.question(bundle), sample=sample, tooling=tooling) for bundle in bundles
        )
        talks = [
            Conversation(consultant.model, q, t.tools.use)
            for q, t in zip(questions, trials, strict=True)
        ]
        outcomes = converse(consultant.dispatcher, talks)
        usage = sum((outcome.usage for outcome in outcomes), usage)
        return [
            model.verdict(outcome.value, talk.sent, consultant.model)
            if isinstance(outcome, Answer)
            else None
            for outcome, talk in zip(outcomes, talks, strict=True)
        ]

    bundles = [trial.bundle for trial in trials]
    drawn = [ask(bundles, sample) for sample in range(samples)]
    variants: dict[str, list[Verdict | None]] = {}
    if ablate:
        for part in ablation.PARTS:
            variants[f"without {part}"] = ask(
                [ablation.without(part, bundle) for bundle in bundles]
            )
        variants["without signals"] = ask([replace(bundle, signals=()) for bundle in bundles])
        variants["with tools, in several steps"] = ask(bundles, tooling=TOOLING)

    by_case = ([each for each in of_one if each] for of_one in zip(*drawn, strict=True))
    verdicts = [verdict for sample in drawn for verdict in sample if verdict]
    figures = ModelFigures(
        samples=samples,
        self_consistency=share(
            len({v.quadrant for v in each}) == 1 for each in by_case if len(each) == samples > 1
        ),
        invented_quotes=share(
            n < v.dropped_quotes
            for v in verdicts
            for n in range(v.dropped_quotes + len(v.evidence))
        ),
        usage=usage,
    )
    # A variant that the budget cut short would look like a loss of accuracy.
    whole = {
        name: joint(trials, found)
        for name, found in variants.items()
        if found.count(None) <= drawn[0].count(None)
    }
    return replace(score(consultant.model, trials, drawn[0]), ablation=whole, model=figures)
