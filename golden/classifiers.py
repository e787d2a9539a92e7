"""Asks each classifier for its verdicts on the trials."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..budget.conversation import Conversation, converse
from ..machine.model_client import ModelClient
from ..schemas.evaluation import ModelFigures, Scores
from ..schemas.model import Answer, Tooling, Usage
from ..schemas.state import Bundled
from ..schemas.verdict import Verdict
from ..stages.prompts.tools import TOOLING
from ..stages.triage import model
from . import ablation, baseline
from .scoring import joint, score
from .statistics import share
from .trial import Judged, Trial

WITH_PROBES = "rules with probes"
WITHOUT_SOURCE = "rules without source"
_Verdicts = list[Verdict | None]


def of_baseline(trials: Sequence[Judged]) -> Scores:
    return score(baseline.NAME, trials, [baseline.judge(trial.value.bundle) for trial in trials])


def of_rules(trials: Sequence[Trial], *, ablate: bool) -> Scores:
    variants = {
        f"without {part}": joint(trials, [ablation.without(part, each).hint for each in trials])
        for part in (ablation.PARTS if ablate else ())
    }
    return replace(of_verdicts("rules", trials), ablation=variants)


def of_verdicts(name: str, judged: Sequence[Judged]) -> Scores:
    return score(name, judged, [each.value.verdict for each in judged])


def of_model(trials: Sequence[Trial], client: ModelClient, *, samples: int, ablate: bool) -> Scores:
    """Asks a model about each trial. Its first sample is scored, so that is paid for first."""
    examiner = _Examiner(trials, client)
    drawn = [examiner.ask([each.value for each in trials], sample) for sample in range(samples)]
    variants = {
        name: joint(trials, found)
        for name, found in (examiner.variants() if ablate else ())
        if found.count(None) <= drawn[0].count(None)  # Cut short, it would look like a loss.
    }
    figures = _figures(drawn, examiner.usage)
    return replace(score(client.model, trials, drawn[0]), ablation=variants, model=figures)


@dataclass
class _Examiner:
    trials: Sequence[Trial]
    client: ModelClient
    usage: Usage = field(default_factory=Usage)

    def ask(
        self, bundles: Sequence[Bundled], sample: int = 0, tooling: Tooling | None = None
    ) -> _Verdicts:
        name = self.client.model
        talks = [
            Conversation(
                name,
                replace(model.question(bundle), sample=sample, tooling=tooling),
                trial.tools.use,
            )
            for bundle, trial in zip(bundles, self.trials, strict=True)
        ]
        outcomes = converse(self.client.dispatcher, talks)
        self.usage = sum((outcome.usage for outcome in outcomes), self.usage)
        return [
            model.verdict(outcome.value, talk.sent, name) if isinstance(outcome, Answer) else None
            for outcome, talk in zip(outcomes, talks, strict=True)
        ]

    def variants(self) -> Iterator[tuple[str, _Verdicts]]:
        bundles = [trial.value for trial in self.trials]
        for part in ablation.PARTS:
            yield f"without {part}", self.ask([ablation.without(part, t) for t in self.trials])
        yield "with tools, in several steps", self.ask(bundles, tooling=TOOLING)


def _figures(drawn: Sequence[_Verdicts], usage: Usage) -> ModelFigures:
    by_case = ([each for each in of_one if each] for of_one in zip(*drawn, strict=True))
    sampled = (each for each in by_case if len(each) == len(drawn) > 1)
    verdicts = [verdict for sample in drawn for verdict in sample if verdict]
    quotes = (
        n < v.dropped_quotes for v in verdicts for n in range(v.dropped_quotes + len(v.evidence))
    )
    return ModelFigures(
        samples=len(drawn),
        self_consistency=share(len({v.quadrant for v in each}) == 1 for each in sampled),
        invented_quotes=share(quotes),
        usage=usage,
    )
